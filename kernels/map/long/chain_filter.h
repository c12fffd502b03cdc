/* Keeps the chains that are worth aligning: the best for each part of the read, and its near rivals. */
#ifndef KERNELS_MAP_LONG_CHAIN_FILTER_H
#define KERNELS_MAP_LONG_CHAIN_FILTER_H

#include "kernels/map/extend/candidates.h"
#include "kernels/map/long/cut.h"

enum {
    MAX_CANDIDATES = MAX_PLACES,
    MAX_RIVALS = 4, /* of one chain; bounds the work on repeats */
    /* A rival needs three quarters of the best chain's score, less this, which noise alone can take. */
    RIVAL_SLACK = 40,
    /* Of a hole in a chain, and of the score of a chain in it; less is as likely a noisy copy of a repeat. */
    LEAST_HOLE = 250,
    LEAST_FILLING = 80,
};

typedef struct {
    const Mapper *mapper;
    Read read;
    LongAnchorView anchors;
    LongChainView chains;
    U32View members; /* of the kept chains, one after another */
    CandidateView kept;
} Selection;

KERNEL_FUNCTION size_t selecting_scratch_size(void) { return SCRATCH_SIZE(Candidate, MAX_CANDIDATES); }

KERNEL_FUNCTION bool chain_is_alt(const Selection *s, const LongChain *chain) {
    return is_alt(s->mapper, AT(s->anchors, chain->first).contig);
}

/* The best chain that is left, or -1. Ties go by luck. */
KERNEL_FUNCTION int32_t best_chain_left(Team team, const Selection *s) {
    int64_t best = 0;
    int32_t found = -1;
    FOR_LANES (team, i, 0, (int32_t)s->chains.length) {
        const LongChain *chain = &AT(s->chains, i);
        if (chain->score == 0) continue;
        const int64_t key =
            ranking_key(chain->score, &s->read, AT(s->anchors, chain->first).core.in_reference, 0);
        if (key >= best) best = key, found = i;
    }
    return team_max(team, team_max64(team, best) == best ? found : -1);
}

/* On one lane. */
KERNEL_FUNCTION Candidate list_members(const Selection *s, LongChain chain, int32_t first_member) {
    Candidate candidate = {chain, first_member, 0, 256, 0, 0};
    for (int32_t i = chain.first; i >= 0; i = AT(s->anchors, i).heir) {
        AT(s->members, first_member + candidate.members++) = (uint32_t)i;
        candidate.unread = min32(candidate.unread, AT(s->anchors, i).unread);
    }
    return candidate;
}

/* Whether a chain explains bases that the candidate skips, and for more than an insertion. If it lies
 * between the same two anchors on the other strand, the second of those is marked. */
KERNEL_FUNCTION bool fills_hole(const Selection *s, const Candidate *outer, const LongChain *inner) {
    const LongAnchor *first = &AT(s->anchors, inner->first);
    const U32View members = VIEW(U32, s->members, outer->first_member, outer->members);
    const int32_t given = (inner->start + inner->end) / 2,
                  middle = AT(s->anchors, outer->chain.first).reverse ? s->read.length - given : given;
    int32_t low = 0, high = outer->members;
    while (low < high) {
        const int32_t half = low + (high - low) / 2;
        if (AT(s->anchors, AT(members, half)).core.in_read < middle) low = half + 1;
        else high = half;
    }
    if (low == 0 || low == outer->members) return false;
    const LongAnchor *before = &AT(s->anchors, AT(members, low - 1));
    LongAnchor *after = &AT(s->anchors, AT(members, low));
    if (before->end > middle || after->start < middle) return false;
    if (first->reverse != after->reverse && first->core.in_reference > before->core.in_reference &&
        first->core.in_reference < after->core.in_reference) {
        after->follows_inversion = true;
        return true;
    }
    return inner->score >= LEAST_FILLING &&
           after->start - before->end + min32(shift_between(before->core, after->core), 0) >= LEAST_HOLE;
}

