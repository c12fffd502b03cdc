/* Chains a long read's nodes, which come in the order of the reference. Scores here count in matches.
 *
 * In a repeat of many copies, each subsequence lists only some of the copies that fit it equally, so the true
 * chain lacks nodes by chance. Only what a node scores above the copies that were left out says anything.
 * Chains are linked mostly by that rare part of their score, and ranked by it alone. */
#ifndef KERNELS_MAP_LONG_CHAIN_H
#define KERNELS_MAP_LONG_CHAIN_H

#include "kernels/map/long/long_batch.h"
#include "kernels/map/overlap.h"
#include "kernels/map/splice_sites.h"

enum {
    LONGEST_INDEL = 25000, /* within a chain, a little over minimap2's 20,000; a longer one splits the read */
    LONGEST_SKIP = 5000,   /* bases of both sequences without a node; minimap2's -g */
    LOOK_BACK = 128,       /* nodes; a tandem repeat has up to SUBSEQUENCE_UNGAPPED for each subsequence */
    DRIFT = 8,             /* a noisy read may stray from its diagonal by one base in so many */
    /* Opening a gap costs GAP_OPENING, and half a match for each base that drift does not explain, up to
     * MOST_GAP_OPENING. The first keeps a chance match on another diagonal out of a chain. The second is
     * about the score of two seeds, so a flank as short as that can still carry a chain across a structural
     * variant. */
    GAP_OPENING = 4,
    MOST_GAP_OPENING = 24,
    MIN_CHAIN_LEAD = 12, /* over the score of a seed, which chance gives */
    WEAK_NODE = 50,      /* a score below this may be chance, or a piece of a repeat */
    /* The common part of a score counts a 16th in linking. That carries a chain through a repeat, but pays
     * for no jump to another repeat unit and back. */
    COMMON_SCORE_RATIO = 16,
    LEAST_JUMP = 8, /* in diagonal between two nodes; a smaller shift is noise */
    /* Of a tandem repeat within an exon. A copy that is further away is another gene's, or another exon. */
    LONGEST_EXONIC_UNIT = 500,
    /* Outweighs one error that favours another gene's exon. More would hinder skipping in an array of similar
       exons. */
    CHANGE_OF_GENE = 8,
    NO_CONTIG = -1, /* of a node in a circular contig's overlap, where no chain is kept */
    NO_GAIN = INT32_MIN / 2,
};

/* Whether another extension of the subsequence aligns most of the same bases to another unit of a tandem
 * repeat. */
KERNEL_FUNCTION bool is_other_unit(const Ungapped *own, const Ungapped *other) {
    const ReadRegion a = {own->start, own->end}, b = {other->start, other->end};
    return other->reverse == own->reverse && abs64(other->diagonal - own->diagonal) >= LEAST_JUMP &&
           2 * signed_overlap(a, b) >= region_length(a);
}

/* The list is in the order of diagonals, so those within reach lie on both sides of the slot. */
KERNEL_FUNCTION Trust trust_in(const Batch *subsequences, uint32_t slot) {
    const Scoring *s = &subsequences->mapper.scoring;
    const UngappedView found = found_ungapped(subsequences, slot / SUBSEQUENCE_UNGAPPED);
    const int32_t number = (int32_t)(slot % SUBSEQUENCE_UNGAPPED);
    const Ungapped own = AT(found, number);
    const int32_t reach = subsequences->mapper.max_intron > 0 ? LONGEST_EXONIC_UNIT : LONGEST_INDEL;
    int32_t best_other = 0;
    for (int32_t step = -1; step <= 1; step += 2)
        for (int32_t i = number + step;
             i >= 0 && i < (int32_t)found.length && abs64(AT(found, i).diagonal - own.diagonal) <= reach;
             i += step)
            if (is_other_unit(&own, &AT(found, i))) best_other = max32(best_other, AT(found, i).score);
    return 2 * best_other < own.score                         ? TRUST_UNIQUE
           : own.score - best_other >= s->match + s->mismatch ? TRUST_BEST
                                                              : TRUST_NONE;
}

