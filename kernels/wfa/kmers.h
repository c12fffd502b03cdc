/* Bases as WFA compares them: the 8-mer that starts at each position, in 32 bits, the first base on top.
 *
 * Most cells of a wavefront differ at once. From packed words, finding that out takes four loads and six
 * shifts; from these it takes two loads. Each text ends in a code that the other never has, so no match runs
 * past an end. */
#ifndef KERNELS_WFA_KMERS_H
#define KERNELS_WFA_KMERS_H

#include "kernels/core/bases.h"
#include "kernels/core/team.h"

enum { KMER_BASES = 8 };

/* So many packed bases on one side of `origin`. Those to its left are read as their reverse complement. */
typedef struct {
    U64View words;
    int64_t origin;
    int32_t length;
    bool leftwards;
} Flank;

KERNEL_FUNCTION int32_t kmers_for(int32_t length) { return (length / KMER_BASES + 1) * KMER_BASES; }

/* Fills `kmers`, which has kmers_for() the flank's length. Returns whether the calling lane met an unknown
 * base. */
KERNEL_FUNCTION bool list_kmers(Team team, Flank flank, bool of_read, U32View kmers) {
    const uint64_t padding = of_read ? 0 : UINT64_MAX;
    bool unknown = false;
    FOR_LANES (team, group, 0, (int32_t)kmers.length / KMER_BASES) {
        const int32_t first = group * KMER_BASES, left = flank.length - first;
        const uint64_t word = flank.leftwards ? bases_before(flank.words, (uint64_t)(flank.origin - first))
                                              : bases_at(flank.words, (uint64_t)(flank.origin + first));
        const uint64_t padded = first_bases(word ^ padding, left) ^ padding;
        unknown |= of_read ? read_has_unknown_bases(word, left) : has_unknown_bases(word, left);
        for (int32_t i = 0; i < KMER_BASES; i++)
            AT(kmers, first + i) = (uint32_t)(padded >> (KMER_BASES - i) * BITS_PER_BASE);
    }
    return unknown;
}

KERNEL_FUNCTION uint32_t first_base_of(uint32_t kmer) { return kmer >> (KMER_BASES - 1) * BITS_PER_BASE; }

/* How many bases match from the two positions on. */
KERNEL_FUNCTION int32_t count_equal_bases(U32View read, uint32_t in_read, U32View reference,
                                          uint32_t in_reference) {
    for (uint32_t count = 0;; count += KMER_BASES) {
        const uint32_t differ =
            (uint32_t)differing_bases(AT(read, in_read + count), AT(reference, in_reference + count));
        if (differ) return (int32_t)count + leading_zeros32(differ) / BITS_PER_BASE;
    }
}

#endif
