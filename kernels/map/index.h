/* The seed index: every `stride`th position of the reference, sorted by the bases that follow.
 *
 * A sample's key is cut in two. The prefix picks a bucket from a direct table. The next 16 bases,
 * the tail, are stored beside the sample's number. So the samples that share any number of bases
 * with a read lie side by side, and finding them never touches the reference. */
#ifndef KERNELS_MAP_INDEX_H
#define KERNELS_MAP_INDEX_H

#include "kernels/bases.h"

enum { TAIL_BITS = 32 };

typedef struct {
    U32Span bucket_starts; /* one more than there are buckets */
    U64Span entries;       /* tail << 32 | sample number */
    int32_t stride;
    int32_t prefix_bits;
    int32_t seed_length; /* the shortest match that is unlikely to be chance */
} Index;

typedef struct {
    uint32_t first, end;
} EntryRange;

/* Bases in a whole key. */
KERNEL_FUNCTION int32_t key_length(const Index *index) { return (index->prefix_bits + TAIL_BITS + 1) / 2; }

/* The key of 32 bases at two bits each. */
KERNEL_FUNCTION uint64_t key_of(const Index *index, uint64_t bases) {
    return bases >> (64 - index->prefix_bits - TAIL_BITS);
}

KERNEL_FUNCTION uint32_t prefix_of(uint64_t key) { return (uint32_t)(key >> TAIL_BITS); }

KERNEL_FUNCTION EntryRange bucket_of(const Index *index, uint64_t key) {
    return (EntryRange){AT(index->bucket_starts, prefix_of(key)),
                        AT(index->bucket_starts, prefix_of(key) + 1)};
}

/* The first entry of the range whose tail is at least `tail`. */
KERNEL_FUNCTION uint32_t first_with_tail(const Index *index, EntryRange range, uint64_t tail) {
    while (range.first < range.end) {
        const uint32_t middle = range.first + (range.end - range.first) / 2;
        if (AT(index->entries, middle) >> 32 < tail) range.first = middle + 1;
        else range.end = middle;
    }
    return range.first;
}

/* The part of a bucket that shares the key's first `length` bases. If there is none, the empty
 * range lies where the key would sort. */
KERNEL_FUNCTION EntryRange narrow_range(const Index *index, EntryRange range, uint64_t key, int32_t length) {
    const int free_bits = max32(index->prefix_bits + TAIL_BITS - 2 * length, 0);
    const uint64_t lowest = (uint64_t)(uint32_t)key >> free_bits << free_bits;
    range.first = first_with_tail(index, range, lowest);
    range.end = first_with_tail(index, range, lowest + ((uint64_t)1 << free_bits));
    return range;
}

KERNEL_FUNCTION int64_t entry_position(const Index *index, uint32_t entry) {
    return (int64_t)(uint32_t)AT(index->entries, entry) * index->stride;
}

#endif
