/* Unique molecular identifiers: how they are spelled, and how far apart two are. One lane does this work. */
#ifndef KERNELS_READS_UMI_H
#define KERNELS_READS_UMI_H

#include "kernels/core/bases.h"
#include "kernels/reads/names.h"

enum { UMI_WORDS = 2, LONGEST_UMI = UMI_WORDS * BASES_PER_WORD };

/* Four bits for each base, the first lowest, and 0 after the last. N is a fifth letter, as in UMI-tools. The
 * parts of a dual UMI are joined. */
typedef struct {
    uint64_t words[UMI_WORDS];
} Umi;

KERNEL_FUNCTION bool separates_umis(uint8_t c) { return c == '+' || c == '-'; }

/* BCL Convert puts this before a part that it has reverse-complemented. */
enum { REVERSED_UMI_MARK = 'r' };

/* Returns the number of bases, or 0 if the text is no UMI. */
KERNEL_FUNCTION int32_t parse_umi(ByteView text, Umi *umi) {
    int32_t bases = 0, part_start = 0;
    umi->words[0] = umi->words[1] = 0;
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t c = AT(text, i);
        const uint64_t code = c == 'A' ? 1 : c == 'C' ? 2 : c == 'G' ? 3 : c == 'T' ? 4 : c == 'N' ? 5 : 0;
        if (code != 0 && bases < LONGEST_UMI) {
            umi->words[bases / BASES_PER_WORD] |= code << bases % BASES_PER_WORD * BITS_PER_BASE;
            bases++;
        } else if (separates_umis(c) && bases > part_start) {
            part_start = bases;
        } else if (c != REVERSED_UMI_MARK || bases > part_start) {
            return 0;
        }
    }
    return bases > part_start ? bases : 0;
}

/* Where a name would have its UMI: after the last colon, as from BCL Convert, or the last underscore, as from
 * UMI-tools. An unpaired read may still have an ending such as /1. */
KERNEL_FUNCTION ByteView umi_in_name(ByteView name) {
    size_t end = name.length;
    if (end > 2 && AT(name, end - 2) == '/' && is_mate_number(AT(name, end - 1))) end -= 2;
    size_t start = end;
    while (start > 0 && AT(name, start - 1) != ':' && AT(name, start - 1) != '_') start--;
    return VIEW(Byte, name, start, start > 0 ? end - start : 0);
}

/* Substitutions only. Each base that one has beyond the other's end counts as one. */
KERNEL_FUNCTION int umi_distance(const Umi *a, const Umi *b) {
    return count_ones(one_bit_each(a->words[0] ^ b->words[0])) +
           count_ones(one_bit_each(a->words[1] ^ b->words[1]));
}

#endif
