/* Chains a long read's nodes, which come in the order of the reference. Scores here count in matches. */
#ifndef KERNELS_MAP_LONG_CHAIN_H
#define KERNELS_MAP_LONG_CHAIN_H

#include "kernels/map/long/long_batch.h"

enum {
    LONGEST_INDEL = 25000, /* within a chain, a little over minimap2's 20,000; a longer one splits the read */
    LONGEST_SKIP = 5000,   /* bases of both sequences without a node; minimap2's -g */
    LOOK_BACK = 128,       /* nodes; a tandem repeat has up to MAX_UNGAPPED for each subsequence */
    DRIFT = 8,             /* a noisy read may stray from its diagonal by one base in so many */
    /* Opening a gap costs GAP_OPENING, and half a match for each base that drift does not explain, up to
     * MOST_GAP_OPENING. The first keeps a chance match on another diagonal out of a chain. The second is
     * about the score of two seeds, so a flank as short as that can still carry a chain across a structural
     * variant. */
    GAP_OPENING = 4,
    MOST_GAP_OPENING = 24,
    MIN_CHAIN_LEAD = 12, /* over the score of a seed, which chance gives */
    TANDEM_COPIES = 5,   /* extensions within one indel's reach; dispersed repeats seldom lie so close */
    NO_GAIN = INT32_MIN / 2,
};

/* Whether the subsequence's list is full, so that the true diagonal may be missing, and the extensions around
 * this one lie close together. The list is in the order of diagonals. */
KERNEL_FUNCTION bool lies_in_tandem_repeat(const Batch *subsequences, uint32_t slot) {
    const UngappedView found = found_ungapped(subsequences, slot / MAX_UNGAPPED);
    if (found.length < MAX_UNGAPPED) return false;
    const int32_t first =
        min32(max32((int32_t)(slot % MAX_UNGAPPED) - TANDEM_COPIES / 2, 0), MAX_UNGAPPED - TANDEM_COPIES);
    return AT(found, first + TANDEM_COPIES - 1).diagonal - AT(found, first).diagonal <= LONGEST_INDEL;
}

/* The node, not yet linked, for a slot of the subsequences' ungapped extensions. */
KERNEL_FUNCTION ChainNode node_of(const LongBatch *args, LongRead own, uint32_t slot) {
    const Batch *subsequences = &args->subsequences;
    const Mapper *mapper = &subsequences->mapper;
    const Ungapped ungapped = AT(subsequences->ungapped, slot);
    const uint32_t subsequence = slot / MAX_UNGAPPED;
    const int32_t before = (int32_t)(subsequence - own.first_subsequence) * SUBSEQUENCE_LENGTH;
    const int32_t offset = ungapped.reverse ? AT(args->batch.reads, own.read).length - before -
                                                  AT(subsequences->reads, subsequence).length
                                            : before;
    const Point pivot = {ungapped.diagonal + ungapped.pivot, offset + ungapped.pivot};
    /* High clip penalties can lengthen an extension until it scores nothing. */
    const int16_t score = (int16_t)max32(ungapped.score / mapper->scoring.match, 1);
    return (ChainNode){.pivot = pivot,
                       .start = offset + ungapped.start,
                       .end = offset + ungapped.end,
                       .contig = contig_at(&mapper->reference, pivot.in_reference),
                       .score = score,
                       .repetitive_fraction =
                           (int16_t)AT(subsequences->states, subsequence).repetitive_fraction,
                       .reverse = ungapped.reverse,
                       .in_tandem_repeat = lies_in_tandem_repeat(subsequences, slot),
                       .previous = -1,
                       .total = score,
                       .next = -1,
                       .last = -1};
}

KERNEL_FUNCTION bool within_reach(const ChainNode *last, const ChainNode *next) {
    return last->reverse == next->reverse && last->contig == next->contig &&
           next->pivot.in_reference - last->pivot.in_reference <= LONGEST_INDEL + LONGEST_SKIP;
}

/* What `next` adds to a chain that ends in `last`. A gap costs far less than in an alignment, so that a
 * chain spans one that its flanks are too short to pay for. */
