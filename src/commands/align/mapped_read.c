#include "commands/align/mapped_read.h"

MappedRead mapped_read_at(const ReadBatch *reads, MappedBatch batch, size_t i, const RecordStyle *style) {
    const ParsedRead *parsed = read_at(reads, i);
    const Mapping *first = batch.mappings[i].place >= 0 ? &batch.mappings[i] : NULL;
    MappedRead read = {parsed,
                       reads->letters.data + parsed->first_letter,
                       (const uint8_t *)reads->qualities.data + parsed->first_letter,
                       tags_of(reads, parsed),
                       batch,
                       first,
                       first};
    for (const Mapping *part = first; part && style->five_prime_first; part = next_mapping(&read, part))
        if (part->role == ROLE_SUPPLEMENTARY && clipped_bases(&read, part, part->reverse) <
                                                    clipped_bases(&read, read.primary, read.primary->reverse))
            read.primary = part;
    return read;
}

/* bwa's cap is for short reads. A long read's parts are each long enough to speak for themselves. */
uint8_t mapq_of(const MappedRead *read, const Mapping *mapping, const RecordStyle *style) {
    const bool capped = mapping->role == ROLE_SUPPLEMENTARY && !style->own_split_mapq &&
                        read->read->length <= LONGEST_AUTO_SHORT_READ;
    return capped && read->primary->mapq < mapping->mapq ? read->primary->mapq : mapping->mapq;
}
