/* The fixed fields of a BAM record, and the flags of SAM. */
#ifndef KERNELS_CORE_BAM_LAYOUT_H
#define KERNELS_CORE_BAM_LAYOUT_H

#include <string.h>

#include "kernels/core/span.h"

#define BAM_MAGIC "BAM\1"

enum {
    FLAG_PAIRED = 0x1,
    FLAG_PROPER_PAIR = 0x2,
    FLAG_UNMAPPED = 0x4,
    FLAG_MATE_UNMAPPED = 0x8,
    FLAG_REVERSE = 0x10,
    FLAG_MATE_REVERSE = 0x20,
    FLAG_FIRST_MATE = 0x40,
    FLAG_SECOND_MATE = 0x80,
    FLAG_SECONDARY = 0x100,
    FLAG_QC_FAIL = 0x200,
    FLAG_DUPLICATE = 0x400,
    FLAG_SUPPLEMENTARY = 0x800,
};

enum {
    NO_QUALITY = 0xff,
    /* A longer CIGAR goes in the CG tag, and a placeholder of two operations replaces it. */
    MOST_INLINE_OPS = UINT16_MAX,
    LONGEST_OP = (1 << 28) - 1,
};

typedef struct {
    uint32_t rest_size;
    int32_t contig, position;
    uint8_t name_size, mapq;
    uint16_t bin, cigar_ops, flags;
    uint32_t length;
    int32_t mate_contig, mate_position, template_length;
} BamHead;

KERNEL_FUNCTION BamHead bam_head_at(ByteView text, uint32_t at) {
    BamHead head;
    memcpy(&head, VIEW(Byte, text, at, sizeof head).items, sizeof head);
    return head;
}

/* BAI's smallest bins span 2^14 bases, and each of five levels above has bins eight times as wide. */
enum { SMALLEST_BIN_BITS = 14, LEVEL_BITS = 3, BAI_LEVELS = 5 };

/* The smallest bin that holds the range. Bins are numbered level by level, from the widest. */
KERNEL_FUNCTION uint16_t bin_of(int64_t start, int64_t end) {
    for (int level = BAI_LEVELS, bits = SMALLEST_BIN_BITS; level > 0; level--, bits += LEVEL_BITS)
        if (start >> bits == (end - 1) >> bits)
            return (uint16_t)(((1 << LEVEL_BITS * level) - 1) / 7 + (start >> bits));
    return 0;
}

/* What a BAM index takes from a record. */
typedef struct {
    int32_t contig, start, end;
    uint32_t size : 31, mapped : 1;
} RecordExtent;
DEFINE_SPAN(RecordExtent, RecordExtent);

#endif
