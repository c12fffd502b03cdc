/* Seeding. If a glance does not settle a read, every position of both strands is looked up, and as many hits
 * are followed as it can afford.
 *
 * A seed is as long as it needs to be. If few samples match it for the least length, all are
 * followed. If many do, only those that match for longest, which are its neighbours in the index. */
#ifndef KERNELS_MAP_SEED_SEED_H
#define KERNELS_MAP_SEED_SEED_H

#include "kernels/map/seed/pigeonhole.h"

enum {
    /* Seeds this far apart or less overlap, and lead to much the same places. Among them the rarest,
     * the leader, gets most of the budget. */
    SEED_BLOCK = 24,
    LEADER_SHARE = 16,
    NEIGHBOUR_SHARE = 2, /* hits that match only in part get half of a seed's allowance */
};

KERNEL_FUNCTION size_t seeding_scratch_size(const Batch *batch) {
    return seeds_scratch_size(&batch->mapper.index, batch->longest_read) + shortlist_scratch_size();
}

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

/* The short part of a split read is far behind the long one, and behind that one's repeat copies. So the
 * hits outside the best anchor get a list of their own. */
KERNEL_FUNCTION void shortlist_other_bases(Team team, Shortlist *list, const Seeds *seeds, int32_t hits) {
    const Mapper *mapper = &list->batch->mapper;
    const int32_t best = shortlist_best(team, list), length = seeds->read_length,
                  seed_length = mapper->index.seed_length;
    if (best < 0 || listed_score(list, best) > mapper->scoring.match * (length - seed_length)) return;
    const int32_t score = listed_score(list, best);
    const Anchor anchor = listed_anchor(list, best);
    if (max32(anchor.start, length - anchor.end) < seed_length) return;
    const int32_t start = anchor.reverse ? length - anchor.end : anchor.start;
    Shortlist side = shortlist_after(&team, list, SIDE_ANCHORS, mapper->min_paired_score);
    follow_hits(team, &side, seeds, hits, start, start + anchor.end - anchor.start);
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

/* Sets `unread`, and returns the least that a place which is still unseen is likely to lose. */
KERNEL_FUNCTION int32_t search_thoroughly(Team team, Shortlist *list, const Seeds *seeds, bool may_be_split,
                                          int32_t *unread) {
    const Mapper *mapper = &list->batch->mapper;
    look_up_seeds(team, &mapper->index, seeds);
    pick_leaders(team, &mapper->index, seeds);
    const uint32_t allowance = settle_allowance(team, seeds);
    *unread = unread_share(team, seeds, allowance);
    FOR_LANES (team, i, 0, seed_count(seeds))
        AT(seeds->all, i).hits_end = (uint16_t)hits_to_take(&AT(seeds->all, i), allowance);
    const int32_t hits = allot_hits(team, seeds, (uint32_t)mix64(list->read->hash));
    follow_hits(team, list, seeds, hits, 0, 0);
    if (may_be_split) shortlist_other_bases(team, list, seeds, hits);
    return *unread > 0 ? 0
                       : seeds->read_length / (key_length(&mapper->index) + mapper->index.stride) *
                             cheapest_difference(&mapper->scoring);
}

/* A long read's windows get no glance: a rival's chain needs its anchors even where it is behind. */
KERNEL_FUNCTION void find_anchors(Team team, const Batch *batch, uint32_t item) {
    const Mapper *mapper = &batch->mapper;
    const Read read = AT(batch->reads, item);
    if (read.is_long) return;
    const bool is_window = item >= batch->read_count;
    const int32_t match = mapper->scoring.match;
    const Seeds seeds = seeds_start(&team, batch, &read);
    Shortlist list = shortlist_start(&team, batch, &read, mapper->index.seed_length * match);
    const Losses losses = is_window ? (Losses){0, 0, false} : glance(team, &list, seeds);
    Search search = {0, 0, 0, 0};
    const int32_t likely_loss = is_settled(&mapper->scoring, losses)
                                    ? 0
                                    : search_thoroughly(team, &list, &seeds, !is_window, &search.unread);
    search.anchors = shortlist_finish(team, &list, anchors_of(batch, item, MAX_ANCHORS));
    search.unseen_loss =
        search.anchors < MAX_ANCHORS
            ? max32(losses.unseen, likely_loss)
            : min32(losses.unseen, match * read.length - (int32_t)(list.rank_to_beat >> LOCUS_BITS));
    if (team_leads(team)) AT(batch->searches, item) = search;
}

#endif
