/* The shortlist keeps the best of the loci that a read's seeds hit, and makes ungapped extensions of them. A
 * locus is a diagonal and a strand.
 *
 * Comparing the whole read along a diagonal costs a lane little more than fetching the hit did, and ranks
 * repeat copies far better than counting seeds could. The result depends on the set of loci offered, not on
 * their order. */
#ifndef KERNELS_MAP_SEED_SHORTLIST_H
#define KERNELS_MAP_SEED_SHORTLIST_H

#include "kernels/map/seed/ungapped.h"

enum {
    LOCUS_BITS = POSITION_BITS + 1,
    SEEN_BITS = 8, /* 1 KiB of scratch memory; most hits repeat one of the last few loci */
    /* Loci wait until there is one for every lane, or on the CPU until prefetched. */
    SCORING_GROUP = TEAM_WARP,
    SPLIT_READ_LOCI = 6,  /* kept for the bases that the best locus leaves out; an eighth of the list */
    WEAK_LOCUS_RATIO = 4, /* a locus with under a quarter of the best score is dropped */
    SLOT_RANGE = 256,     /* a rank times this leaves room for a slot's number below it */
};

typedef struct {
    const Batch *batch;
    const Read *read;
    U32View seen;    /* a hash set of the loci offered; it forgets on a collision, and so only saves work */
    I64View waiting; /* loci not yet scored */
    I64View loci, ranks; /* a rank is a score, and below it a hash of the locus that breaks ties */
    int32_t waiting_count, count;
    int32_t worst; /* the slot to replace once the list is full */
    int64_t rank_to_beat;
    bool drops_weak; /* turns away early what shortlist_finish() would drop */
} Shortlist;

KERNEL_FUNCTION int64_t locus_of(int64_t diagonal, bool reverse) { return diagonal * 2 + reverse; }

KERNEL_FUNCTION int64_t rank_below(int32_t score) { return ((int64_t)score << LOCUS_BITS) - 1; }

KERNEL_FUNCTION size_t shortlist_scratch_size(const Mapper *mapper) {
    return SCRATCH_SIZE(U32, 1 << SEEN_BITS) + SCRATCH_SIZE(I64, 2 * SCORING_GROUP) +
           2 * SCRATCH_SIZE(I64, mapper->caps.ungapped) + 2 * SCRATCH_SIZE(I64, SPLIT_READ_LOCI);
}

/* An empty list that borrows `seen` and `waiting` from another, which must have no loci waiting. It keeps
 * weak loci, since shortlist_adopt() takes them all. */
KERNEL_FUNCTION Shortlist shortlist_after(Team *team, const Shortlist *other, int32_t room,
                                          int32_t min_score) {
    const I64View loci = SCRATCH(I64, team, room), ranks = SCRATCH(I64, team, room);
    FOR_LANES (*team, i, 0, 1 << SEEN_BITS) AT(other->seen, i) = 0;
    team_sync(*team);
    return (Shortlist){.batch = other->batch,
                       .read = other->read,
                       .seen = other->seen,
                       .waiting = other->waiting,
                       .loci = loci,
                       .ranks = ranks,
                       .rank_to_beat = rank_below(min_score)};
}

KERNEL_FUNCTION Shortlist shortlist_start(Team *team, const Batch *batch, const Read *read,
                                          int32_t min_score) {
    const U32View seen = SCRATCH(U32, team, 1 << SEEN_BITS);
    const Shortlist none = {
        .batch = batch, .read = read, .seen = seen, .waiting = SCRATCH(I64, team, 2 * SCORING_GROUP)};
    Shortlist list = shortlist_after(team, &none, batch->mapper.caps.ungapped, min_score);
    list.drops_weak = true;
    return list;
}

/* A one-to-one shuffle of loci, different for each read. */
KERNEL_FUNCTION int64_t shuffled(const Shortlist *list, int64_t locus) {
    const uint64_t mask = ((uint64_t)1 << LOCUS_BITS) - 1;
    uint64_t x = ((uint64_t)locus + list->read->hash) * 0x9e3779b97f4a7c15U & mask;
    x ^= x >> LOCUS_BITS / 2;
    return (int64_t)(x * 0xbf58476d1ce4e5b9U & mask);
}

KERNEL_FUNCTION bool first_sighting(const Shortlist *list, int64_t locus) {
    const int64_t bits = shuffled(list, locus);
    const uint32_t mark = (uint32_t)bits | 0x80000000U;
    return atomic_swap(&AT(list->seen, bits >> (LOCUS_BITS - SEEN_BITS)), mark) != mark;
}

KERNEL_FUNCTION void shortlist_put(Team team, Shortlist *list, int32_t slot, int64_t locus, int64_t rank) {
    const int32_t room = (int32_t)list->loci.length;
    if (team_leads(team)) {
        AT(list->ranks, slot) = rank;
        AT(list->loci, slot) = locus;
    }
    team_sync(team);
    if (list->count < room) return;
    int64_t worst = INT64_MAX;
    FOR_LANES (team, i, 0, room) worst = min64(worst, AT(list->ranks, i) * SLOT_RANGE + i);
    worst = team_min64(team, worst);
    list->rank_to_beat = max64(list->rank_to_beat, worst / SLOT_RANGE);
    list->worst = (int32_t)(worst % SLOT_RANGE);
}

/* A free slot, or the worst one once the list is full. */
KERNEL_FUNCTION int32_t shortlist_slot(Shortlist *list) {
    return list->count < (int32_t)list->loci.length ? list->count++ : list->worst;
}

