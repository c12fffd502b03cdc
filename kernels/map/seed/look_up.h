/* Looks a read's seeds up in the index, and offers their hits to the shortlist.
 *
 * A seed has no fixed length. Its full hits match for as long as the index's key, about 30 bases. Its partial
 * hits match for at least the index's seed length, and lie on both sides of the full ones in the index. */
#ifndef KERNELS_MAP_SEED_LOOK_UP_H
#define KERNELS_MAP_SEED_LOOK_UP_H

#include "kernels/map/seed/shortlist.h"

enum {
    MOST_HITS = 1 << 13, /* that any cap lets a read follow; keeps their numbers within 16 bits */
    /* A bucket this small is scanned, which takes no branches and no load that waits for another. */
    SMALL_BUCKET = 8,
};

typedef struct {
    uint32_t first, count;  /* the entries of its full hits. After allot_hits(), hit n is entry first + n. */
    uint16_t before, after; /* how many partial hits lie on each side */
    /* How many hits to follow. allot_hits() turns these into a running total over the read's seeds. */
    uint16_t hits_end;
    bool is_rarest; /* in its group: see seed.h */
} Seed;
DEFINE_SPAN(Seed, Seed);

/* The seeds of the forward strand, then those of the reverse. Each strand's seeds come in sets at consecutive
 * positions, one for each phase of the index's stride. */
typedef struct {
    SeedView all;
    U32View two_bit; /* each strand's bases */
    int32_t per_strand, read_length;
    int32_t stride_bits;
    int32_t skipped; /* positions between one set and the next */
    int32_t longest; /* bases that a full hit must match, if the key is not shorter */
} Seeds;

KERNEL_FUNCTION int32_t seed_count(const Seeds *seeds) { return 2 * seeds->per_strand; }
KERNEL_FUNCTION bool seed_is_reverse(const Seeds *seeds, int32_t i) { return i >= seeds->per_strand; }

KERNEL_FUNCTION int32_t seed_position(const Seeds *seeds, int32_t i) {
    const int32_t along = seed_is_reverse(seeds, i) ? i - seeds->per_strand : i;
    return along + (along >> seeds->stride_bits) * seeds->skipped;
}

/* A seed at every position of both strands, without its scratch memory. */
KERNEL_FUNCTION Seeds at_every_position(const Index *index, int32_t read_length) {
    return (Seeds){.per_strand = max32(read_length - index->seed_length + 1, 0),
                   .read_length = read_length,
                   .stride_bits = (int32_t)bits_for((uint64_t)index->stride),
                   .longest = read_length};
}

KERNEL_FUNCTION size_t seeds_scratch_size(Seeds seeds) {
    return SCRATCH_SIZE(Seed, seed_count(&seeds)) + SCRATCH_SIZE(U32, 2 * (words_for(seeds.read_length) + 1));
}

/* Gives the seeds their scratch memory, and their bases. They are not yet looked up. */
KERNEL_FUNCTION Seeds seeds_start(Team *team, const Batch *batch, const Read *read, Seeds seeds) {
    const int32_t words = words_for(read->length);
    seeds.all = SCRATCH(Seed, team, seed_count(&seeds));
    seeds.two_bit = SCRATCH(U32, team, 2 * (words + 1));
    FOR_LANES (*team, i, 0, 2 * (words + 1)) {
        const int32_t word = i > words ? i - words - 1 : i;
        AT(seeds.two_bit, i) =
            word < words ? two_bit_bases(in_three_letters(conversion_of(read, i > words),
                                                          AT(strand_of(batch, read, i > words).words, word)))
                         : 0;
    }
    team_sync(*team);
    return seeds;
}

KERNEL_FUNCTION uint64_t seed_key(const Index *index, const Seeds *seeds, int32_t i) {
    const uint32_t position = (uint32_t)seed_position(seeds, i), skipped_bits = position % BASES_PER_WORD * 2;
    const size_t word =
        (seed_is_reverse(seeds, i) ? seeds->two_bit.length / 2 : 0) + position / BASES_PER_WORD;
    const uint64_t first_two = (uint64_t)AT(seeds->two_bit, word) << 32 | AT(seeds->two_bit, word + 1);
    return key_of(index,
                  first_two << skipped_bits | (uint64_t)AT(seeds->two_bit, word + 2) << skipped_bits >> 32);
}

KERNEL_FUNCTION Seed seed_of(EntryRange partial, EntryRange full) {
    return (Seed){.first = full.first,
                  .count = full.end - full.first,
                  .before = (uint16_t)min64(full.first - partial.first, MOST_HITS),
                  .after = (uint16_t)min64(partial.end - full.end, MOST_HITS)};
}

KERNEL_FUNCTION Seed look_up_seed(const Index *index, EntryRange bucket, uint64_t key, int32_t length) {
    const TailRange short_tails = tails_sharing(index, key, index->seed_length),
                    long_tails = tails_sharing(index, key, length);
    if (bucket.end - bucket.first > SMALL_BUCKET) {
        const NestedRanges found = search_bucket(index, bucket, short_tails, long_tails);
        return seed_of(found.wide, found.narrow);
    }
    EntryRange partial = {bucket.first, bucket.first}, full = partial;
    NOT_UNROLLED
    for (uint32_t entry = bucket.first; entry < bucket.end; entry++) {
        const uint32_t tail = entry_tail(index, entry);
        partial = (EntryRange){partial.first + (tail < short_tails.lowest),
                               partial.end + (tail <= short_tails.highest)};
        full = (EntryRange){full.first + (tail < long_tails.lowest), full.end + (tail <= long_tails.highest)};
    }
    return seed_of(partial, full);
}

