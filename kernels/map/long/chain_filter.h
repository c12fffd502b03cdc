/* Keeps the chains that are worth aligning: the best for each part of the read, and the suboptimal ones that
 * come near it. */
#ifndef KERNELS_MAP_LONG_CHAIN_FILTER_H
#define KERNELS_MAP_LONG_CHAIN_FILTER_H

#include "kernels/map/long/chain.h"
#include "kernels/map/overlap.h"

enum {
    /* A suboptimal chain may trail the best by a quarter of that one's score, and by this much more, which
       noise alone can take. */
    CHAIN_NOISE = 40,
    /* A chain that leads every dropped one by so much may have MAX_MAPQ. A subsequence's ungapped score moves
     * by tens with the position of one indel, so a smaller lead proves little. */
    SURE_CHAIN_LEAD = 40,
    /* Chains that trail by less are aligned even beyond the cap on suboptimal chains, up to so many, since
       any may be the best. That is not worth while for a chain of less than a subsequence. */
    MOST_NEAR_TIES = 16,
    NEAR_TIES_OF_READ = 2 * MOST_NEAR_TIES, /* bounds the work on a read of many repeats */
    /* Suboptimal chains may together span a read so many times, beyond one for each that the cap allows. */
    SUBOPTIMAL_DEPTH = MOST_NEAR_TIES,
    /* A chain that lies in a hole of a better one stands by itself if the hole has so many bases and the
     * chain this score. Less is as likely a noisy copy of a repeat. */
    LEAST_HOLE = 250,
    LEAST_SCORE_IN_HOLE = 80,
    LEAST_PIECE_RATIO = 8, /* a piece under an eighth of its parent seldom gains enough to pay for a break */
};

/* One read's chains. */
typedef struct {
    const Batch *batch;
    Read read;
    ChainNodeView nodes;
    LongChainView chains;
    U32View members; /* the nodes of the kept chains, one chain after another */
    KeptChainView kept;
} ChainFilter;

KERNEL_FUNCTION bool chain_is_alt(const ChainFilter *f, const LongChain *chain) {
    return is_alt(&f->batch->mapper, AT(f->nodes, chain->first).contig);
}

/* The best chain that is neither kept nor dropped yet, or -1. */
KERNEL_FUNCTION int32_t best_chain_left(Team team, const ChainFilter *f) {
    int64_t best = 0;
    int32_t found = -1;
    FOR_LANES (team, i, 0, (int32_t)f->chains.length) {
        const LongChain *chain = &AT(f->chains, i);
        if (chain->score == 0) continue;
        const int64_t key =
            ranking_key(chain->rare_score + 1, &f->read, AT(f->nodes, chain->first).pivot.in_reference, 0);
        if (key >= best) best = key, found = i;
    }
    return team_max(team, team_max64(team, best) == best ? found : -1);
}

KERNEL_FUNCTION int32_t read_skip(const ChainNode *before, const ChainNode *after) {
    return after->start - before->end;
}

/* A hole is where a chain skips many bases of both the read and the reference. An insertion is none. */
KERNEL_FUNCTION bool has_hole_between(const ChainNode *before, const ChainNode *after) {
    return read_skip(before, after) + min32(shift_between(before->pivot, after->pivot), 0) >= LEAST_HOLE;
}

/* On one lane. */
KERNEL_FUNCTION KeptChain list_members(const ChainFilter *f, LongChain chain, int32_t first_member) {
    KeptChain kept = {.chain = chain, .first_member = first_member, .repetitive_fraction = FRACTION_ONE};
    for (int32_t i = chain.first, explained = 0; i >= 0; i = AT(f->nodes, i).next) {
        ChainNode *node = &AT(f->nodes, i);
        AT(f->members, first_member + kept.members++) = (uint32_t)i;
        kept.repetitive_fraction = min32(kept.repetitive_fraction, node->repetitive_fraction);
        node->explained_before = explained;
        if (node->next < 0) break;
        const ChainNode *next = &AT(f->nodes, node->next);
        explained +=
            (has_hole_between(node, next) && node->common == 0 ? node->end : next->start) - node->start;
    }
    return kept;
}

/* How many of a kept chain's nodes have their pivot before a base of the chain's strand. */
KERNEL_FUNCTION int32_t members_before(const ChainFilter *f, const KeptChain *kept, int32_t position) {
    int32_t low = 0, high = kept->members;
    while (low < high) {
        const int32_t half = low + (high - low) / 2;
        if (AT(f->nodes, AT(f->members, kept->first_member + half)).pivot.in_read < position) low = half + 1;
        else high = half;
    }
    return low;
}

