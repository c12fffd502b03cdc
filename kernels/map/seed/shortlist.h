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
};

typedef struct {
    const Batch *batch;
    const Read *read;
    U32View seen;    /* a hash set of the loci offered; it forgets on a collision, and so only saves work */
    I64View waiting; /* loci not yet scored */
    I64View loci,
        ranks; /* the best first; a rank is a score, and below it a hash of the locus that breaks ties */
    int32_t waiting_count, count;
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

/* How many of the list's ranks are higher. */
KERNEL_FUNCTION int32_t slot_for_rank(const Shortlist *list, int64_t rank) {
    int32_t slot = 0;
    NOT_UNROLLED
    for (int32_t left = list->count; left > 0; left /= 2)
        slot += AT(list->ranks, slot + left - left / 2 - 1) > rank ? left - left / 2 : 0;
    return slot;
}

KERNEL_FUNCTION void shortlist_put(const Shortlist *list, int32_t slot, int64_t locus, int64_t rank) {
    if (slot >= (int32_t)list->loci.length) return;
    AT(list->ranks, slot) = rank;
    AT(list->loci, slot) = locus;
}

/* Counts in so many loci that have been put. */
KERNEL_FUNCTION void shortlist_grow(Team team, Shortlist *list, int32_t added) {
    const int32_t room = (int32_t)list->loci.length;
    team_sync(team);
    list->count = min32(list->count + added, room);
    if (list->count == room) list->rank_to_beat = max64(list->rank_to_beat, AT(list->ranks, room - 1));
}

/* Moves each locus from slot `first` on back, by one slot for each new rank that is higher than its own. */
KERNEL_FUNCTION void shortlist_make_way(Team team, const Shortlist *list, int32_t first, I64View new_ranks) {
    FOR_ROUNDS (team, from_end, list->count - first) {
        const int32_t slot = max32(list->count - 1 - from_end, first);
        const int64_t locus = AT(list->loci, slot), rank = AT(list->ranks, slot);
        int32_t higher = 0;
        NOT_UNROLLED
        for (uint32_t i = 0; i < (uint32_t)new_ranks.length; i++) higher += AT(new_ranks, i) > rank;
        team_sync(team);
        if (from_end < list->count - first) shortlist_put(list, slot + higher, locus, rank);
    }
    team_sync(team);
}

/* Merges each lane's locus into the list, unless it ranks too low or is there. `spare` has a slot for each
 * lane that brings one. */
KERNEL_FUNCTION void shortlist_enter(Team team, Shortlist *list, int64_t locus, int64_t rank, I64View spare) {
    bool is_new = rank > list->rank_to_beat;
    if (!team_any(team, is_new)) return;
    const int32_t slot = slot_for_rank(list, rank);
    is_new = is_new && (slot == list->count || AT(list->ranks, slot) != rank);
    int32_t added = 0, higher = 0;
    for (bool uncounted = is_new;; added++) {
        LaneSet left = team_ballot(team, uncounted);
        const int lane = take_first_lane(team, &left);
        if (lane < 0) break;
        const int64_t counted = team_broadcast(team, rank, lane);
        if (lane == team_lane(team)) AT(spare, added) = rank;
        else is_new &= rank != counted;
        uncounted &= rank != counted;
        higher += counted > rank;
    }
    shortlist_make_way(team, list, team_min(team, is_new ? slot : list->count), VIEW(I64, spare, 0, added));
    if (is_new) shortlist_put(list, slot + higher, locus, rank);
    shortlist_grow(team, list, added);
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
        const int32_t scored = i - team_lane(team);
        shortlist_enter(team, list, locus, rank,
                        VIEW(I64, list->waiting, list->waiting_count + scored, count - scored));
    }
}

/* Each lane offers a locus, or a negative number. Only after the last offer is the list sure to have taken in
 * all. */
