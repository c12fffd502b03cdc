/* A read's mappings, in the order and with the MAPQ in which they are reported. */
#ifndef KERNELS_RECORDS_REPORTED_H
#define KERNELS_RECORDS_REPORTED_H

#include "kernels/core/cigar.h"
#include "kernels/map/results.h"
#include "kernels/records/style.h"

typedef struct {
    MappingView mappings; /* these two are the whole batch's */
    U32View details;
    int32_t length;
    const Mapping *first;   /* of its list; NULL if it is unmapped */
    const Mapping *primary; /* the first, or with -5 the alignment nearest the read's 5' end */
} Reported;

KERNEL_FUNCTION const Mapping *next_mapping(const Reported *read, const Mapping *mapping) {
    return mapping->next ? &AT(read->mappings, mapping->next) : NULL;
}

/* Steps through the mappings in the order of their records: the primary, then the rest of the list. */
KERNEL_FUNCTION const Mapping *next_record(const Reported *read, const Mapping *mapping) {
    mapping = mapping == read->primary ? read->first : next_mapping(read, mapping);
    return mapping && mapping == read->primary ? next_mapping(read, mapping) : mapping;
}

KERNEL_FUNCTION U32View cigar_of(const Reported *read, const Mapping *mapping) {
    return VIEW(U32, read->details, mapping->first_op, mapping->cigar_ops);
}

KERNEL_FUNCTION ByteView md_of(const Reported *read, const Mapping *mapping) {
    const U32View words = VIEW(U32, read->details, mapping->first_op + (uint32_t)mapping->cigar_ops,
                               (mapping->md_length + 3) / 4);
    return (ByteView){(uint8_t *)words.items, (size_t)mapping->md_length};
}

/* The soft clip at the CIGAR's start or end. */
KERNEL_FUNCTION int32_t clipped_bases(const Reported *read, const Mapping *mapping, bool at_end) {
    const U32View cigar = cigar_of(read, mapping);
    return soft_clip_in(AT(cigar, at_end ? cigar.length - 1 : 0));
}

KERNEL_FUNCTION Reported reported(MappingView mappings, U32View details, uint32_t read, int32_t length,
                                  const RecordStyle *style) {
    const Mapping *first = AT(mappings, read).candidate >= 0 ? &AT(mappings, read) : NULL;
    Reported own = {mappings, details, length, first, first};
    for (const Mapping *other = first; other && style->five_prime_first; other = next_mapping(&own, other))
        if (other->role == ROLE_SUPPLEMENTARY && clipped_bases(&own, other, other->reverse) <
                                                     clipped_bases(&own, own.primary, own.primary->reverse))
            own.primary = other;
    return own;
}

KERNEL_FUNCTION bool is_supplementary(const Reported *read, const Mapping *mapping) {
    return mapping && mapping != read->primary && mapping->role != ROLE_SECONDARY;
}

/* As in bwa, a short read's supplementary MAPQ is at most its primary's. A long read's alignments are each
 * long enough to be rated alone. */
KERNEL_FUNCTION uint8_t mapq_of(const Reported *read, const Mapping *mapping, const RecordStyle *style) {
    const bool capped = mapping->role == ROLE_SUPPLEMENTARY && !style->keeps_supplementary_mapq &&
                        read->length <= LONGEST_AUTO_SHORT_READ;
    return capped && read->primary->mapq < mapping->mapq ? read->primary->mapq : mapping->mapq;
}

#endif
