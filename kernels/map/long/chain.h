/* Chains a long read's anchors, which come in the order of the reference. */
#ifndef KERNELS_MAP_LONG_CHAIN_H
#define KERNELS_MAP_LONG_CHAIN_H

#include "kernels/map/long/long_batch.h"

enum {
    LONGEST_INDEL = 25000, /* within a chain; a longer one splits the read */
    LONGEST_SKIP = 5000,   /* bases of both sequences without an anchor */
    LOOK_BACK = 128,       /* anchors; a tandem repeat has up to MAX_ANCHORS for each window */
    DRIFT = 8,             /* a noisy read may stray from its diagonal by one base in so many */
    SHIFT_COST = 24,       /* the most that opening a gap costs a chain */
    MIN_CHAIN_LEAD = 12,   /* over the score of a seed, which chance gives */
    NO_GAIN = INT32_MIN / 2,
};

/* Whether the window is full, so that the true diagonal may be missing, and five anchors around this one
 * lie close. They are in the order of their diagonals. */
KERNEL_FUNCTION bool lies_in_array(const Batch *batch, uint32_t slot) {
    const AnchorView anchors =
        anchors_of(batch, slot / MAX_ANCHORS, AT(batch->searches, slot / MAX_ANCHORS).anchors);
    const size_t own = slot % MAX_ANCHORS;
    if (anchors.length < MAX_ANCHORS) return false;
    const size_t first = own < 2 ? 0 : (size_t)min64((int64_t)own - 2, (int64_t)anchors.length - 5);
    return AT(anchors, first + 4).diagonal - AT(anchors, first).diagonal <= LONGEST_INDEL;
}

KERNEL_FUNCTION LongAnchor long_anchor_of(const LongBatch *args, LongRead own, uint32_t slot) {
    const Batch *batch = &args->batch;
    const Anchor anchor = AT(batch->anchors, slot);
    const uint32_t window = slot / MAX_ANCHORS;
    const int32_t before = (int32_t)(window - own.first_window) * WINDOW_LENGTH;
    const int32_t offset = anchor.reverse
                               ? AT(batch->reads, own.read).length - before - AT(batch->reads, window).length
                               : before;
    const Spot core = {anchor.diagonal + anchor.core, offset + anchor.core};
    /* A high cost of clipping can stretch an anchor until it scores nothing. */
    const int16_t score = (int16_t)max32(anchor.score / batch->mapper.scoring.match, 1);
    return (LongAnchor){core,
                        offset + anchor.start,
                        offset + anchor.end,
                        contig_at(&batch->mapper.reference, core.in_reference),
                        score,
                        (int16_t)AT(batch->searches, window).unread,
                        anchor.reverse,
                        false,
                        lies_in_array(batch, slot),
                        -1,
                        score,
                        -1,
                        -1,
                        0};
}

KERNEL_FUNCTION bool within_reach(const LongAnchor *last, const LongAnchor *next) {
    return last->reverse == next->reverse && last->contig == next->contig &&
           next->core.in_reference - last->core.in_reference <= LONGEST_INDEL + LONGEST_SKIP;
}

/* How many more bases of the reference than of the read lie between two spots. */
KERNEL_FUNCTION int32_t shift_between(Spot from, Spot to) {
    return (int32_t)(to.in_reference - from.in_reference) - (to.in_read - from.in_read);
}

/* What `next` adds to a chain that ends in `last`. A gap costs far less than in an alignment, so that a
 * chain spans one that its flanks are too short to pay for. */
KERNEL_FUNCTION int32_t chain_gain(const LongAnchor *last, const LongAnchor *next) {
    const int32_t shift = shift_between(last->core, next->core), gap = shift < 0 ? -shift : shift;
    const int32_t skip = next->start - last->end + min32(shift, 0); /* negative if they overlap */
    if (next->core.in_read <= last->core.in_read || next->core.in_reference <= last->core.in_reference ||
        gap > LONGEST_INDEL || skip > LONGEST_SKIP)
        return NO_GAIN;
    const int32_t unexplained = gap - max32(skip, 0) / DRIFT;
    const int32_t opening = unexplained > 0 ? min32(4 + unexplained / 2, SHIFT_COST) : gap > 0;
    return next->score + min32(skip, 0) - gap / DRIFT - opening;
}