/* Makes rivals of the chains that explain the same bases as a kept one. An ALT contig has none outside them.
 */
KERNEL_FUNCTION void adopt_rivals(Team team, const Selection *s, int32_t parent) {
    const Candidate kept = AT(s->kept, parent);
    FOR_LANES (team, i, 0, (int32_t)s->chains.length) {
        LongChain *chain = &AT(s->chains, i);
        if (chain->score > 0 && chain->parent < 0 &&
            share_half(chain->start, chain->end, kept.chain.start, kept.chain.end) &&
            (chain_is_alt(s, chain) || !chain_is_alt(s, &kept.chain)) && !fills_hole(s, &kept, chain))
            chain->parent = parent;
    }
}

/* Drops the parent's rivals that are too weak, or all if it has enough. */
KERNEL_FUNCTION void drop_rivals(Team team, const Selection *s, int32_t parent) {
    const Candidate kept = AT(s->kept, parent);
    const int32_t least =
        kept.rivals < MAX_RIVALS ? kept.chain.score - kept.chain.score / 4 - RIVAL_SLACK : INT32_MAX;
    int32_t dropped = kept.best_dropped;
    FOR_LANES (team, i, 0, (int32_t)s->chains.length) {
        LongChain *chain = &AT(s->chains, i);
        if (chain->parent != parent || chain->score >= least) continue;
        if (chain_is_alt(s, chain) == chain_is_alt(s, &kept.chain)) dropped = max32(dropped, chain->score);
        chain->score = 0;
    }
    dropped = team_max(team, dropped);
    if (team_leads(team)) AT(s->kept, parent).best_dropped = dropped;
    team_sync(team);
}

/* Returns how many are kept. */
KERNEL_FUNCTION int32_t select_chains(Team team, const Selection *s) {
    int32_t count = 0;
    for (int32_t best, members = 0; count < MAX_CANDIDATES && (best = best_chain_left(team, s)) >= 0;
         count++) {
        if (team_leads(team)) {
            const LongChain chain = AT(s->chains, best);
            AT(s->kept, count) = list_members(s, chain, members);
            if (chain.parent >= 0 &&
                chain_is_alt(s, &chain) == chain_is_alt(s, &AT(s->kept, chain.parent).chain))
                AT(s->kept, chain.parent).rivals++;
            AT(s->chains, best).score = 0;
        }
        team_sync(team);
        const int32_t parent = AT(s->kept, count).chain.parent;
        members += AT(s->kept, count).members;
        if (parent < 0) adopt_rivals(team, s, count);
        drop_rivals(team, s, parent < 0 ? count : parent);
    }
    return count;
}

KERNEL_FUNCTION void chain_long_reads(Team team, const LongBatch *args, uint32_t item) {
    const LongRead own = AT(args->long_reads, item);
    const Read read = AT(args->batch.reads, own.read);
    const uint32_t first = first_anchor_of(args, own.first_window),
                   count =
                       first_anchor_of(args, own.first_window + (uint32_t)windows_in(read.length)) - first;
    Selection s = {&args->batch.mapper,
                   read,
                   VIEW(LongAnchor, args->anchors, first, count),
                   VIEW(LongChain, args->chains, first, count),
                   VIEW(U32, args->order, first, count),
                   SCRATCH(Candidate, &team, MAX_CANDIDATES)};
    FOR_LANES (team, i, 0, (int32_t)count) AT(s.anchors, i) = long_anchor_of(args, own, AT(s.members, i));
    s.chains.length = (size_t)find_chains(team, &s.mapper->index, s.anchors, read.length, s.chains);
    s.kept.length = (size_t)select_chains(team, &s);
    if (team_leads(team)) cut_candidates(args, &AT(args->long_reads, item), s.anchors, s.members, s.kept);
}

#endif
