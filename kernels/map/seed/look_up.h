/* A read's seeds, what the index has for each, and the hits that are taken from those. */
#ifndef KERNELS_MAP_SEED_LOOK_UP_H
#define KERNELS_MAP_SEED_LOOK_UP_H

#include "kernels/map/seed/shortlist.h"

enum {
    HIT_BUDGET = 1024, /* per read; bounds the work on repeats */
    SMALL_BUCKET = 8,  /* is read through, which takes no branches and no load that waits for another */
};

typedef struct {
    uint32_t first, count;  /* the entries that match the whole key */
    uint16_t before, after; /* neighbours that match for at least the seed length */
    uint16_t hits_end;      /* the hits taken from this seed; once allotted, and from all before it */
    bool leads;
} Seed;
DEFINE_SPAN(Seed, Seed);

KERNEL_FUNCTION int32_t seeds_per_strand(const Index *index, int32_t length) {
    return max32(length - index->seed_length + 1, 0);
}

/* The seeds of the forward strand, then those of the reverse. A strand's come in groups, with a seed for
 * each step of the index's stride. */
typedef struct {
    SeedView all;
    U32View two_bit; /* each strand's bases */
    int32_t per_strand, read_length;
    int32_t stride_bits, skipped; /* positions, between one group and the next */
    int32_t longest;              /* bases in a key */
} Seeds;

KERNEL_FUNCTION size_t seeds_scratch_size(const Index *index, int32_t length) {
    return SCRATCH_SIZE(Seed, 2 * seeds_per_strand(index, length)) +
           SCRATCH_SIZE(U32, 2 * (words_for(length) + 1));
}

KERNEL_FUNCTION int32_t seed_count(const Seeds *seeds) { return 2 * seeds->per_strand; }
KERNEL_FUNCTION bool seed_is_reverse(const Seeds *seeds, int32_t i) { return i >= seeds->per_strand; }

KERNEL_FUNCTION int32_t seed_position(const Seeds *seeds, int32_t i) {
    const int32_t along = seed_is_reverse(seeds, i) ? i - seeds->per_strand : i;
    return along + (along >> seeds->stride_bits) * seeds->skipped;
}

/* One at every position. */
KERNEL_FUNCTION Seeds seeds_start(Team *team, const Batch *batch, const Read *read) {
    const Index *index = &batch->mapper.index;
    const int32_t per_strand = seeds_per_strand(index, read->length), words = words_for(read->length);
    const SeedView all = SCRATCH(Seed, team, 2 * per_strand);
    const U32View two_bit = SCRATCH(U32, team, 2 * (words + 1));
    FOR_LANES (*team, i, 0, 2 * (words + 1)) {
        const int32_t word = i > words ? i - words - 1 : i;
        AT(two_bit, i) = word < words ? two_bit_bases(AT(strand_of(batch, read, i > words).words, word)) : 0;
    }
    team_sync(*team);
    return (Seeds){all, two_bit,     per_strand, read->length, (int32_t)bits_for((uint64_t)index->stride),
                   0,   read->length};
}

KERNEL_FUNCTION uint64_t seed_key(const Index *index, const Seeds *seeds, int32_t i) {
    const uint32_t position = (uint32_t)seed_position(seeds, i), skipped_bits = position % BASES_PER_WORD * 2;
    const size_t word =
        (seed_is_reverse(seeds, i) ? seeds->two_bit.length / 2 : 0) + position / BASES_PER_WORD;
    const uint64_t first_two = (uint64_t)AT(seeds->two_bit, word) << 32 | AT(seeds->two_bit, word + 1);
    return key_of(index,
                  first_two << skipped_bits | (uint64_t)AT(seeds->two_bit, word + 2) << skipped_bits >> 32);
}

KERNEL_FUNCTION Seed seed_of(EntryRange part, EntryRange whole) {
    return (Seed){whole.first,
                  whole.end - whole.first,
                  (uint16_t)min64(whole.first - part.first, HIT_BUDGET),
                  (uint16_t)min64(part.end - whole.end, HIT_BUDGET),
                  0,
                  false};
}

