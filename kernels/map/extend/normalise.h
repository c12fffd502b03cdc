/* Normalises a CIGAR, so that its gaps lie as variant callers expect them. On one lane. */
#ifndef KERNELS_MAP_EXTEND_NORMALISE_H
#define KERNELS_MAP_EXTEND_NORMALISE_H

#include "kernels/core/bases.h"
#include "kernels/core/cigar.h"

/* An insertion beside a deletion can be optimal, but many tools reject it. So a base of each is paired
 * up between them. Mismatches and matches both become M. */
KERNEL_FUNCTION void append_normalised(Cigar *cigar, uint32_t op) {
    CigarKind kind = op_kind(op);
    int32_t length = op_length(op);
    if (kind == CIGAR_EQUAL || kind == CIGAR_MISMATCH) kind = CIGAR_MATCH;
    const uint32_t last = cigar->count > 0 ? AT(cigar->ops, cigar->count - 1) : 0;
    if (length > 0 && is_gap(op) && is_gap(last) && op_kind(last) != kind) {
        cigar->count--;
        cigar_append(cigar, op_kind(last), op_length(last) - 1);
        cigar_append(cigar, CIGAR_MATCH, 1);
        length--;
    }
    cigar_append(cigar, kind, length);
}

/* How far a gap can slide left over the same bases, up to `limit`. */
KERNEL_FUNCTION int32_t slide_room(U64View bases, int64_t start, int32_t length, int32_t limit) {
    int32_t slide = 0;
    while (slide < limit && base_at(bases, (uint64_t)(start - 1 - slide)) ==
                                base_at(bases, (uint64_t)(start + length - 1 - slide)))
        slide++;
    return slide;
}

/* Moves each gap to its leftmost equal position. A matched base always stays before it. */
KERNEL_FUNCTION void left_align_gaps(const Cigar *cigar, U64View read, U64View reference, int64_t position) {
    int32_t in_read = 0;
    for (int32_t i = 0; i + 1 < cigar->count; i++) {
        const uint32_t op = AT(cigar->ops, i);
        if (i > 0 && is_gap(op) && op_kind(AT(cigar->ops, i + 1)) == CIGAR_MATCH) {
            const bool inserted = op_kind(op) == CIGAR_INSERTION;
            const int32_t slide = slide_room(inserted ? read : reference, inserted ? in_read : position,
                                             op_length(op), op_length(AT(cigar->ops, i - 1)) - 1);
            AT(cigar->ops, i - 1) -= cigar_op(CIGAR_MATCH, slide);
            AT(cigar->ops, i + 1) += cigar_op(CIGAR_MATCH, slide);
            in_read -= slide;
            position -= slide;
        }
        in_read += query_bases_in(op);
        position += target_bases_in(op);
    }
}

#endif