/* Linking scores count in 16ths of a match. */
KERNEL_FUNCTION int32_t linking_score(const ChainNode *node) {
    return COMMON_SCORE_RATIO * (node->score - node->common) + node->common;
}

/* The node, not yet linked, for a slot of the subsequences' ungapped extensions. */
KERNEL_FUNCTION ChainNode node_of(const LongBatch *args, LongRead own, uint32_t slot) {
    const Batch *subsequences = &args->subsequences;
    const Mapper *mapper = &subsequences->mapper;
    const Ungapped ungapped = AT(subsequences->ungapped, slot);
    const uint32_t subsequence = slot / SUBSEQUENCE_UNGAPPED;
    const int32_t before = (int32_t)(subsequence - own.first_subsequence) * SUBSEQUENCE_LENGTH;
    const int32_t offset = ungapped.reverse ? AT(args->batch.reads, own.read).length - before -
                                                  AT(subsequences->reads, subsequence).length
                                            : before;
    const Point pivot = {ungapped.diagonal + ungapped.pivot, offset + ungapped.pivot};
    const bool like_poly_a = is_poly_a_tail(
        mapper, (Interval){ungapped.diagonal + ungapped.start, ungapped.diagonal + ungapped.end});
    /* High clip penalties can lengthen an extension until it scores nothing. */
    const int16_t score = (int16_t)(like_poly_a ? 1 : max32(ungapped.score / mapper->scoring.match, 1));
    const ReadState state = AT(subsequences->states, subsequence);
    const int32_t unlisted =
        AT(subsequences->reads, subsequence).length - state.unseen_loss / mapper->scoring.match;
    const int16_t common = (int16_t)min32(unlisted, score);
    const int32_t contig = contig_at(&mapper->reference, pivot.in_reference);
    const bool in_overlap = pivot.in_reference >= AT(mapper->reference.contigs, contig).end;
    ChainNode node = {.pivot = pivot,
                      .start = offset + ungapped.start,
                      .end = offset + ungapped.end,
                      .contig = in_overlap ? (int32_t)NO_CONTIG : contig,
                      .score = score,
                      .common = common,
                      .repetitive_fraction = (int16_t)state.repetitive_fraction,
                      .reverse = ungapped.reverse,
                      .like_poly_a = like_poly_a,
                      .trust = (uint8_t)trust_in(subsequences, slot),
                      .previous = -1,
                      .next = -1,
                      .last = -1};
    node.total = linking_score(&node);
    node.total_common = common;
    return node;
}

KERNEL_FUNCTION bool within_reach(const ChainNode *last, const ChainNode *next, int32_t max_intron) {
    return (last->reverse == next->reverse) & (last->contig == next->contig) &
           (next->pivot.in_reference - last->pivot.in_reference <=
            max32(LONGEST_INDEL, max_intron) + LONGEST_SKIP);
}

/* What `next` adds to a chain that ends in `last`. A gap costs far less than in an alignment, so that a
 * chain spans one that its flanks are too short to pay for. An intron costs half of the match that chance
 * gives at its distance. */
KERNEL_FUNCTION int32_t chain_gain(const ChainNode *last, const ChainNode *next, int32_t max_intron) {
    const int32_t shift = shift_between(last->pivot, next->pivot), gap = gap_length(shift);
    const int32_t skip = next->start - last->end + min32(shift, 0); /* negative if they overlap */
    const bool is_intron = max_intron > 0 && shift >= LEAST_INTRON;
    if (is_intron && (last->like_poly_a || next->like_poly_a)) return NO_GAIN;
    if (next->pivot.in_read <= last->pivot.in_read || next->pivot.in_reference <= last->pivot.in_reference ||
        gap > (is_intron ? max_intron : (int32_t)LONGEST_INDEL) || skip > LONGEST_SKIP)
        return NO_GAIN;
    if (is_intron)
        return linking_score(next) + COMMON_SCORE_RATIO * (min32(skip, 0) - chance_match(shift) / 2);
    /* A chain that crossed a longer gap by way of weak nodes would pass over its flanks' true ones. */
    if (max_intron == 0 && abs64((int64_t)last->weak_shift + shift) > LONGEST_INDEL) return NO_GAIN;
    const int32_t unexplained = gap - max32(skip, 0) / DRIFT;
    const int32_t opening =
        unexplained > 0 ? min32(GAP_OPENING + unexplained / 2, MOST_GAP_OPENING) : gap > 0;
    return linking_score(next) + COMMON_SCORE_RATIO * (min32(skip, 0) - gap / DRIFT - opening);
}