KERNEL_FUNCTION void shortlist_offer(Team team, Shortlist *list, int64_t locus, bool is_last) {
    const bool fresh = locus >= 0 && first_sighting(list, locus);
    const LaneSet lanes = team_ballot(team, fresh);
    if (fresh) {
        AT(list->waiting, list->waiting_count + count_lanes_before(team, lanes)) = locus;
        const U64View reference = reference_bases(&list->batch->mapper.reference);
        prefetch(&AT(reference, (locus >> 1) / BASES_PER_WORD));
        prefetch(&AT(reference, ((locus >> 1) + list->read->length) / BASES_PER_WORD));
    }
    list->waiting_count += count_lanes(team, lanes);
    NOT_UNROLLED
    while (list->waiting_count >= (is_last ? 1 : (int32_t)SCORING_GROUP)) shortlist_score_group(team, list);
}

/* Offers the loci that an earlier kernel has kept. */
KERNEL_FUNCTION void shortlist_resume(Team team, Shortlist *list, UngappedView kept) {
    const int32_t count = (int32_t)kept.length;
    FOR_ROUNDS (team, i, count) {
        const Ungapped *own = &AT(kept, min32(i, count - 1));
        shortlist_offer(team, list, locus_of(own->diagonal, own->reverse), is_last_round(team, i, count));
    }
}

KERNEL_FUNCTION int32_t listed_score(const Shortlist *list, int32_t i) {
    return (int32_t)(AT(list->ranks, i) >> LOCUS_BITS);
}

/* The best estimate_diagonal() that a locus can have which a full list has turned away. */
KERNEL_FUNCTION int32_t best_turned_away(const Shortlist *list) {
    return (int32_t)(list->rank_to_beat >> LOCUS_BITS);
}

KERNEL_FUNCTION Ungapped listed_ungapped(const Shortlist *list, int32_t i) {
    const int64_t locus = AT(list->loci, i);
    return extend_ungapped(&list->batch->mapper, strand_of(list->batch, list->read, locus & 1), locus >> 1,
                           locus & 1);
}

/* Puts a locus in with a rank that is no lower than any that it has there. On one lane. Returns whether it is
 * new. */
KERNEL_FUNCTION bool shortlist_promote(const Shortlist *list, int64_t locus, int64_t rank) {
    int32_t slot = 0;
    NOT_UNROLLED
    while (slot < list->count && AT(list->loci, slot) != locus) slot++;
    const bool is_new = slot == list->count;
    NOT_UNROLLED
    for (; slot > 0 && AT(list->ranks, slot - 1) < rank; slot--)
        shortlist_put(list, slot, AT(list->loci, slot - 1), AT(list->ranks, slot - 1));
    shortlist_put(list, slot, locus, rank);
    return is_new;
}

/* Takes in another list's loci as if they had the best score in this one. */
KERNEL_FUNCTION void shortlist_adopt(Team team, Shortlist *list, const Shortlist *other) {
    const int64_t score = listed_score(list, 0);
    NOT_UNROLLED
    for (int32_t i = 0; i < other->count; i++) {
        const int64_t locus = AT(other->loci, i), rank = score << LOCUS_BITS | shuffled(list, locus);
        team_sync(team);
        shortlist_grow(team, list, team_any(team, team_leads(team) && shortlist_promote(list, locus, rank)));
    }
}

/* Writes the ungapped extensions in the order of their loci, and returns their number. */
KERNEL_FUNCTION int32_t shortlist_finish(Team team, const Shortlist *list, UngappedView ungapped) {
    if (list->count == 0) return 0;
    const int32_t kept = slot_for_rank(list, rank_below(listed_score(list, 0) / WEAK_LOCUS_RATIO));
    FOR_LANES (team, i, 0, kept) {
        const int64_t locus = AT(list->loci, i);
        int32_t earlier = 0;
        NOT_UNROLLED
        for (int32_t j = 0; j < kept; j++) earlier += AT(list->loci, j) < locus;
        AT(ungapped, earlier) = listed_ungapped(list, i);
    }
    team_sync(team);
    return kept;
}

#endif
