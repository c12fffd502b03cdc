/* A table of a read's short seeds, with which a small region of the reference is scanned. That finds what is
 * too short, too divergent or too repetitive for the index. */
#ifndef KERNELS_MAP_SEED_READ_TABLE_H
#define KERNELS_MAP_SEED_READ_TABLE_H

#include <assert.h>

#include "kernels/map/overlap.h"

enum {
    TABLE_SEED = 8,   /* bases, which make 32 bits */
    TABLE_STRIDE = 2, /* halves the look-ups, and still finds any exact match of 9 bases */
    TABLE_BITS = 9,   /* over three slots for each seed of a 150-base read, in 2 KiB of scratch memory */
    CHECK_BITS = 9,   /* of its hash that an entry keeps, which spare most comparisons with the read */
};

static_assert(MAX_READ_LENGTH >> (32 - CHECK_BITS) == 0, "an entry holds any position in a read");

KERNEL_FUNCTION size_t table_scratch_size(void) { return SCRATCH_SIZE(U32, 1 << TABLE_BITS); }

/* Of the seed with which a word of bases starts: its slot, and below that its check bits. */
KERNEL_FUNCTION uint32_t hash_of_seed(uint64_t bases) {
    return (uint32_t)(bases >> 32) * 0x9e3779b1U >> (32 - TABLE_BITS - CHECK_BITS);
}

KERNEL_FUNCTION uint32_t check_bits(uint32_t hash) { return hash % (1 << CHECK_BITS); }

/* A hash table that maps a seed's slot to one more than its last position among those bases, with the check
 * bits below; or to 0. */
KERNEL_FUNCTION U32View tabulate_seeds(Team *team, U64View read, Conversion conversion, ReadRegion bases) {
    const U32View table = SCRATCH(U32, team, 1 << TABLE_BITS);
    FOR_LANES (*team, slot, 0, 1 << TABLE_BITS) AT(table, slot) = 0;
    team_sync(*team);
    FOR_LANES (*team, i, bases.start, bases.end - TABLE_SEED + 1) {
        const uint32_t hash = hash_of_seed(in_three_letters(conversion, bases_at(read, (uint32_t)i)));
        atomic_max(&AT(table, hash >> CHECK_BITS), (uint32_t)(i + 1) << CHECK_BITS | check_bits(hash));
    }
    team_sync(*team);
    return table;
}

/* How many look-ups the scan of a region takes. */
KERNEL_FUNCTION int32_t table_seeds_in(Interval region) {
    return (int32_t)(region.end - region.start - TABLE_SEED + TABLE_STRIDE) / TABLE_STRIDE;
}

KERNEL_FUNCTION bool may_have_seed(U32View table, uint64_t bases) {
    const uint32_t hash = hash_of_seed(bases);
    const uint32_t entry = AT(table, hash >> CHECK_BITS);
    return (entry > 0) & (check_bits(entry ^ hash) == 0);
}

/* Where the read has the seed with which a word of the reference starts, or -1. */
KERNEL_FUNCTION int32_t find_seed(U32View table, U64View read, Conversion conversion, uint64_t bases) {
    const uint64_t seed = in_three_letters(conversion, bases);
    if (!may_have_seed(table, seed)) return -1;
    const int32_t position = (int32_t)(AT(table, hash_of_seed(seed) >> CHECK_BITS) >> CHECK_BITS) - 1;
    return match_for(differing_bases(bases_at(read, (uint32_t)position), bases), TABLE_SEED) ? position : -1;
}

enum { SEEDS_PER_WORD = BASES_PER_WORD / TABLE_STRIDE };

/* A bit for each of the seeds from a position of the reference on that the read may have. */
KERNEL_FUNCTION uint32_t likely_seeds(U32View table, U64View reference, uint64_t position) {
    const uint64_t first = bases_at(reference, position),
                   second = bases_at(reference, position + BASES_PER_WORD);
    uint32_t likely = 0;
    for (int i = 0; i < SEEDS_PER_WORD; i++)
        likely |= (uint32_t)may_have_seed(table, join_words(first, second, i * TABLE_STRIDE * BITS_PER_BASE))
                  << i;
    return likely;
}

#endif
