/* Bisulfite turns an unmethylated C into T, which the opposite strand shows as G into A. These functions take
 * words of packed bases (bases.h). */
#ifndef KERNELS_CORE_CONVERSION_H
#define KERNELS_CORE_CONVERSION_H

#include "kernels/core/bases.h"

/* Each value is the code of the base that stands for its pair in a seed. */
typedef enum { UNCONVERTED = 0, G_TO_A = 1, C_TO_T = 2 } Conversion;

enum { CODE_A = 1, CODE_C = 2, CODE_G = 4, CODE_T = 8 };

KERNEL_FUNCTION uint64_t in_every_base(uint32_t code) { return 0x1111111111111111U * code; }

/* A sequence's reverse complement shows the opposite conversion. */
KERNEL_FUNCTION Conversion conversion_on_strand(Conversion conversion, bool reverse) {
    return reverse && conversion != UNCONVERTED ? (Conversion)(G_TO_A + C_TO_T - conversion) : conversion;
}

/* Lets each base of a read that conversion makes also match the base that it is made from. */
KERNEL_FUNCTION uint64_t allowing_for(Conversion conversion, uint64_t read) {
    if (conversion == C_TO_T) return read | (read & in_every_base(CODE_T)) >> 2;
    return conversion == G_TO_A ? read | (read & in_every_base(CODE_A)) << 2 : read;
}

/* Undoes allowing_for(), for either conversion. */
KERNEL_FUNCTION uint64_t as_sequenced(uint64_t read) {
    return read & ~(read >> 2 & in_every_base(CODE_C)) & ~((read & in_every_base(CODE_A)) << 2);
}

/* Gives the two bases that a conversion confuses one code, in a read and in the reference alike. Seeds are
 * compared so. */
KERNEL_FUNCTION uint64_t in_three_letters(Conversion conversion, uint64_t word) {
    const uint64_t lower = in_every_base(conversion);
    return word | (word & lower) << 2 | (word >> 2 & lower);
}

#endif
