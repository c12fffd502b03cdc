/* Keeps the chains that are worth aligning: the best for each part of the read, and the suboptimal ones that
 * come near it. */
#ifndef KERNELS_MAP_LONG_CHAIN_FILTER_H
#define KERNELS_MAP_LONG_CHAIN_FILTER_H

#include "kernels/map/long/chain.h"
#include "kernels/map/overlap.h"

enum {
    MAX_KEPT_CHAINS = MAX_CANDIDATES,
    MAX_SUBOPTIMAL_CHAINS = 4, /* for one kept chain; bounds the work on repeats */
    /* A suboptimal chain needs three quarters of the best chain's score, less this much, which noise alone
       can take. */
    CHAIN_NOISE = 40,
    /* A chain that leads every dropped one by so much may have MAX_MAPQ. A subsequence's ungapped score moves
     * by tens with the position of one indel, so a smaller lead proves little. */
    SURE_CHAIN_LEAD = 40,
    /* A chain that lies in a hole of a better one stands by itself if the hole has so many bases and the
     * chain this score. Less is as likely a noisy copy of a repeat. */
    LEAST_HOLE = 250,
    LEAST_SCORE_IN_HOLE = 80,
};

typedef struct {
    LongChain chain;
    int32_t first_member, members; /* its nodes, in the filter's `members` */
    int32_t repetitive_fraction;   /* the least among its nodes */
    int32_t suboptimal;            /* how many chains that are suboptimal to it are kept */
    int32_t best_dropped;          /* the best score of those that are not */
} KeptChain;
DEFINE_SPAN(KeptChain, KeptChain);

/* One read's chains. */
typedef struct {
    const Batch *batch;
    Read read;
    ChainNodeView nodes;
    LongChainView chains;
    U32View members; /* the nodes of the kept chains, one chain after another */
    KeptChainView kept;
} ChainFilter;

KERNEL_FUNCTION size_t chain_filter_scratch_size(void) { return SCRATCH_SIZE(KeptChain, MAX_KEPT_CHAINS); }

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
            ranking_key(chain->score, &f->read, AT(f->nodes, chain->first).pivot.in_reference, 0);
        if (key >= best) best = key, found = i;
    }
    return team_max(team, team_max64(team, best) == best ? found : -1);
}

/* On one lane. */
KERNEL_FUNCTION KeptChain list_members(const ChainFilter *f, LongChain chain, int32_t first_member) {
    KeptChain kept = {.chain = chain, .first_member = first_member, .repetitive_fraction = FRACTION_ONE};
    for (int32_t i = chain.first; i >= 0; i = AT(f->nodes, i).next) {
        AT(f->members, first_member + kept.members++) = (uint32_t)i;
        kept.repetitive_fraction = min32(kept.repetitive_fraction, AT(f->nodes, i).repetitive_fraction);
    }
    return kept;
}

/* Whether `inner` explains bases that `outer` skips, and that are more than an insertion. If it lies between
 * the same two nodes on the other strand, it is an inversion, and the second of those nodes is marked. */
KERNEL_FUNCTION bool fills_hole(const ChainFilter *f, const KeptChain *outer, const LongChain *inner) {
    const ChainNode *first = &AT(f->nodes, inner->first);
    const U32View members = VIEW(U32, f->members, outer->first_member, outer->members);
    const int32_t forward = (inner->start + inner->end) / 2,
                  middle = AT(f->nodes, outer->chain.first).reverse ? f->read.length - forward : forward;
    int32_t low = 0, high = outer->members;
    while (low < high) {
        const int32_t half = low + (high - low) / 2;
        if (AT(f->nodes, AT(members, half)).pivot.in_read < middle) low = half + 1;
        else high = half;
    }
    if (low == 0 || low == outer->members) return false;
    const ChainNode *before = &AT(f->nodes, AT(members, low - 1));
    ChainNode *after = &AT(f->nodes, AT(members, low));
    if (before->end > middle || after->start < middle) return false;
    if (first->reverse != after->reverse && first->pivot.in_reference > before->pivot.in_reference &&
        first->pivot.in_reference < after->pivot.in_reference) {
        after->follows_inversion = true;
        return true;
    }
    return inner->score >= LEAST_SCORE_IN_HOLE &&
           after->start - before->end + min32(shift_between(before->pivot, after->pivot), 0) >= LEAST_HOLE;
}