KERNEL_FUNCTION int32_t chain_gain(const ChainNode *last, const ChainNode *next) {
    const int32_t shift = shift_between(last->pivot, next->pivot), gap = shift < 0 ? -shift : shift;
    const int32_t skip = next->start - last->end + min32(shift, 0); /* negative if they overlap */
    if (next->pivot.in_read <= last->pivot.in_read || next->pivot.in_reference <= last->pivot.in_reference ||
        gap > LONGEST_INDEL || skip > LONGEST_SKIP)
        return NO_GAIN;
    const int32_t unexplained = gap - max32(skip, 0) / DRIFT;
    const int32_t opening =
        unexplained > 0 ? min32(GAP_OPENING + unexplained / 2, MOST_GAP_OPENING) : gap > 0;
    return next->score + min32(skip, 0) - gap / DRIFT - opening;
}

KERNEL_FUNCTION bool may_follow_any(ChainNodeView nodes, int32_t i) {
    const ChainNode next = AT(nodes, i);
    for (int32_t j = i - 1; j >= max32(i - LOOK_BACK, 0) && within_reach(&AT(nodes, j), &next); j--)
        if (chain_gain(&AT(nodes, j), &next) != NO_GAIN) return true;
    return false;
}

/* Links a node to its best predecessor. Ties go to the nearest. */
KERNEL_FUNCTION void link_back(Team team, ChainNodeView nodes, int32_t i) {
    const ChainNode next = AT(nodes, i);
    int64_t best = 0;
    FOR_LANES (team, back, 1, min32(i, LOOK_BACK) + 1) {
        const ChainNode *last = &AT(nodes, i - back);
        if (!within_reach(last, &next)) break;
        best = max64(best, (int64_t)max32(last->total + chain_gain(last, &next), 0) << 32 | (i - back));
    }
    best = team_max64(team, best);
    if (team_leads(team) && best >> 32 > next.score) {
        AT(nodes, i).total = (int32_t)(best >> 32);
        AT(nodes, i).previous = (int32_t)(best & INT32_MAX);
    }
    team_sync(team);
}

/* Most nodes are isolated repeat copies with no predecessor. So each lane first tests a node of its own, and
 * the whole team then links the few that pass. */
KERNEL_FUNCTION void link_nodes(Team team, ChainNodeView nodes) {
    const int32_t count = (int32_t)nodes.length;
    team_sync(team);
    FOR_ROUNDS (team, i, count) {
        LaneSet linkable = team_ballot(team, i < count && may_follow_any(nodes, i));
        for (int lane; (lane = take_first_lane(team, &linkable)) >= 0;)
            link_back(team, nodes, i - team_lane(team) + lane);
    }
}

/* The links form trees. Giving each node to the branch with the best total cuts them into chains. On one
 * lane. */
KERNEL_FUNCTION void choose_branches(ChainNodeView nodes) {
    for (int32_t i = (int32_t)nodes.length - 1; i >= 0; i--) {
        ChainNode *own = &AT(nodes, i);
        if (own->total >= own->best_total) {
            own->next = -1;
            own->last = i;
            own->best_total = own->total;
        }
        if (own->previous < 0 || own->best_total <= AT(nodes, own->previous).best_total) continue;
        ChainNode *previous = &AT(nodes, own->previous);
        previous->next = i;
        previous->last = own->last;
        previous->best_total = own->best_total;
    }
}

/* The chain that starts at a node. Its score is 0 if none starts there. */
KERNEL_FUNCTION LongChain chain_from(ChainNodeView nodes, int32_t i, int32_t read_length) {
    const ChainNode *first = &AT(nodes, i), *last = &AT(nodes, first->last);
    const bool starts = first->previous < 0 || AT(nodes, first->previous).next != i;
    return (LongChain){.first = i,
                       .score = starts ? first->best_total - first->total + first->score : 0,
                       .start = first->reverse ? read_length - last->end : first->start,
                       .end = first->reverse ? read_length - first->start : last->end,
                       .parent = -1};
}

/* Lists the chains that are better than chance, and returns their number. */
KERNEL_FUNCTION int32_t find_chains(Team team, const Index *index, ChainNodeView nodes, int32_t read_length,
                                    LongChainView chains) {
    const int32_t count = (int32_t)nodes.length;
    int32_t listed = 0;
    link_nodes(team, nodes);
    if (team_leads(team)) choose_branches(nodes);
    team_sync(team);
    FOR_ROUNDS (team, i, count) {
        const LongChain chain = chain_from(nodes, min32(i, count - 1), read_length);
        const bool good = i < count && chain.score >= index->seed_length + MIN_CHAIN_LEAD;
        const LaneSet lanes = team_ballot(team, good);
        if (good) AT(chains, listed + count_lanes_before(team, lanes)) = chain;
        listed += count_lanes(team, lanes);
    }
    team_sync(team);
    return listed;
}

#endif
