#include "library/mappings.h"

#include <stdlib.h>

#include "kernels/records/reported.h"

static const RecordStyle USUAL_STYLE = {0};

static wfagpu_mapping published(const Reported *read, const Mapping *mapping) {
    const wfagpu_role other = is_supplementary(read, mapping) ? WFAGPU_SUPPLEMENTARY : WFAGPU_SECONDARY;
    return (wfagpu_mapping){.role = mapping == read->primary ? WFAGPU_PRIMARY : other,
                            .contig = (uint32_t)mapping->contig,
                            .start = mapping->start,
                            .end = mapping->end,
                            .read_start = clipped_bases(read, mapping, mapping->reverse),
                            .read_end = read->length - clipped_bases(read, mapping, !mapping->reverse),
                            .score = mapping->score,
                            .edit_distance = mapping->edit_distance,
                            .mapq = mapq_of(read, mapping, &USUAL_STYLE),
                            .proper_pair = read->primary->proper_pair,
                            .strand = mapping->reverse ? '-' : '+',
                            .transcript_strand = "-.+"[mapping->transcript_strand + 1],
                            .cigar = cigar_of(read, mapping).items,
                            .cigar_length = (size_t)mapping->cigar_ops};
}

/* One block holds the alignments, and after them the details, where their CIGARs are. */
bool mappings_add(wfagpu_mappings *mappings, QueryBatch queries, MappedBatch mapped, Error *error) {
    if (!buffer_reserve(&mappings->primaries, queries.count * sizeof(wfagpu_mapping *), error) ||
        !buffer_reserve(&mappings->blocks, sizeof(void *), error))
        return false;
    const size_t details_size = mapped.detail_count * sizeof *mapped.details;
    wfagpu_mapping *next = malloc(mapped.mapping_count * sizeof *next + details_size);
    if (!next) return fail_out_of_memory(error);
    *(void **)(mappings->blocks.data + mappings->blocks.size) = next;
    mappings->blocks.size += sizeof(void *);
    const MappingView all = {(Mapping *)mapped.mappings, mapped.mapping_count};
    const U32View details = {memcpy(next + all.length, mapped.details, details_size), mapped.detail_count};
    const wfagpu_mapping **primaries =
        (const wfagpu_mapping **)(mappings->primaries.data + mappings->primaries.size);
    mappings->primaries.size += queries.count * sizeof(wfagpu_mapping *);
    for (uint32_t i = 0; i < queries.count; i++) {
        const Reported read = reported(all, details, i, (int32_t)queries.queries[i].length, &USUAL_STYLE);
        const wfagpu_mapping **link = &primaries[i];
        *link = NULL;
        for (const Mapping *mapping = read.primary; mapping; mapping = next_record(&read, mapping)) {
            *next = published(&read, mapping);
            *link = next;
            link = &next++->next;
        }
    }
    return true;
}

const wfagpu_mapping *wfagpu_mappings_at(const wfagpu_mappings *mappings, size_t index, int of_mate) {
    if (!mappings || (of_mate && !mappings->paired)) return NULL;
    const size_t step = mappings->paired ? 2 : 1;
    return index < mappings->primaries.size / sizeof(wfagpu_mapping *) / step
               ? ((const wfagpu_mapping **)mappings->primaries.data)[index * step + (of_mate != 0)]
               : NULL;
}

void wfagpu_mappings_free(wfagpu_mappings *mappings) {
    if (!mappings) return;
    for (size_t i = 0; i < mappings->blocks.size / sizeof(void *); i++)
        free(((void **)mappings->blocks.data)[i]);
    buffer_free(&mappings->blocks);
    buffer_free(&mappings->primaries);
    free(mappings);
}
