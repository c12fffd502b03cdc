/* Packed bases: 16 to a word, four bits each, the first base in the top bits.
 *
 * The codes are BAM's (A 1, C 2, G 4, T 8; an IUPAC letter is the union of its bases), so reversing
 * a word's bits gives its reverse complement. A read's unknown bases get code 0, which no reference
 * holds: they match nothing, not even N. A bisulfite read's T may have been C, and gets the code of both. */
#ifndef KERNELS_CORE_BASES_H
#define KERNELS_CORE_BASES_H

#include "kernels/core/span.h"

enum { BASES_PER_WORD = 16, BITS_PER_BASE = 4, CODE_N = 15 };

/* Words to hold `length` bases. The spare one lets bases_at() start at any of them, or at the end. */
KERNEL_FUNCTION int32_t words_for(int32_t length) { return length / BASES_PER_WORD + 2; }

KERNEL_FUNCTION uint64_t join_words(uint64_t first, uint64_t second, int skipped_bits) {
    return first << skipped_bits | second >> 1 >> (63 - skipped_bits);
}

/* The 16 bases from `position` on. */
KERNEL_FUNCTION uint64_t bases_at(U64View words, uint64_t position) {
    const uint64_t word = position / BASES_PER_WORD;
    return join_words(AT(words, word), AT(words, word + 1), (int)(position % BASES_PER_WORD) * BITS_PER_BASE);
}

/* Clears all but the first so many bases of a word. Any count from 0 on will do. */
KERNEL_FUNCTION uint64_t first_bases(uint64_t word, int32_t bases) {
    return bases >= BASES_PER_WORD ? word : word & ~(UINT64_MAX >> bases * BITS_PER_BASE);
}

/* The reverse complement of the 16 bases before `position`. */
KERNEL_FUNCTION uint64_t bases_before(U64View words, uint64_t position) {
    if (position >= BASES_PER_WORD) return reverse_bits(bases_at(words, position - BASES_PER_WORD));
    return reverse_bits(join_words(0, AT(words, 0), (int)position * BITS_PER_BASE));
}

KERNEL_FUNCTION uint32_t base_in(uint64_t word, int column) {
    return word >> (BASES_PER_WORD - 1 - column) * BITS_PER_BASE & CODE_N;
}

KERNEL_FUNCTION uint32_t base_at(U64View words, uint64_t position) {
    return base_in(AT(words, position / BASES_PER_WORD), (int)(position % BASES_PER_WORD));
}

KERNEL_FUNCTION uint8_t letter_of(uint32_t code) { return (uint8_t) "=ACMGRSVTWYHKDBN"[code]; }

/* The one rule for which bases match. Returns a word whose four bits are zero for each base that does. The
 * read's code must include the reference's, so an IUPAC letter of the reference matches no plain base.
 * Leftward extension passes the reverse complements of both. */
KERNEL_FUNCTION uint64_t differing_bases(uint64_t read, uint64_t reference) { return reference & ~read; }

/* The next four take a word from differing_bases(). */

KERNEL_FUNCTION int leading_matches(uint64_t differ) { return leading_zeros(differ) / BITS_PER_BASE; }
KERNEL_FUNCTION int trailing_matches(uint64_t differ) { return trailing_zeros(differ) / BITS_PER_BASE; }

/* Whether the first so many bases match, from 1 to 16. */
KERNEL_FUNCTION bool match_for(uint64_t differ, int bases) {
    return differ >> (BASES_PER_WORD - bases) * BITS_PER_BASE == 0;
}

/* Leaves one bit for each base that differs, so that they can be counted. */
KERNEL_FUNCTION uint64_t one_bit_each(uint64_t differ) {
    differ |= differ >> 1;
    return (differ | differ >> 2) & 0x1111111111111111U;
}

/* Whether a pair of bases that differ says nothing: the read's is N, or the reference's is N or another IUPAC
 * letter. */
KERNEL_FUNCTION bool is_unknown_pair(uint32_t read_code, uint32_t reference_code) {
    return read_code == 0 || (reference_code & (reference_code - 1)) != 0;
}

/* Whether any of the first so many bases of a word of the reference is unknown. */
KERNEL_FUNCTION bool has_unknown_bases(uint64_t word, int32_t bases) {
    return bases > 0 && count_ones(word >> max32(BASES_PER_WORD - bases, 0) * BITS_PER_BASE) !=
                            min32(bases, BASES_PER_WORD);
}

KERNEL_FUNCTION bool read_has_unknown_bases(uint64_t word, int32_t bases) {
    return has_unknown_bases(one_bit_each(word), bases);
}

/* Whether a word of the reference holds only A, C, G and T. */
KERNEL_FUNCTION bool all_bases_known(uint64_t word) { return count_ones(word) == BASES_PER_WORD; }

/* A word at two bits a base, in order, for use as a key. An unknown base comes out as one of A, C, G and
 * T. */
KERNEL_FUNCTION uint32_t two_bit_bases(uint64_t word) {
    uint64_t x =
        ((word >> 1 | word >> 3) & 0x1111111111111111U) | ((word >> 1 | word >> 2) & 0x2222222222222222U);
    x = (x | x >> 2) & 0x0f0f0f0f0f0f0f0fU;
    x = (x | x >> 4) & 0x00ff00ff00ff00ffU;
    x = (x | x >> 8) & 0x0000ffff0000ffffU;
    return (uint32_t)(x | x >> 16);
}

#endif