/* Whether two nodes share half of the shorter one's bases, and lie too far apart for units of a repeat within
 * one exon. is_other_unit() judges the nearer copies. */
KERNEL_FUNCTION bool is_copy_of_exon(const ChainNode *own, const ChainNode *other) {
    const ReadRegion a = {own->start, own->end}, b = {other->start, other->end};
    return 2 * signed_overlap(a, b) >= min32(region_length(a), region_length(b)) &&
           abs64(shift_between(other->pivot, own->pivot)) > LONGEST_EXONIC_UNIT;
}

/* How many nodes away the nearest copy of a node's exon is, in the direction of `step`, or 0. */
KERNEL_FUNCTION uint8_t nodes_to_copy(ChainNodeView nodes, int32_t i, int32_t step, int32_t max_intron) {
    for (int32_t away = 1, j = i + step; away < LOOK_BACK && j >= 0 && j < (int32_t)nodes.length;
         away++, j += step) {
        if (!within_reach(&AT(nodes, min32(i, j)), &AT(nodes, max32(i, j)), max_intron)) break;
        if (is_copy_of_exon(&AT(nodes, i), &AT(nodes, j))) return (uint8_t)away;
    }
    return 0;
}

KERNEL_FUNCTION void find_copies_of_exons(Team team, ChainNodeView nodes, int32_t max_intron) {
    team_sync(team);
    FOR_LANES (team, i, 0, (int32_t)nodes.length) {
        AT(nodes, i).copy_before = nodes_to_copy(nodes, i, -1, max_intron);
        AT(nodes, i).copy_after = nodes_to_copy(nodes, i, 1, max_intron);
    }
}

KERNEL_FUNCTION bool is_nearer(uint8_t copy, int32_t nodes_apart) { return copy > 0 && copy < nodes_apart; }

/* An intron from one gene of a tandem family into another passes over copies of the exons on both its sides.
 * One that skips one of two similar exons passes over a copy of only one. */
KERNEL_FUNCTION bool changes_gene(const ChainNode *last, const ChainNode *next, int32_t nodes_apart) {
    return is_nearer(last->copy_after, nodes_apart) && is_nearer(next->copy_before, nodes_apart);
}

KERNEL_FUNCTION bool may_follow_any(ChainNodeView nodes, int32_t i, int32_t max_intron) {
    const ChainNode next = AT(nodes, i);
    for (int32_t j = i - 1; j >= max32(i - LOOK_BACK, 0) && within_reach(&AT(nodes, j), &next, max_intron);
         j--)
        if (chain_gain(&AT(nodes, j), &next, max_intron) != NO_GAIN) return true;
    return false;
}

/* Links a node to its best predecessor. Ties go to the nearest. */
KERNEL_FUNCTION void link_back(Team team, ChainNodeView nodes, int32_t i, int32_t max_intron) {
    const ChainNode next = AT(nodes, i);
    int64_t best = 0;
    FOR_LANES (team, back, 1, min32(i, LOOK_BACK) + 1) {
        const ChainNode last = AT(nodes, i - back);
        if (!within_reach(&last, &next, max_intron)) break;
        const int32_t gain = chain_gain(&last, &next, max_intron) -
                             (changes_gene(&last, &next, back) ? COMMON_SCORE_RATIO * CHANGE_OF_GENE : 0);
        best = max64(best, (int64_t)max32(last.total + gain, 0) << 32 | (i - back));
    }
    best = team_max64(team, best);
    if (team_leads(team) && best >> 32 > next.total) {
        const ChainNode *last = &AT(nodes, best & INT32_MAX);
        AT(nodes, i).total = (int32_t)(best >> 32);
        AT(nodes, i).previous = (int32_t)(best & INT32_MAX);
        AT(nodes, i).total_common += last->total_common;
        if (max_intron == 0 && next.score < WEAK_NODE)
            AT(nodes, i).weak_shift = last->weak_shift + shift_between(last->pivot, next.pivot);
    }
    team_sync(team);
}