/* Makes a kept chain the parent of those that explain the same bases. A chain on an ALT contig is never the
 * parent of one on the primary assembly. */
KERNEL_FUNCTION void claim_suboptimal_chains(Team team, const ChainFilter *f, int32_t parent) {
    const KeptChain kept = AT(f->kept, parent);
    FOR_LANES (team, i, 0, (int32_t)f->chains.length) {
        LongChain *chain = &AT(f->chains, i);
        if (chain->score > 0 && chain->parent < 0 &&
            share_half(chain->start, chain->end, kept.chain.start, kept.chain.end) &&
            (chain_is_alt(f, chain) || !chain_is_alt(f, &kept.chain)) && !fills_hole(f, &kept, chain))
            chain->parent = parent;
    }
}

/* Drops the parent's suboptimal chains that are too weak, or all of them once it has enough. */
KERNEL_FUNCTION void drop_suboptimal_chains(Team team, const ChainFilter *f, int32_t parent) {
    const KeptChain kept = AT(f->kept, parent);
    const int32_t least = kept.suboptimal < MAX_SUBOPTIMAL_CHAINS
                              ? kept.chain.score - kept.chain.score / 4 - CHAIN_NOISE
                              : INT32_MAX;
    int32_t dropped = kept.best_dropped;
    FOR_LANES (team, i, 0, (int32_t)f->chains.length) {
        LongChain *chain = &AT(f->chains, i);
        if (chain->parent != parent || chain->score >= least) continue;
        if (chain_is_alt(f, chain) == chain_is_alt(f, &kept.chain)) dropped = max32(dropped, chain->score);
        chain->score = 0;
    }
    dropped = team_max(team, dropped);
    if (team_leads(team)) AT(f->kept, parent).best_dropped = dropped;
    team_sync(team);
}

/* Keeps chains best first, and returns how many. */
KERNEL_FUNCTION int32_t filter_chains(Team team, const ChainFilter *f) {
    int32_t count = 0;
    for (int32_t best, members = 0; count < MAX_KEPT_CHAINS && (best = best_chain_left(team, f)) >= 0;
         count++) {
        if (team_leads(team)) {
            const LongChain chain = AT(f->chains, best);
            AT(f->kept, count) = list_members(f, chain, members);
            if (chain.parent >= 0 &&
                chain_is_alt(f, &chain) == chain_is_alt(f, &AT(f->kept, chain.parent).chain))
                AT(f->kept, chain.parent).suboptimal++;
            AT(f->chains, best).score = 0;
        }
        team_sync(team);
        const int32_t parent = AT(f->kept, count).chain.parent;
        members += AT(f->kept, count).members;
        if (parent < 0) claim_suboptimal_chains(team, f, count);
        drop_suboptimal_chains(team, f, parent < 0 ? count : parent);
    }
    return count;
}

/* The suboptimal chains that are aligned lower MAPQ by their own scores. This limit allows for those that
 * were dropped, or never seeded. */
KERNEL_FUNCTION int32_t mapq_limit_of(const ChainFilter *f, size_t i) {
    const KeptChain *own = &AT(f->kept, i);
    const int32_t dropped =
        own->chain.parent < 0 ? own->best_dropped : AT(f->kept, own->chain.parent).best_dropped;
    const int32_t lead = own->chain.score - max32(dropped, f->batch->mapper.index.seed_length);
    const int32_t limit = max32(min32(lead, SURE_CHAIN_LEAD), 0) * MAX_MAPQ / SURE_CHAIN_LEAD;
    return limit * (FRACTION_ONE - own->repetitive_fraction) / FRACTION_ONE;
}

KERNEL_FUNCTION void note_kept_chains(Team team, const ChainFilter *f) {
    const Notebook *book = &f->batch->notebook;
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
                            .best_dropped = kept->best_dropped};
        note_cap_if(kept->suboptimal == MAX_SUBOPTIMAL_CHAINS, team, book, &f->read, CAP_SUBOPTIMAL_CHAINS,
                    MAX_SUBOPTIMAL_CHAINS);
    }
    note_cap_if(f->kept.length == MAX_KEPT_CHAINS, team, book, &f->read, CAP_LONG_CHAINS, MAX_KEPT_CHAINS);
}

#endif
