/* CIGARs in BAM's encoding, built by one lane. */
#ifndef KERNELS_CORE_CIGAR_H
#define KERNELS_CORE_CIGAR_H

#include "kernels/core/span.h"

typedef enum {
    CIGAR_MATCH = 0,
    CIGAR_INSERTION = 1,
    CIGAR_DELETION = 2,
    CIGAR_SKIP = 3, /* an intron */
    CIGAR_SOFT_CLIP = 4,
    CIGAR_HARD_CLIP = 5, /* only in records */
    /* Aligned bases of which one is N; inside the mapper only, as BAM means padding by it. */
    CIGAR_UNKNOWN = 6,
    CIGAR_EQUAL = 7,
    CIGAR_MISMATCH = 8
} CigarKind;

typedef struct {
    U32View ops;
    int32_t count;
} Cigar;

KERNEL_FUNCTION uint32_t cigar_op(CigarKind kind, int32_t length) { return (uint32_t)length << 4 | kind; }
KERNEL_FUNCTION CigarKind op_kind(uint32_t op) { return (CigarKind)(op & 15); }
KERNEL_FUNCTION int32_t op_length(uint32_t op) { return (int32_t)(op >> 4); }

KERNEL_FUNCTION char letter_of_op(CigarKind kind) { return "MIDNSHP=X"[kind]; }

KERNEL_FUNCTION bool is_gap(uint32_t op) {
    return op_kind(op) == CIGAR_INSERTION || op_kind(op) == CIGAR_DELETION;
}
KERNEL_FUNCTION int32_t query_bases_in(uint32_t op) {
    return op_kind(op) == CIGAR_DELETION || op_kind(op) == CIGAR_SKIP ? 0 : op_length(op);
}

KERNEL_FUNCTION int32_t target_bases_in(uint32_t op) {
    const CigarKind kind = op_kind(op);
    return kind == CIGAR_INSERTION || kind == CIGAR_SOFT_CLIP || kind == CIGAR_HARD_CLIP ? 0 : op_length(op);
}

KERNEL_FUNCTION int32_t soft_clip_in(uint32_t op) {
    return op_kind(op) == CIGAR_SOFT_CLIP ? op_length(op) : 0;
}

/* A gap's shift is its length, negated for an insertion. */
KERNEL_FUNCTION int32_t shift_of(uint32_t gap) { return target_bases_in(gap) - query_bases_in(gap); }
KERNEL_FUNCTION int32_t gap_length(int32_t shift) { return shift < 0 ? -shift : shift; }
KERNEL_FUNCTION CigarKind gap_kind(int32_t shift) { return shift < 0 ? CIGAR_INSERTION : CIGAR_DELETION; }

/* Adds an operation, or lengthens the last one if it is of the same kind. */
KERNEL_FUNCTION void cigar_append(Cigar *cigar, CigarKind kind, int32_t length) {
    if (length == 0) return;
    if (cigar->count > 0 && op_kind(AT(cigar->ops, cigar->count - 1)) == kind)
        length += op_length(AT(cigar->ops, --cigar->count));
    AT(cigar->ops, cigar->count++) = cigar_op(kind, length);
}

KERNEL_FUNCTION void cigar_reverse(const Cigar *cigar) {
    for (int32_t left = 0, right = cigar->count - 1; left < right; left++, right--) {
        const uint32_t op = AT(cigar->ops, left);
        AT(cigar->ops, left) = AT(cigar->ops, right);
        AT(cigar->ops, right) = op;
    }
}

#endif