KERNEL_FUNCTION ChainNode *member_at(const ChainFilter *f, const KeptChain *kept, int32_t i) {
    return &AT(f->nodes, AT(f->members, kept->first_member + i));
}

/* The bases that a kept chain explains before one of its strand: all that it spans, but for its holes. */
KERNEL_FUNCTION int32_t explained_before(const ChainFilter *f, const KeptChain *kept, int32_t position) {
    const int32_t i = min32(members_before(f, kept, position), kept->members - 1);
    const ChainNode *after = member_at(f, kept, i);
    if (position >= after->start || i == 0)
        return after->explained_before + max32(min32(position, after->end) - after->start, 0);
    const ChainNode *before = member_at(f, kept, i - 1);
    return min32(before->explained_before + position - before->start, after->explained_before);
}

/* A node of another chain, on the strand of `outer`. */
typedef struct {
    const ChainNode *node;
    bool turned; /* it is on the other strand */
    ReadRegion bases;
    int32_t pivot;
} InnerNode;

KERNEL_FUNCTION InnerNode inner_node(const ChainFilter *f, const KeptChain *outer, int32_t i) {
    const ChainNode *node = &AT(f->nodes, i);
    const bool turned = node->reverse != AT(f->nodes, outer->chain.first).reverse;
    return (InnerNode){node, turned, on_forward_strand(node->start, node->end, turned, f->read.length),
                       turned ? f->read.length - node->pivot.in_read : node->pivot.in_read};
}

/* If the inner node lies between two nodes of `outer` in the read, returns the number of the second; else 0.
 */
KERNEL_FUNCTION int32_t skip_around(const ChainFilter *f, const KeptChain *outer, const InnerNode *inner) {
    const int32_t i = members_before(f, outer, inner->pivot);
    return i > 0 && i < outer->members && member_at(f, outer, i - 1)->end <= inner->pivot &&
                   member_at(f, outer, i)->start >= inner->pivot
               ? i
               : 0;
}

/* An inversion lies between the same two nodes in the reference too, on the other strand. */
KERNEL_FUNCTION bool is_inversion_before(const ChainFilter *f, const KeptChain *outer, int32_t member,
                                         const InnerNode *inner) {
    const int64_t position = inner->node->pivot.in_reference;
    return inner->turned && position > member_at(f, outer, member - 1)->pivot.in_reference &&
           position < member_at(f, outer, member)->pivot.in_reference;
}

/* Marks where a chain that stands by itself explains a hole of `outer`, or an inversion, so that `outer` is
 * split there and not forced through. */
KERNEL_FUNCTION void mark_claimed_skips(const ChainFilter *f, const KeptChain *outer,
                                        const LongChain *inner) {
    for (int32_t i = inner->first; i >= 0; i = AT(f->nodes, i).next) {
        const InnerNode own = inner_node(f, outer, i);
        const int32_t member = skip_around(f, outer, &own);
        if (member > 0 && (is_inversion_before(f, outer, member, &own) ||
                           has_hole_between(member_at(f, outer, member - 1), member_at(f, outer, member))))
            member_at(f, outer, member)->follows_other_chain = true;
    }
}

/* Whether `outer` explains at least half of the bases that `inner` has nodes for, and `inner` is no inversion
 * within it. So the flanks of a new insertion stand beside the inserted element's chain, which explains only
 * what lies between them. */
KERNEL_FUNCTION bool is_suboptimal_to(const ChainFilter *f, const KeptChain *outer, const LongChain *inner) {
    const ReadRegion spanned = {inner->start, inner->end};
    const int32_t overlap = shared_bases(spanned, (ReadRegion){outer->chain.start, outer->chain.end});
    if (overlap == 0) return false;
    bool inversion = false;
    int32_t bases = 0, shared = 0;
    for (int32_t i = inner->first; i >= 0; i = AT(f->nodes, i).next) {
        const InnerNode own = inner_node(f, outer, i);
        const int32_t member = own.turned ? skip_around(f, outer, &own) : 0;
        bases += region_length(own.bases);
        shared += explained_before(f, outer, own.bases.end) - explained_before(f, outer, own.bases.start);
        inversion |= member > 0 && is_inversion_before(f, outer, member, &own);
    }
    return !inversion && (2 * shared >= bases ||
                          (inner->score < LEAST_SCORE_IN_HOLE && 2 * overlap >= region_length(spanned)));
}