KERNEL_FUNCTION Seed look_up_seed(const Index *index, EntryRange bucket, uint64_t key, int32_t length) {
    const TailRange short_tails = tails_sharing(index, key, index->seed_length),
                    long_tails = tails_sharing(index, key, length);
    if (bucket.end - bucket.first > SMALL_BUCKET) {
        const EntryRange part = narrow_range(index, bucket, short_tails);
        return seed_of(part, narrow_range(index, part, long_tails));
    }
    EntryRange part = {bucket.first, bucket.first}, whole = part;
    for (uint32_t entry = bucket.first; entry < bucket.end; entry++) {
        const uint32_t tail = entry_tail(index, entry);
        part =
            (EntryRange){part.first + (tail < short_tails.lowest), part.end + (tail <= short_tails.highest)};
        whole =
            (EntryRange){whole.first + (tail < long_tails.lowest), whole.end + (tail <= long_tails.highest)};
    }
    return seed_of(part, whole);
}

/* Three passes, so that the cache misses of each overlap. */
KERNEL_FUNCTION void look_up_seeds(Team team, const Index *index, const Seeds *seeds) {
    FOR_LANES (team, i, 0, seed_count(seeds))
        prefetch(&AT(index->bucket_starts, prefix_of(seed_key(index, seeds, i))));
    FOR_LANES (team, i, 0, seed_count(seeds)) {
        const EntryRange bucket = bucket_of(index, seed_key(index, seeds, i));
        AT(seeds->all, i).first = bucket.first;
        AT(seeds->all, i).count = bucket.end - bucket.first;
        if (bucket.end > bucket.first) prefetch(&AT(index->entries, bucket.first));
    }
    FOR_LANES (team, i, 0, seed_count(seeds)) {
        const EntryRange bucket = {AT(seeds->all, i).first,
                                   AT(seeds->all, i).first + AT(seeds->all, i).count};
        AT(seeds->all, i) = look_up_seed(index, bucket, seed_key(index, seeds, i),
                                         min32(seeds->read_length - seed_position(seeds, i), seeds->longest));
    }
    team_sync(team);
}

KERNEL_FUNCTION uint32_t all_hits(const Seed *seed) { return seed->count + seed->before + seed->after; }

/* The first of `hits` entries: a random stretch of the whole matches, or all of those with
 * neighbours from both sides. */
KERNEL_FUNCTION uint32_t first_hit(const Seed *seed, int32_t hits, uint32_t luck) {
    const int32_t neighbours = hits - (int32_t)seed->count;
    if (neighbours < 0) return seed->first + luck % (uint32_t)(1 - neighbours);
    return seed->first - (uint32_t)min32(seed->before, max32(neighbours / 2, neighbours - seed->after));
}

/* Narrows each seed to the hits that it is to give, and returns their total. */
KERNEL_FUNCTION int32_t allot_hits(Team team, const Seeds *seeds, uint32_t luck) {
    int32_t total = 0;
    FOR_ROUNDS (team, i, seed_count(seeds)) {
        const int32_t hits = i < seed_count(seeds) ? AT(seeds->all, i).hits_end : 0;
        const int32_t end = total + team_prefix_sum(team, hits);
        total = (int32_t)team_broadcast(team, end, team_size(team) - 1);
        if (i >= seed_count(seeds)) continue;
        Seed *seed = &AT(seeds->all, i);
        if (hits > 0)
            seed->first =
                first_hit(seed, hits, luck) - (uint32_t)(end - hits); /* so that hit n is entry first + n */
        seed->hits_end = (uint16_t)end;
    }
    team_sync(team);
    return total;
}

/* Or -1, if the middle of its seed is among the bases from `start` to `end` of the read as it was given. */
KERNEL_FUNCTION int64_t locus_of_hit(const Index *index, const Seeds *seeds, int32_t hit, int32_t start,
                                     int32_t end) {
    int32_t low = 0;
    for (int32_t left = seed_count(seeds); left > 1; left -= left / 2)
        low += AT(seeds->all, low + left / 2 - 1).hits_end <= hit ? left / 2 : 0;
    const int32_t along_strand = seed_position(seeds, low) + index->seed_length / 2;
    const int32_t middle = seed_is_reverse(seeds, low) ? seeds->read_length - along_strand : along_strand;
    if (start < end && middle >= start && middle < end) return -1;
    const int64_t position = entry_position(index, AT(seeds->all, low).first + (uint32_t)hit);
    return locus_of(position - seed_position(seeds, low), seed_is_reverse(seeds, low));
}

/* Offers the list every allotted hit, but those of seeds among the bases from `start` to `end`. */
KERNEL_FUNCTION void follow_hits(Team team, Shortlist *list, const Seeds *seeds, int32_t hits, int32_t start,
                                 int32_t end) {
    FOR_ROUNDS (team, hit, hits)
        shortlist_offer(team, list,
                        hit < hits ? locus_of_hit(&list->batch->mapper.index, seeds, hit, start, end) : -1);
}

#endif
