#include "commands/align/mapped_read.h"

MappedRead mapped_read_of(const ReadBatch *reads, size_t read, MappedBatch batch, size_t query,
                          const RecordStyle *style) {
    const ParsedRead *parsed = read_at(reads, read);
    const Mapping *first = is_mapped(&batch.mappings[query]) ? &batch.mappings[query] : NULL;
    MappedRead own = {.read = parsed,
                      .letters = reads->letters.data + parsed->first_letter,
                      .qualities = (const uint8_t *)reads->qualities.data + parsed->first_letter,
                      .tags = tags_of(reads, parsed),
                      .batch = batch,
                      .first = first,
                      .primary = first};
    for (const Mapping *other = first; other && style->five_prime_first; other = next_mapping(&own, other))
        if (other->role == ROLE_SUPPLEMENTARY && clipped_bases(&own, other, other->reverse) <
                                                     clipped_bases(&own, own.primary, own.primary->reverse))
            own.primary = other;
    return own;
}

/* As in bwa, a short read's supplementary MAPQ is at most its primary's. A long read's alignments are each
 * long enough to be rated alone. */
uint8_t mapq_of(const MappedRead *read, const Mapping *mapping, const RecordStyle *style) {
    const bool capped = mapping->role == ROLE_SUPPLEMENTARY && !style->keeps_supplementary_mapq &&
                        read->read->length <= LONGEST_AUTO_SHORT_READ;
    return capped && read->primary->mapq < mapping->mapq ? read->primary->mapq : mapping->mapq;
}