/* Makes a kept chain the parent of those that explain the same bases. A chain on an ALT contig is never the
 * parent of one on the primary assembly. */
KERNEL_FUNCTION void claim_suboptimal_chains(Team team, const ChainFilter *f, int32_t parent) {
    const KeptChain kept = AT(f->kept, parent);
    FOR_LANES (team, i, 0, (int32_t)f->chains.length) {
        LongChain *chain = &AT(f->chains, i);
        if (chain->score > 0 && chain->parent < 0 &&
            (chain_is_alt(f, chain) || !chain_is_alt(f, &kept.chain)) && is_suboptimal_to(f, &kept, chain))
            chain->parent = parent;
    }
}

/* Two chains that both stand by themselves may each lie in holes of the other. */
KERNEL_FUNCTION void mark_claims_with(Team team, const ChainFilter *f, int32_t newest) {
    const KeptChain *own = &AT(f->kept, newest);
    FOR_LANES (team, i, 0, newest) {
        const KeptChain *other = &AT(f->kept, i);
        if (other->chain.parent >= 0 || other->chain.end <= own->chain.start ||
            other->chain.start >= own->chain.end)
            continue;
        mark_claimed_skips(f, other, &own->chain);
        mark_claimed_skips(f, own, &other->chain);
    }
}

/* A chain for only a part of its parent's bases may be one piece of a broken alignment that is better in all.
 */
KERNEL_FUNCTION bool may_be_better_piece(const LongChain *chain, const LongChain *parent) {
    const int64_t bases = chain->end - chain->start, parents_bases = parent->end - parent->start;
    return bases * LEAST_PIECE_RATIO >= parents_bases &&
           chain->rare_score * parents_bases > parent->score * bases;
}

/* Drops the parent's suboptimal chains that are too weak, or all of them once it has enough or if `all` is
 * set. */
KERNEL_FUNCTION void drop_suboptimal_chains(Team team, const ChainFilter *f, int32_t parent, bool all) {
    const KeptChain kept = AT(f->kept, parent);
    const bool has_enough = kept.suboptimal >= f->batch->mapper.caps.suboptimal_chains;
    const int32_t least = all           ? INT32_MAX
                          : !has_enough ? kept.chain.rare_score - kept.chain.score / 4 - CHAIN_NOISE
                          : kept.suboptimal < MOST_NEAR_TIES && kept.chain.score >= SUBSEQUENCE_LENGTH
                              ? kept.chain.rare_score - SURE_CHAIN_LEAD
                              : INT32_MAX;
    int32_t dropped = kept.best_dropped;
    FOR_LANES (team, i, 0, (int32_t)f->chains.length) {
        LongChain *chain = &AT(f->chains, i);
        if (chain->score == 0 || chain->parent != parent || chain->rare_score >= least) continue;
        if (!all && !has_enough && may_be_better_piece(chain, &kept.chain)) continue;
        if (chain_is_alt(f, chain) == chain_is_alt(f, &kept.chain))
            dropped = max32(dropped, chain->rare_score);
        chain->score = 0;
    }
    dropped = team_max(team, dropped);
    if (team_leads(team)) AT(f->kept, parent).best_dropped = dropped;
    team_sync(team);
}

/* A near tie beyond the cap limits MAPQ as a dropped chain does: where so many tie, the true one may rank
 * lower still. */
KERNEL_FUNCTION void count_suboptimal(const ChainFilter *f, KeptChain *parent, const LongChain *chain) {
    if (parent->suboptimal++ >= f->batch->mapper.caps.suboptimal_chains)
        parent->best_dropped = max32(parent->best_dropped, chain->rare_score);
}

/* What a read may still spend on suboptimal chains. */
typedef struct {
    int32_t slots, near_ties;
    int64_t bases;
} SuboptimalBudget;

/* Returns whether the budget has room for a chain, and if so charges it. */
KERNEL_FUNCTION bool afford(const ChainFilter *f, SuboptimalBudget *budget, const LongChain *chain) {
    const bool near_tie = AT(f->kept, chain->parent).suboptimal >= f->batch->mapper.caps.suboptimal_chains;
    if (budget->slots == 0 || budget->bases <= 0 || (near_tie && budget->near_ties == 0)) return false;
    *budget = (SuboptimalBudget){budget->slots - 1, budget->near_ties - near_tie,
                                 budget->bases - (chain->end - chain->start)};
    return true;
}

