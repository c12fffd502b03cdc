/* Seeds a long read's subsequences, and prepares their ungapped extensions for sorting along the
 * reference. */
#ifndef KERNELS_MAP_LONG_SUBSEQUENCES_H
#define KERNELS_MAP_LONG_SUBSEQUENCES_H

#include "kernels/map/extend/chain.h"
#include "kernels/map/long/long_batch.h"
#include "kernels/map/seed/seed.h"

enum {
    LEAST_RARE_PARTS = 3, /* of ten; in a repeat, sequencing errors alone make one or two */
    /* In matches. At 170, real HiFi reads from satellites begin to go to other copies. */
    WELL_EXPLAINED = 200,
};

/* Whether most of the seeds that hit have more hits than a whole subsequence may follow. */
KERNEL_FUNCTION bool is_barely_sampled(Team team, const Seeds *seeds, int32_t budget) {
    int32_t balance = 0;
    FOR_LANES (team, i, 0, seed_count(seeds)) {
        const uint32_t hits = AT(seeds->all, i).count;
        balance += hits > (uint32_t)budget ? 1 : hits > 0 ? -1 : 0;
    }
    return team_sum(team, balance) > 0;
}

/* The score that a copy may have which is not listed. One that a full list turned away is about as good as
 * the list's weakest. If the list is a small sample, and half of it ties for the best, so do many more
 * copies. */
KERNEL_FUNCTION int32_t unlisted_score(Team team, UngappedView listed, bool barely_sampled) {
    int32_t weakest = listed.length == SUBSEQUENCE_UNGAPPED ? INT16_MAX : 0, best = 0, ties = 0;
    FOR_LANES (team, i, 0, (int32_t)listed.length) {
        weakest = min32(weakest, max32(AT(listed, i).score, 0));
        best = max32(best, AT(listed, i).score);
    }
    if (!barely_sampled) return team_min(team, weakest);
    best = team_max(team, best);
    FOR_LANES (team, i, 0, (int32_t)listed.length) ties += AT(listed, i).score == best;
    ties = team_sum(team, ties);
    return ties > 1 && 2 * ties >= (int32_t)listed.length ? best : team_min(team, weakest);
}

/* How the parts of a subsequence hit, each by its commonest seed on either strand. */
typedef struct {
    int32_t rare;  /* parts whose hits can all be followed */
    bool repeated; /* some part has more than one hit */
} PartHits;

KERNEL_FUNCTION PartHits survey_parts(Team team, const Seeds *seeds) {
    const int32_t stride = 1 << seeds->stride_bits;
    int32_t rare = 0;
    bool repeated = false;
    FOR_LANES (team, part, 0, seeds->per_strand >> seeds->stride_bits) {
        int64_t hits = 0;
        for (int32_t i = part * stride; i < (part + 1) * stride; i++)
            hits =
                max64(hits, max64(AT(seeds->all, i).count, AT(seeds->all, seed_count(seeds) - 1 - i).count));
        rare += hits > 0 && hits <= most_hits_each(seeds);
        repeated |= hits > 1;
    }
    rare = team_sum(team, rare);
    return (PartHits){rare, team_any(team, repeated)};
}

KERNEL_FUNCTION int32_t best_chain_score(Team team, const Scoring *s, UngappedView ungapped) {
    const LinkView links = link_ungapped(&team, s, ungapped);
    int32_t best = 0;
    FOR_LANES (team, i, 0, (int32_t)links.length) best = max32(best, AT(links, i).score);
    return team_max(team, best);
}

/* Tries the pigeonhole filter's seeds, a sixth of all. They will do outside repeats, or where they explain
 * most of the subsequence: any copy that is nearly as good shares one of the rare ones. Returns the number of
 * ungapped extensions, or -1 if every seed is needed. */