/* Works in three passes over the seeds, so that the cache misses within each pass overlap. */
KERNEL_FUNCTION void look_up_seeds(Team team, const Index *index, const Seeds *seeds) {
    FOR_LANES (team, i, 0, seed_count(seeds))
        prefetch(&AT(index->bucket_starts, prefix_of(seed_key(index, seeds, i))));
    FOR_LANES (team, i, 0, seed_count(seeds)) {
        const EntryRange bucket = bucket_of(index, seed_key(index, seeds, i));
        AT(seeds->all, i).first = bucket.first;
        AT(seeds->all, i).count = bucket.end - bucket.first;
        if (bucket.end > bucket.first)
            prefetch(&AT(index->entries, bucket.first + (bucket.end - bucket.first - 1) / 2));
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

/* Where a sample of consecutive hits starts. It is drawn as if it could overhang either end, and then moved
 * in, or the first and last copies of a repeat would hardly ever be in it. Each seed has its own salt, or
 * seeds of one repeat would all sample the same copies. */
KERNEL_FUNCTION uint32_t sample_start(uint32_t count, uint32_t hits, uint32_t salt) {
    const int64_t start = (int64_t)((uint32_t)mix64(salt) % (count + hits - 1)) - (hits - 1);
    return (uint32_t)min64(max64(start, 0), count - hits);
}

/* The first of `hits` consecutive entries: a sample of the full hits, or all of those with partial hits from
 * both sides. */
KERNEL_FUNCTION uint32_t first_hit(const Seed *seed, int32_t hits, uint32_t salt) {
    const int32_t partial = hits - (int32_t)seed->count;
    if (partial < 0) return seed->first + sample_start(seed->count, (uint32_t)hits, salt);
    return seed->first - (uint32_t)min32(seed->before, max32(partial / 2, partial - seed->after));
}

KERNEL_FUNCTION void note_seeds(const Shortlist *list, const Seeds *seeds) {
    for (int32_t i = 0; i < seed_count(seeds); i++) {
        const Seed *seed = &AT(seeds->all, i);
        if (all_hits(seed) == 0) continue;
        new_note(&list->batch->notebook, list->read, NOTE_SEED)->seed =
            (SeedNote){.position = seed_position(seeds, i),
                       .reverse = seed_is_reverse(seeds, i),
                       .full_hits = seed->count,
                       .partial_hits = all_hits(seed) - seed->count,
                       .followed = seed->hits_end};
    }
}

/* Numbers the hits that are to be followed, across all seeds, and returns their total. */
KERNEL_FUNCTION int32_t allot_hits(Team team, const Shortlist *list, const Seeds *seeds) {
    team_sync(team);
    if (takes_notes(team, &list->batch->notebook)) note_seeds(list, seeds);
    int32_t total = 0;
    FOR_ROUNDS (team, i, seed_count(seeds)) {
        const int32_t hits = i < seed_count(seeds) ? AT(seeds->all, i).hits_end : 0;
        const int32_t end = total + team_prefix_sum(team, hits);
        total = (int32_t)team_broadcast(team, end, team_size(team) - 1);
        if (i >= seed_count(seeds)) continue;
        Seed *seed = &AT(seeds->all, i);
        if (hits > 0)
            seed->first = first_hit(seed, hits, list->read->hash + (uint32_t)i) - (uint32_t)(end - hits);
        seed->hits_end = (uint16_t)end;
    }
    team_sync(team);
    return total;
}

/* Returns -1 for a hit whose seed has its middle between `start` and `end` of the read's forward strand. */
KERNEL_FUNCTION int64_t locus_of_hit(const Index *index, const Seeds *seeds, int32_t hit, int32_t start,
                                     int32_t end) {
    int32_t low = 0;
    NOT_UNROLLED
    for (int32_t left = seed_count(seeds); left > 1; left -= left / 2)
        low += AT(seeds->all, low + left / 2 - 1).hits_end <= hit ? left / 2 : 0;
    const int32_t along_strand = seed_position(seeds, low) + index->seed_length / 2;
    const int32_t middle = seed_is_reverse(seeds, low) ? seeds->read_length - along_strand : along_strand;
    if (start < end && middle >= start && middle < end) return -1;
    const int64_t position = entry_position(index, AT(seeds->all, low).first + (uint32_t)hit);
    return locus_of(position - seed_position(seeds, low), seed_is_reverse(seeds, low));
}

/* Offers the list every allotted hit, except the hits of seeds between `start` and `end`. */
KERNEL_FUNCTION void follow_hits(Team team, Shortlist *list, const Seeds *seeds, int32_t hits, int32_t start,
                                 int32_t end) {
    FOR_ROUNDS (team, hit, hits)
        shortlist_offer(team, list,
                        hit < hits ? locus_of_hit(&list->batch->mapper.index, seeds, hit, start, end) : -1,
                        is_last_round(team, hit, hits));
}

#endif
