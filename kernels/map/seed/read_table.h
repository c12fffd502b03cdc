/* A table of a read's short seeds, with which a small region of the reference is scanned. That finds what is
 * too short, too divergent or too repetitive for the index. */
#ifndef KERNELS_MAP_SEED_READ_TABLE_H
#define KERNELS_MAP_SEED_READ_TABLE_H

#include "kernels/map/overlap.h"

enum {
    TABLE_SEED = 8,   /* bases, which make 32 bits */
    TABLE_STRIDE = 2, /* halves the look-ups, and still finds any exact match of 9 bases */
    TABLE_BITS = 9,   /* over three slots for each seed of a 150-base read, in 2 KiB of scratch memory */
};

KERNEL_FUNCTION size_t table_scratch_size(void) { return SCRATCH_SIZE(U32, 1 << TABLE_BITS); }

/* The slot of the seed with which a word of bases starts. */
KERNEL_FUNCTION uint32_t slot_of_seed(uint64_t bases) {
    return (uint32_t)(bases >> 32) * 0x9e3779b1U >> (32 - TABLE_BITS);
}

/* A hash table that maps a seed's slot to one more than its last position among those bases, or to 0. */
KERNEL_FUNCTION U32View tabulate_seeds(Team *team, U64View read, ReadRegion bases) {
    const U32View table = SCRATCH(U32, team, 1 << TABLE_BITS);
    FOR_LANES (*team, slot, 0, 1 << TABLE_BITS) AT(table, slot) = 0;
    team_sync(*team);
    FOR_LANES (*team, i, bases.start, bases.end - TABLE_SEED + 1)
        atomic_max(&AT(table, slot_of_seed(bases_at(read, (uint32_t)i))), (uint32_t)i + 1);
    team_sync(*team);
    return table;
}

/* How many look-ups the scan of a region takes. */
KERNEL_FUNCTION int32_t table_seeds_in(Interval region) {
    return (int32_t)(region.end - region.start - TABLE_SEED + TABLE_STRIDE) / TABLE_STRIDE;
}

/* Where the read has the seed with which a word of the reference starts, or -1. */
KERNEL_FUNCTION int32_t find_seed(U32View table, U64View read, uint64_t bases) {
    const uint32_t entry = AT(table, slot_of_seed(bases));
    return entry > 0 && match_for(differing_bases(bases_at(read, entry - 1), bases), TABLE_SEED)
               ? (int32_t)entry - 1
               : -1;
}

#endif