KERNEL_FUNCTION int32_t seed_sparsely(Team team, Shortlist *list, Seeds every_seed, UngappedView slots) {
    const Mapper *mapper = &list->batch->mapper;
    const Seeds seeds = end_to_end(&mapper->index, every_seed);
    look_up_seeds(team, &mapper->index, &seeds);
    const PartHits parts = survey_parts(team, &seeds);
    if (parts.rare < LEAST_RARE_PARTS) return -1;
    follow_rare_seeds(team, list, &seeds);
    const int32_t found = shortlist_finish(team, list, slots);
    return !parts.repeated || best_chain_score(team, &mapper->scoring, VIEW(Ungapped, slots, 0, found)) >=
                                  mapper->scoring.match * WELL_EXPLAINED
               ? found
               : -1;
}

KERNEL_FUNCTION size_t subsequence_scratch_size(const Batch *subsequences) {
    return seeding_scratch_size(subsequences) + chaining_scratch_size(&subsequences->mapper);
}

KERNEL_FUNCTION void seed_subsequences(Team team, const Batch *subsequences, uint32_t item) {
    const Read read = AT(subsequences->reads, item);
    const Seeds seeds =
        seeds_start(&team, subsequences, &read, at_every_position(&subsequences->mapper.index, read.length));
    Shortlist list = shortlist_for_seeds(&team, subsequences, &read);
    ReadState state = {.ungapped = seed_sparsely(team, &list, seeds, ungapped_slots(subsequences, item))};
    if (state.ungapped < 0) {
        follow_every_seed(team, &list, &seeds, &state);
        state.ungapped = shortlist_finish(team, &list, ungapped_slots(subsequences, item));
    }
    const bool barely_sampled =
        state.repetitive_fraction > 0 && is_barely_sampled(team, &seeds, subsequences->mapper.caps.hits);
    const int32_t unlisted =
        unlisted_score(team, ungapped_of(subsequences, item, state.ungapped), barely_sampled);
    state.unseen_loss = subsequences->mapper.scoring.match * read.length - unlisted;
    if (team_leads(team)) AT(subsequences->states, item) = state;
}

/* One item more than there are subsequences leaves room for the total of the scan that follows. */
KERNEL_FUNCTION void count_chain_nodes(Team team, const LongBatch *args, uint32_t item) {
    (void)team;
    const ReadStateSpan states = args->subsequences.states;
    AT(args->first_nodes, item) = item < states.length ? (uint32_t)AT(states, item).ungapped : 0;
}

KERNEL_FUNCTION void note_subsequences(Team team, const LongBatch *args, LongRead own, const Read *read) {
    const Notebook *book = &args->batch.notebook;
    for (int32_t i = 0; takes_notes(team, book) && i < subsequences_in(read->length); i++) {
        const ReadState state = AT(args->subsequences.states, own.first_subsequence + (uint32_t)i);
        new_note(book, read, NOTE_SUBSEQUENCE)->subsequence =
            (SubsequenceNote){.start = i * SUBSEQUENCE_LENGTH,
                              .end = min32((i + 1) * SUBSEQUENCE_LENGTH, read->length),
                              .ungapped = state.ungapped,
                              .repetitive_fraction = state.repetitive_fraction};
        note_cap_if(state.ungapped == SUBSEQUENCE_UNGAPPED, team, book, read, CAP_UNGAPPED,
                    SUBSEQUENCE_UNGAPPED);
    }
}

KERNEL_FUNCTION void key_chain_nodes(Team team, const LongBatch *args, uint32_t item) {
    const LongRead own = AT(args->long_reads, item);
    const Read *read = &AT(args->batch.reads, own.read);
    note_subsequences(team, args, own, read);
    FOR_LANES (team, along, 0, subsequences_in(read->length)) {
        const uint32_t subsequence = own.first_subsequence + (uint32_t)along,
                       first = AT(args->first_nodes, subsequence);
        const UngappedView found = found_ungapped(&args->subsequences, subsequence);
        for (uint32_t i = 0; i < found.length; i++) {
            const Ungapped ungapped = AT(found, i);
            AT(args->keys, first + i) = (uint64_t)item << NODE_KEY_BITS |
                                        (uint64_t)ungapped.reverse << POSITION_BITS |
                                        (uint64_t)(ungapped.diagonal + ungapped.pivot);
            AT(args->order, first + i) = subsequence * SUBSEQUENCE_UNGAPPED + i;
        }
    }
}

#endif