/* Most nodes are isolated repeat copies with no predecessor. So each lane first tests a node of its own, and
 * the whole team then links the few that pass. */
KERNEL_FUNCTION void link_nodes(Team team, ChainNodeView nodes, int32_t max_intron) {
    const int32_t count = (int32_t)nodes.length;
    team_sync(team);
    FOR_ROUNDS (team, i, count) {
        LaneSet linkable = team_ballot(team, i < count && may_follow_any(nodes, i, max_intron));
        for (int lane; (lane = take_first_lane(team, &linkable)) >= 0;)
            link_back(team, nodes, i - team_lane(team) + lane, max_intron);
    }
}

/* Gives a node's predecessor to its branch, if that has the best total so far. */
KERNEL_FUNCTION void offer_branch(ChainNodeView nodes, int32_t i, int32_t previous) {
    const ChainNode *own = &AT(nodes, i);
    ChainNode *before = &AT(nodes, previous);
    const int32_t last = own->last, best_total = own->best_total;
    if (best_total <= before->best_total) return;
    before->next = i;
    before->last = last;
    before->best_total = best_total;
}

/* The links form trees. Giving each node to the branch with the best total cuts them into chains. The lanes
 * find the nodes that have a link, and one takes those in turn, from the last. */
KERNEL_FUNCTION void choose_branches(Team team, ChainNodeView nodes) {
    const int32_t count = (int32_t)nodes.length;
    FOR_LANES (team, i, 0, count) {
        AT(nodes, i).last = i;
        AT(nodes, i).best_total = AT(nodes, i).total;
    }
    FOR_ROUNDS (team, from_end, count) {
        const int32_t i = count - 1 - from_end, previous = i >= 0 ? AT(nodes, i).previous : -1;
        LaneSet linked = team_ballot(team, previous >= 0);
        for (int lane; (lane = take_first_lane(team, &linked)) >= 0;) {
            const int32_t offered_to = (int32_t)team_broadcast(team, previous, lane);
            if (team_leads(team)) offer_branch(nodes, i - lane, offered_to);
        }
    }
}

/* The chain that starts at a node. Its score is 0 if none starts there. */
KERNEL_FUNCTION LongChain chain_from(ChainNodeView nodes, int32_t i, int32_t read_length) {
    const ChainNode *first = &AT(nodes, i), *last = &AT(nodes, first->last);
    const bool starts =
        first->contig != NO_CONTIG && (first->previous < 0 || AT(nodes, first->previous).next != i);
    const int32_t linking = first->best_total - first->total + linking_score(first),
                  common = last->total_common - first->total_common + first->common,
                  rare = (linking - common) / COMMON_SCORE_RATIO;
    return (LongChain){.first = i,
                       .score = starts ? rare + common : 0,
                       .rare_score = max32(rare, 0),
                       .start = first->reverse ? read_length - last->end : first->start,
                       .end = first->reverse ? read_length - first->start : last->end,
                       .parent = -1};
}

/* Lists the chains that are better than chance, and returns their number. */
KERNEL_FUNCTION int32_t find_chains(Team team, const Mapper *mapper, ChainNodeView nodes, int32_t read_length,
                                    LongChainView chains) {
    const int32_t count = (int32_t)nodes.length;
    int32_t listed = 0;
    if (mapper->max_intron > 0) find_copies_of_exons(team, nodes, mapper->max_intron);
    link_nodes(team, nodes, mapper->max_intron);
    choose_branches(team, nodes);
    team_sync(team);
    FOR_ROUNDS (team, i, count) {
        const LongChain chain = chain_from(nodes, min32(i, count - 1), read_length);
        const bool good = i < count && chain.score >= mapper->index.seed_length + MIN_CHAIN_LEAD;
        const LaneSet lanes = team_ballot(team, good);
        if (good) AT(chains, listed + count_lanes_before(team, lanes)) = chain;
        listed += count_lanes(team, lanes);
    }
    team_sync(team);
    return listed;
}

#endif
