/* Seeding: looks up every position of both strands, and follows up as many hits as it can afford.
 *
 * A seed is as long as it needs to be. If few samples match it for the least length, all are
 * followed. If many do, only those that match for longest, which are its neighbours in the index. */
#ifndef KERNELS_MAP_SEED_H
#define KERNELS_MAP_SEED_H

#include "kernels/map/shortlist.h"

enum {
    HIT_BUDGET = 1024, /* per read; bounds the work on repeats */
    /* Seeds this far apart or less overlap, and lead to much the same places. Among them the rarest,
     * the leader, gets most of the budget. */
    SEED_BLOCK = 24,
    LEADER_SHARE = 16,
    NEIGHBOUR_SHARE = 2, /* hits that match only in part get half of a seed's allowance */
};

typedef struct {
    uint32_t first, count;  /* the entries that match the whole key */
    uint16_t before, after; /* neighbours that match for at least the seed length */
    uint16_t hits_end;      /* the hits taken from this seed and all before it */
    bool leads;
} Seed;
DEFINE_SPAN(Seed, Seed);

KERNEL_FUNCTION int32_t seeds_per_strand(const Index *index, int32_t length) {
    return max32(length - index->seed_length + 1, 0);
}

KERNEL_FUNCTION size_t seeding_scratch_size(const Batch *batch) {
    return SCRATCH_SIZE(Seed, 2 * seeds_per_strand(&batch->mapper.index, batch->longest_read)) +
           SCRATCH_SIZE(U32, 2 * (words_for(batch->longest_read) + 1)) + shortlist_scratch_size();
}

/* The seeds of the forward strand, then those of the reverse. */
typedef struct {
    SeedView all;
    U32View two_bit; /* each strand's bases */
    int32_t per_strand, read_length;
} Seeds;

KERNEL_FUNCTION int32_t seed_count(const Seeds *seeds) { return 2 * seeds->per_strand; }
KERNEL_FUNCTION bool seed_is_reverse(const Seeds *seeds, int32_t i) { return i >= seeds->per_strand; }
KERNEL_FUNCTION int32_t seed_position(const Seeds *seeds, int32_t i) {
    return seed_is_reverse(seeds, i) ? i - seeds->per_strand : i;
}

KERNEL_FUNCTION Seeds seeds_start(Team *team, const Batch *batch, const Read *read) {
    const int32_t per_strand = seeds_per_strand(&batch->mapper.index, read->length),
                  words = words_for(read->length);
    const SeedView all = SCRATCH(Seed, team, 2 * per_strand);
    const U32View two_bit = SCRATCH(U32, team, 2 * (words + 1));
    FOR_LANES (*team, i, 0, 2 * (words + 1)) {
        const int32_t word = i > words ? i - words - 1 : i;
        AT(two_bit, i) = word < words ? two_bit_bases(AT(strand_of(batch, read, i > words).words, word)) : 0;
    }
    team_sync(*team);
    return (Seeds){all, two_bit, per_strand, read->length};
}

KERNEL_FUNCTION uint64_t seed_key(const Index *index, const Seeds *seeds, int32_t i) {
    const uint32_t position = (uint32_t)seed_position(seeds, i), skipped_bits = position % BASES_PER_WORD * 2;
    const size_t word =
        (seed_is_reverse(seeds, i) ? seeds->two_bit.length / 2 : 0) + position / BASES_PER_WORD;
    const uint64_t first_two = (uint64_t)AT(seeds->two_bit, word) << 32 | AT(seeds->two_bit, word + 1);
    return key_of(index,
                  first_two << skipped_bits | (uint64_t)AT(seeds->two_bit, word + 2) << skipped_bits >> 32);
}

KERNEL_FUNCTION Seed look_up_seed(const Index *index, EntryRange bucket, uint64_t key, int32_t bases_left) {
    const EntryRange part = narrow_range(index, bucket, key, index->seed_length);
    const EntryRange whole = narrow_range(index, part, key, bases_left);
    return (Seed){whole.first,
                  whole.end - whole.first,
                  (uint16_t)min64(whole.first - part.first, HIT_BUDGET),
                  (uint16_t)min64(part.end - whole.end, HIT_BUDGET),
                  0,
                  false};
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
                                         seeds->read_length - seed_position(seeds, i));
    }
    team_sync(team);
}

KERNEL_FUNCTION uint32_t all_hits(const Seed *seed) { return seed->count + seed->before + seed->after; }

/* Lower is rarer. A seed that matches somewhere in whole is worth more than any that does not. */
KERNEL_FUNCTION uint32_t frequency_of(const Seed *seed) {
    if (seed->count > 0) return seed->count;
    return all_hits(seed) > 0 ? 0x80000000U + all_hits(seed) : UINT32_MAX;
}

/* A place is met only by seeds of its own strand that are in step with the index's stride.
 * So each strand and step is a search of its own, and needs its own leader in every block. */
KERNEL_FUNCTION void pick_leaders(Team team, const Index *index, const Seeds *seeds) {
    const int32_t per_block = 2 * index->stride, blocks = (seeds->per_strand + SEED_BLOCK - 1) / SEED_BLOCK;
    FOR_LANES (team, group, 0, blocks * per_block) {
        const int32_t strand_start = group % 2 * seeds->per_strand,
                      block_start = group / per_block * SEED_BLOCK;
        const int32_t end = strand_start + min32(block_start + SEED_BLOCK, seeds->per_strand);
        int32_t leader = strand_start + block_start + group % per_block / 2;
        if (leader >= end) continue;
        for (int32_t i = leader + index->stride; i < end; i += index->stride)
            if (frequency_of(&AT(seeds->all, i)) < frequency_of(&AT(seeds->all, leader))) leader = i;
        AT(seeds->all, leader).leads = true;
    }
    team_sync(team);
}

