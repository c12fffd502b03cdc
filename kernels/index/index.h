/* The seed index: every `stride`th position of the reference, sorted by the bases that follow.
 *
 * A sample's key is cut in two. The prefix picks a bucket from a direct table. The next 16 bases,
 * the tail, are stored beside the sample's number. So the samples that share any number of bases
 * with a read lie side by side, and finding them never touches the reference.
 *
 * For bisulfite reads, each position is sampled twice: in the three letters of each conversion. */
#ifndef KERNELS_INDEX_INDEX_H
#define KERNELS_INDEX_INDEX_H

#include "kernels/core/conversion.h"

enum { TAIL_BITS = 32 };

typedef struct {
    U32Span bucket_starts; /* one more than there are buckets */
    U64Span entries;       /* tail << 32 | sample number */
    int32_t stride;
    int32_t prefix_bits;
    int32_t seed_length; /* the shortest match that is unlikely to be chance */
    int32_t least_known; /* a position is left out unless so many bases from it on are known */
    bool converted;
} Index;

typedef struct {
    uint32_t first, end;
} EntryRange;

/* Bases in a whole key. */
KERNEL_FUNCTION int32_t key_length(const Index *index) { return (index->prefix_bits + TAIL_BITS + 1) / 2; }

/* The key of 32 bases at two bits each. Three letters would leave most buckets empty and a few huge, so the
 * bases of the shortest seed are then shuffled, one to one. */
KERNEL_FUNCTION uint64_t key_of(const Index *index, uint64_t bases) {
    if (index->converted) {
        const uint64_t rest = bases & UINT64_MAX >> 2 * index->seed_length;
        bases = (bases ^ rest) * 0x9e3779b97f4a7c15U | rest;
    }
    return bases >> (64 - index->prefix_bits - TAIL_BITS);
}

KERNEL_FUNCTION uint32_t prefix_of(uint64_t key) { return (uint32_t)(key >> TAIL_BITS); }

KERNEL_FUNCTION EntryRange bucket_of(const Index *index, uint64_t key) {
    return (EntryRange){AT(index->bucket_starts, prefix_of(key)),
                        AT(index->bucket_starts, prefix_of(key) + 1)};
}

KERNEL_FUNCTION uint32_t entry_tail(const Index *index, uint32_t entry) {
    return (uint32_t)(AT(index->entries, entry) >> 32);
}

/* A range of tails, with both ends included. */
typedef struct {
    uint32_t lowest, highest;
} TailRange;

/* The tails of the keys in this key's bucket that share its first `length` bases. */
KERNEL_FUNCTION TailRange tails_sharing(const Index *index, uint64_t key, int32_t length) {
    const uint32_t free_bits =
        (uint32_t)(((uint64_t)1 << max32(index->prefix_bits + TAIL_BITS - 2 * length, 0)) - 1);
    return (TailRange){(uint32_t)key & ~free_bits, (uint32_t)key | free_bits};
}

/* The entries with two ranges of tails. If there are none, the empty range lies where they would sort. */
typedef struct {
    EntryRange wide, narrow;
} NestedRanges;

KERNEL_FUNCTION EntryRange search_step(const Index *index, EntryRange found, TailRange tails, uint32_t step) {
    return (EntryRange){found.first + (entry_tail(index, found.first + step - 1) < tails.lowest ? step : 0),
                        found.end + (entry_tail(index, found.end + step - 1) <= tails.highest ? step : 0)};
}

/* All four ends are searched for at once, so that their loads overlap. */
KERNEL_FUNCTION NestedRanges search_bucket(const Index *index, EntryRange bucket, TailRange wide,
                                           TailRange narrow) {
    NestedRanges found = {{bucket.first, bucket.first}, {bucket.first, bucket.first}};
    for (uint32_t left = bucket.end - bucket.first; left > 0; left /= 2)
        found = (NestedRanges){search_step(index, found.wide, wide, left - left / 2),
                               search_step(index, found.narrow, narrow, left - left / 2)};
    return found;
}

KERNEL_FUNCTION int64_t sample_position(const Index *index, uint32_t sample) {
    return (int64_t)(sample >> index->converted) * index->stride;
}

KERNEL_FUNCTION int64_t entry_position(const Index *index, uint32_t entry) {
    return sample_position(index, (uint32_t)AT(index->entries, entry));
}

#endif