KERNEL_FUNCTION bool may_follow_any(LongAnchorView anchors, int32_t i) {
    const LongAnchor next = AT(anchors, i);
    for (int32_t j = i - 1; j >= max32(i - LOOK_BACK, 0) && within_reach(&AT(anchors, j), &next); j--)
        if (chain_gain(&AT(anchors, j), &next) != NO_GAIN) return true;
    return false;
}

/* Ties go to the nearest. */
KERNEL_FUNCTION void link_back(Team team, LongAnchorView anchors, int32_t i) {
    const LongAnchor next = AT(anchors, i);
    int64_t best = 0;
    FOR_LANES (team, back, 1, min32(i, LOOK_BACK) + 1) {
        const LongAnchor *last = &AT(anchors, i - back);
        if (!within_reach(last, &next)) break;
        best = max64(best, (int64_t)max32(last->total + chain_gain(last, &next), 0) << 32 | (i - back));
    }
    best = team_max64(team, best);
    if (team_leads(team) && best >> 32 > next.score) {
        AT(anchors, i).total = (int32_t)(best >> 32);
        AT(anchors, i).previous = (int32_t)(best & INT32_MAX);
    }
    team_sync(team);
}

/* Most anchors are lone repeat copies. The lanes find those side by side, and take the rest together. */
KERNEL_FUNCTION void link_long_anchors(Team team, LongAnchorView anchors) {
    const int32_t count = (int32_t)anchors.length;
    team_sync(team);
    FOR_ROUNDS (team, i, count)
        for (uint32_t lanes = team_ballot(team, i < count && may_follow_any(anchors, i)); lanes;
             lanes &= lanes - 1)
            link_back(team, anchors, i - team_lane(team) + trailing_zeros(lanes));
}

/* Links form trees. Each anchor goes to the branch that reaches the best total, which cuts them into chains.
 */
KERNEL_FUNCTION void choose_heirs(LongAnchorView anchors) {
    for (int32_t i = (int32_t)anchors.length - 1; i >= 0; i--) {
        LongAnchor *own = &AT(anchors, i);
        if (own->total >= own->reach) {
            own->heir = -1;
            own->last = i;
            own->reach = own->total;
        }
        if (own->previous < 0 || own->reach <= AT(anchors, own->previous).reach) continue;
        LongAnchor *previous = &AT(anchors, own->previous);
        previous->heir = i;
        previous->last = own->last;
        previous->reach = own->reach;
    }
}

/* Its score is 0 if no chain starts at this anchor. */
KERNEL_FUNCTION LongChain chain_from(LongAnchorView anchors, int32_t i, int32_t read_length) {
    const LongAnchor *first = &AT(anchors, i), *last = &AT(anchors, first->last);
    const bool starts = first->previous < 0 || AT(anchors, first->previous).heir != i;
    return (LongChain){i, starts ? first->reach - first->total + first->score : 0,
                       first->reverse ? read_length - last->end : first->start,
                       first->reverse ? read_length - first->start : last->end, -1};
}

/* Lists the chains that are better than chance, and returns their number. */
KERNEL_FUNCTION int32_t find_chains(Team team, const Index *index, LongAnchorView anchors,
                                    int32_t read_length, LongChainView chains) {
    const int32_t count = (int32_t)anchors.length;
    int32_t listed = 0;
    link_long_anchors(team, anchors);
    if (team_leads(team)) choose_heirs(anchors);
    team_sync(team);
    FOR_ROUNDS (team, i, count) {
        const LongChain chain = chain_from(anchors, min32(i, count - 1), read_length);
        const bool good = i < count && chain.score >= index->seed_length + MIN_CHAIN_LEAD;
        const uint32_t lanes = team_ballot(team, good);
        if (good) AT(chains, listed + team_rank_in(team, lanes)) = chain;
        listed += count_ones(lanes);
    }
    team_sync(team);
    return listed;
}

#endif