/* How many of a seed's hits to follow, when a leader is allowed `allowance`. Beyond that a seed is
 * sampled, the more thinly the less likely a sample is to hold the read's place. */
KERNEL_FUNCTION int32_t hits_to_take(const Seed *seed, uint32_t allowance) {
    if (!seed->leads) allowance /= LEADER_SHARE;
    if (all_hits(seed) <= allowance) return (int32_t)all_hits(seed);
    if (seed->count <= allowance) return max32((int32_t)seed->count, (int32_t)allowance / NEIGHBOUR_SHARE);
    return max32((int32_t)(allowance * allowance / seed->count), seed->leads);
}

/* The largest allowance, in steps of a quarter, that keeps within the budget. */
KERNEL_FUNCTION uint32_t settle_allowance(Team team, const Seeds *seeds) {
    for (uint32_t allowance = HIT_BUDGET;; allowance -= (allowance + 3) / 4) {
        int32_t hits = 0;
        FOR_LANES (team, i, 0, seed_count(seeds)) hits += hits_to_take(&AT(seeds->all, i), allowance);
        if (team_sum(team, hits) <= HIT_BUDGET || allowance == 1) return allowance;
    }
}

/* The first of `hits` entries: a random stretch of the whole matches, or all of those with
 * neighbours from both sides. */
KERNEL_FUNCTION uint32_t first_hit(const Seed *seed, int32_t hits, uint32_t luck) {
    const int32_t neighbours = hits - (int32_t)seed->count;
    if (neighbours < 0) return seed->first + luck % (uint32_t)(1 - neighbours);
    return seed->first - (uint32_t)min32(seed->before, max32(neighbours / 2, neighbours - seed->after));
}

/* Narrows each seed to the hits that will be followed, and returns their total. */
KERNEL_FUNCTION int32_t allot_hits(Team team, const Seeds *seeds, uint32_t allowance, uint32_t luck) {
    int32_t total = 0;
    FOR_ROUNDS (team, i, seed_count(seeds)) {
        const int32_t hits = i < seed_count(seeds) ? hits_to_take(&AT(seeds->all, i), allowance) : 0;
        const int32_t end = total + team_prefix_sum(team, hits);
        total = (int32_t)team_broadcast(team, end, team_size(team) - 1);
        if (i >= seed_count(seeds)) continue;
        Seed *seed = &AT(seeds->all, i);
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

/* The short part of a split read is far behind the long one, and behind that one's repeat copies. So the
 * hits outside the best anchor get a list of their own. */
KERNEL_FUNCTION void shortlist_other_bases(Team team, Shortlist *list, const Seeds *seeds, int32_t hits) {
    const Mapper *mapper = &list->batch->mapper;
    const int32_t best = shortlist_best(team, list), length = seeds->read_length,
                  seed_length = mapper->index.seed_length;
    if (best < 0 || listed_score(list, best) > mapper->scoring.match * (length - seed_length)) return;
    const int64_t locus = AT(list->loci, best);
    const int32_t score = listed_score(list, best);
    const Anchor anchor =
        anchor_on_diagonal(mapper, strand_of(list->batch, list->read, locus & 1), locus >> 1, locus & 1);
    if (max32(anchor.start, length - anchor.end) < seed_length) return;
    const int32_t start = anchor.reverse ? length - anchor.end : anchor.start;
    Shortlist side = shortlist_after(&team, list, SIDE_ANCHORS, mapper->min_paired_score);
    FOR_ROUNDS (team, hit, hits)
        shortlist_offer(
            team, &side,
            hit < hits ? locus_of_hit(&mapper->index, seeds, hit, start, start + anchor.end - anchor.start)
                       : -1);
    shortlist_adopt(team, list, &side, score);
}

/* The share of leaders whose whole matches are not all followed, in 256ths. */
KERNEL_FUNCTION int32_t unread_share(Team team, const Seeds *seeds, uint32_t allowance) {
    int32_t leaders = 0, unread = 0;
    FOR_LANES (team, i, 0, seed_count(seeds)) {
        leaders += AT(seeds->all, i).leads;
        unread += AT(seeds->all, i).leads && AT(seeds->all, i).count > allowance;
    }
    return (256 * team_sum(team, unread)) / max32(team_sum(team, leaders), 1);
}

KERNEL_FUNCTION void find_anchors(Team team, const Batch *batch, uint32_t item) {
    const Index *index = &batch->mapper.index;
    const Read read = AT(batch->reads, item);
    if (read.is_long) return;
    const Seeds seeds = seeds_start(&team, batch, &read);
    look_up_seeds(team, index, &seeds);
    pick_leaders(team, index, &seeds);
    const uint32_t allowance = settle_allowance(team, &seeds);
    const int32_t unread = unread_share(team, &seeds, allowance);
    const int32_t hits = allot_hits(team, &seeds, allowance, (uint32_t)mix64(read.hash));

    Shortlist list = shortlist_start(&team, batch, &read, index->seed_length * batch->mapper.scoring.match);
    FOR_ROUNDS (team, hit, hits)
        shortlist_offer(team, &list, hit < hits ? locus_of_hit(index, &seeds, hit, 0, 0) : -1);
    if (item < batch->read_count) shortlist_other_bases(team, &list, &seeds, hits);
    const int32_t anchors = shortlist_finish(team, &list, anchors_of(batch, item, MAX_ANCHORS));
    if (team_leads(team)) AT(batch->searches, item) = (Search){anchors, 0, unread};
}

#endif
