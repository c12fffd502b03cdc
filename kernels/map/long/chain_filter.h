/* Keeps the chains that are worth aligning: the best for each part of the read, and the suboptimal ones that
 * come near it. */
#ifndef KERNELS_MAP_LONG_CHAIN_FILTER_H
#define KERNELS_MAP_LONG_CHAIN_FILTER_H

#include "kernels/map/long/chain_overlap.h"

enum {
    /* A suboptimal chain may trail the best by a quarter of that one's score, and by this much more, which
     * noise alone can take. */
    CHAIN_NOISE = 40,
    /* A chain that leads every dropped one by so much may have MAX_MAPQ. A subsequence's ungapped score moves
     * by tens with the position of one indel, so a smaller lead proves little. */
    SURE_CHAIN_LEAD = 40,
    /* Chains that trail by less are aligned even beyond the cap on suboptimal chains, up to so many, since
     * any may be the best. That is not worth while for a chain of less than a subsequence. */
    MOST_NEAR_TIES = 16,
    NEAR_TIES_OF_READ = 2 * MOST_NEAR_TIES, /* bounds the work on a read of many repeats */
    /* Suboptimal chains may together span a read so many times, beyond one for each that the cap allows. */
    SUBOPTIMAL_DEPTH = MOST_NEAR_TIES,
    LEAST_PIECE_RATIO = 8, /* a piece under an eighth of its parent seldom gains enough to pay for a break */
};

KERNEL_FUNCTION bool chain_is_alt(const ChainFilter *f, const LongChain *chain) {
    return is_alt(&f->batch->mapper, AT(f->nodes, chain->first).contig);
}

/* Chains rank by their rare score, then by their whole score, then by a hash. Where no copy of a repeat has a
 * rare score, the one that fits best is listed by the most subsequences, and so has the highest whole score.
 */
KERNEL_FUNCTION int64_t chain_key(const ChainFilter *f, const LongChain *chain) {
    const uint64_t hash = mix64((uint64_t)AT(f->nodes, chain->first).pivot.in_reference << 20 ^ f->read.hash);
    return key_with_tie_break(chain->rare_score, min32(chain->score, MOST_TIE_BREAK),
                              (int32_t)(hash >> (64 - INDEX_BITS)));
}

/* The best chain that is neither kept nor dropped yet, or -1. */
KERNEL_FUNCTION int32_t best_chain_left(Team team, const ChainFilter *f) {
    int64_t best = 0;
    int32_t found = -1;
    FOR_LANES (team, i, 0, (int32_t)f->chains.length) {
        const LongChain *chain = &AT(f->chains, i);
        if (chain->score == 0 || chain->rare_score < ranked_score(best)) continue;
        const int64_t key = chain_key(f, chain);
        if (key >= best) best = key, found = i;
    }
    return team_max(team, team_max64(team, best) == best ? found : -1);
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

/* A chain for only a part of its parent's bases may be one piece of a broken alignment that is better in
 * all. */
KERNEL_FUNCTION bool may_be_better_piece(const LongChain *chain, const LongChain *parent) {
    const int64_t bases = chain->end - chain->start, parents_bases = parent->end - parent->start;
    return bases * LEAST_PIECE_RATIO >= parents_bases &&
           chain->rare_score * parents_bases > parent->score * bases;
}

/* The rare score that a further chain needs to be kept as suboptimal to this one. */
KERNEL_FUNCTION int32_t least_rare_score(const KeptChain *parent, bool has_enough) {
    if (!has_enough) return parent->chain.rare_score - parent->chain.score / 4 - CHAIN_NOISE;
    const bool takes_near_ties =
        parent->suboptimal < MOST_NEAR_TIES && parent->chain.score >= SUBSEQUENCE_LENGTH;
    return takes_near_ties ? parent->chain.rare_score - SURE_CHAIN_LEAD : INT32_MAX;
}

/* Drops the parent's suboptimal chains that are too weak, or `all` of them. */
KERNEL_FUNCTION void drop_suboptimal_chains(Team team, const ChainFilter *f, int32_t parent, bool all) {
    const KeptChain kept = AT(f->kept, parent);
    const bool has_enough = kept.suboptimal >= f->batch->mapper.caps.suboptimal_chains;
    const int32_t least = all ? INT32_MAX : least_rare_score(&kept, has_enough);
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

/* Keeps chains best first, and returns how many. If the slots fill up, every suboptimal chain that is left is
 * dropped, so what remains tells whether pieces of the read were lost. Suboptimal chains get no more slots
 * than a short read has, and half of the rest. */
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