KERNEL_FUNCTION void shortlist_enter(Team team, Shortlist *list, int64_t locus, int64_t rank) {
    if (rank <= list->rank_to_beat) return;
    bool known = false;
    FOR_LANES (team, i, 0, list->count) known |= AT(list->ranks, i) == rank;
    if (!team_any(team, known)) shortlist_put(team, list, shortlist_slot(list), locus, rank);
}

/* Scores the newest group of waiting loci. */
KERNEL_FUNCTION void shortlist_score_group(Team team, Shortlist *list) {
    const int32_t count = min32(list->waiting_count, SCORING_GROUP);
    list->waiting_count -= count;
    team_sync(team);
    FOR_ROUNDS (team, i, count) {
        int64_t locus = 0, rank = -1;
        int32_t score = 0;
        if (i < count) {
            locus = AT(list->waiting, list->waiting_count + i);
            score = estimate_diagonal(&list->batch->mapper, strand_of(list->batch, list->read, locus & 1),
                                      locus >> 1);
            rank = (int64_t)score << LOCUS_BITS | shuffled(list, locus);
        }
        if (list->drops_weak)
            list->rank_to_beat =
                max64(list->rank_to_beat, rank_below(team_max(team, score) / WEAK_LOCUS_RATIO));
        LaneSet better = team_ballot(team, rank > list->rank_to_beat);
        for (int lane; (lane = take_first_lane(team, &better)) >= 0;)
            shortlist_enter(team, list, team_broadcast(team, locus, lane), team_broadcast(team, rank, lane));
    }
}

/* Each lane offers a locus, or a negative number. */
KERNEL_FUNCTION void shortlist_offer(Team team, Shortlist *list, int64_t locus) {
    const bool fresh = locus >= 0 && first_sighting(list, locus);
    const LaneSet lanes = team_ballot(team, fresh);
    if (fresh) {
        AT(list->waiting, list->waiting_count + count_lanes_before(team, lanes)) = locus;
        const U64View reference = reference_bases(&list->batch->mapper.reference);
        prefetch(&AT(reference, (locus >> 1) / BASES_PER_WORD));
        prefetch(&AT(reference, ((locus >> 1) + list->read->length) / BASES_PER_WORD));
    }
    list->waiting_count += count_lanes(team, lanes);
    if (list->waiting_count >= SCORING_GROUP) shortlist_score_group(team, list);
}

KERNEL_FUNCTION int32_t listed_score(const Shortlist *list, int32_t i) {
    return (int32_t)(AT(list->ranks, i) >> LOCUS_BITS);
}

/* The best estimate_diagonal() that a locus can have which was offered but did not make the list; 0 if the
 * list is not full. */
KERNEL_FUNCTION int32_t best_turned_away(const Shortlist *list, int32_t kept) {
    return kept < (int32_t)list->loci.length ? 0 : (int32_t)(list->rank_to_beat >> LOCUS_BITS);
}

KERNEL_FUNCTION Ungapped listed_ungapped(const Shortlist *list, int32_t i) {
    const int64_t locus = AT(list->loci, i);
    return extend_ungapped(&list->batch->mapper, strand_of(list->batch, list->read, locus & 1), locus >> 1,
                           locus & 1);
}

/* Scores the waiting loci, and returns the slot with the highest rank, or -1 if the list is empty. */
KERNEL_FUNCTION int32_t shortlist_best(Team team, Shortlist *list) {
    int64_t best = -1;
    shortlist_score_group(team, list);
    FOR_LANES (team, i, 0, list->count) best = max64(best, AT(list->ranks, i) * SLOT_RANGE + i);
    best = team_max64(team, best);
    return best < 0 ? -1 : (int32_t)(best % SLOT_RANGE);
}

/* Takes in another list's loci as if they had `score`, which must be no lower than any in this list. */
KERNEL_FUNCTION void shortlist_adopt(Team team, Shortlist *list, Shortlist *other, int32_t score) {
    shortlist_score_group(team, other);
    for (int32_t j = 0; j < other->count; j++) {
        const int64_t locus = AT(other->loci, j), rank = (int64_t)score << LOCUS_BITS | shuffled(list, locus);
        int32_t slot = -1;
        FOR_LANES (team, i, 0, list->count)
            if (AT(list->loci, i) == locus) slot = i;
        slot = team_max(team, slot);
        if (slot >= 0 || rank > list->rank_to_beat)
            shortlist_put(team, list, slot >= 0 ? slot : shortlist_slot(list), locus, rank);
    }
}

/* Writes the ungapped extensions in the order of their loci, and returns their number. */
KERNEL_FUNCTION int32_t shortlist_finish(Team team, Shortlist *list, UngappedView ungapped) {
    shortlist_score_group(team, list);
    int32_t best = 0, kept = 0;
    FOR_LANES (team, i, 0, list->count) best = max32(best, listed_score(list, i));
    const int32_t least = team_max(team, best) / WEAK_LOCUS_RATIO;
    FOR_LANES (team, i, 0, list->count) {
        if (listed_score(list, i) < least) continue;
        const int64_t locus = AT(list->loci, i);
        int32_t earlier = 0;
        for (int32_t j = 0; j < list->count; j++)
            earlier += AT(list->loci, j) < locus && listed_score(list, j) >= least;
        AT(ungapped, earlier) = listed_ungapped(list, i);
        kept++;
    }
    return team_sum(team, kept);
}

#endif