/* On one lane. */
KERNEL_FUNCTION void keep_chain(const ChainFilter *f, int32_t number, int32_t slot) {
    const LongChain chain = AT(f->chains, number);
    const int32_t first_member =
        slot > 0 ? AT(f->kept, slot - 1).first_member + AT(f->kept, slot - 1).members : 0;
    AT(f->kept, slot) = list_members(f, chain, first_member);
    if (chain.parent >= 0 && chain_is_alt(f, &chain) == chain_is_alt(f, &AT(f->kept, chain.parent).chain))
        count_suboptimal(f, &AT(f->kept, chain.parent), &chain);
    AT(f->chains, number).score = 0;
}

/* Keeps chains best first, and returns how many. Only chains that stand by themselves are then left, if the
 * slots are full. Suboptimal ones get no more slots than a short read has, and half of the rest. */
KERNEL_FUNCTION int32_t filter_chains(Team team, const ChainFilter *f) {
    const Caps *caps = &f->batch->mapper.caps;
    const int32_t slots = f->read.candidate_slots;
    SuboptimalBudget budget = {(slots + caps->ungapped) / 2, NEAR_TIES_OF_READ,
                               (int64_t)f->read.length * (caps->suboptimal_chains + SUBOPTIMAL_DEPTH)};
    int32_t count = 0;
    for (int32_t best; count < slots && (best = best_chain_left(team, f)) >= 0;) {
        const LongChain chain = AT(f->chains, best);
        const bool kept = chain.parent < 0 || afford(f, &budget, &chain);
        team_sync(team);
        if (kept && team_leads(team)) keep_chain(f, best, count);
        team_sync(team);
        if (chain.parent < 0) {
            mark_claims_with(team, f, count);
            claim_suboptimal_chains(team, f, count);
        }
        drop_suboptimal_chains(team, f, chain.parent < 0 ? count : chain.parent, !kept);
        count += kept;
    }
    for (int32_t parent = 0; count == slots && parent < count; parent++)
        if (AT(f->kept, parent).chain.parent < 0) drop_suboptimal_chains(team, f, parent, true);
    return count;
}

/* The suboptimal chains that are aligned lower MAPQ by their own scores. This limit allows for those that
 * were dropped, or never seeded. */
KERNEL_FUNCTION int32_t mapq_limit_of(const ChainFilter *f, size_t i) {
    const KeptChain *own = &AT(f->kept, i);
    const int32_t dropped =
        own->chain.parent < 0 ? own->best_dropped : AT(f->kept, own->chain.parent).best_dropped;
    const int32_t lead = own->chain.rare_score - max32(dropped, f->batch->mapper.index.seed_length);
    const int32_t limit = max32(min32(lead, SURE_CHAIN_LEAD), 0) * MAX_MAPQ / SURE_CHAIN_LEAD;
    return limit * (FRACTION_ONE - own->repetitive_fraction) / FRACTION_ONE;
}

KERNEL_FUNCTION void note_kept_chains(Team team, const ChainFilter *f) {
    const Notebook *book = &f->batch->notebook;
    const int32_t most_suboptimal = f->batch->mapper.caps.suboptimal_chains;
    for (size_t i = 0; takes_notes(team, book) && i < f->kept.length; i++) {
        const KeptChain *kept = &AT(f->kept, i);
        const ChainNode *first = &AT(f->nodes, kept->chain.first), *last = &AT(f->nodes, first->last);
        new_note(book, &f->read, NOTE_LONG_CHAIN)->long_chain =
            (LongChainNote){.span = {first->pivot.in_reference - first->pivot.in_read + first->start,
                                     last->pivot.in_reference - last->pivot.in_read + last->end},
                            .reverse = first->reverse,
                            .suboptimal = kept->chain.parent >= 0,
                            .start = kept->chain.start,
                            .end = kept->chain.end,
                            .nodes = kept->members,
                            .score = kept->chain.score,
                            .rare_score = kept->chain.rare_score,
                            .best_dropped = kept->best_dropped};
        note_cap_if(kept->suboptimal >= most_suboptimal, team, book, &f->read, CAP_SUBOPTIMAL_CHAINS,
                    most_suboptimal);
    }
    note_cap_if((int32_t)f->kept.length == f->read.candidate_slots, team, book, &f->read, CAP_LONG_CHAINS,
                f->read.candidate_slots);
}

#endif
