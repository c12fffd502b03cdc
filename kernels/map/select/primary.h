/* Chooses each read's primary alignment.
 *
 * A candidate scores as the best pair that it could be part of. So a read in a repeat is as sure as its mate
 * makes it, and an unpaired read is the case of a mate that adds nothing. */
#ifndef KERNELS_MAP_SELECT_PRIMARY_H
#define KERNELS_MAP_SELECT_PRIMARY_H

#include "kernels/map/select/supplementary.h"
#include "kernels/map/select/ties.h"

/* A read's primary, before it is rated. */
typedef struct {
    int32_t candidate; /* negative if it has none */
    Suboptimal suboptimal;
    int32_t excess_loss;
} Choice;
DEFINE_SPAN(Choice, Choice);

KERNEL_FUNCTION size_t choosing_scratch_size(const Batch *batch) {
    return SCRATCH_SIZE(Choice, 2) + ties_scratch_size(&batch->mapper) + listing_scratch_size(batch);
}

KERNEL_FUNCTION void note_candidates(const Batch *batch, const Mate *own, I32View pair_scores) {
    for (int32_t i = 0; i < (int32_t)own->candidates.length; i++) {
        const Candidate *candidate = &AT(own->candidates, i);
        new_note(&batch->notebook, &own->read, NOTE_CANDIDATE)->candidate =
            (CandidateNote){.number = i,
                            .candidate = *candidate,
                            .whole_read_score = whole_read_score(&batch->mapper, candidate, own->read.length),
                            .pair_score = AT(pair_scores, i)};
    }
}

/* Chooses for `own`. If the mate has chosen already, the choice here goes with the mate's. MAPQ weighs all of
 * the mate's candidates in either case. */
KERNEL_FUNCTION Choice choose_primary(Team team, const Batch *batch, const Mate *own, const Mate *mate,
                                      const Choice *of_mate) {
    const Mapper *mapper = &batch->mapper;
    if (own->candidates.length == 0) return (Choice){.candidate = -1};
    const int32_t mates_choice = of_mate ? of_mate->candidate : -1;
    const Mate chosen = {mate->read,
                         VIEW(Candidate, mate->candidates, max32(mates_choice, 0), mates_choice >= 0)};
    const bool narrowed = of_mate && chosen.candidates.length < mate->candidates.length;
    const int32_t unpaired = unpaired_mate_score(team, mapper, mate),
                  unpaired_as_chosen = narrowed ? unpaired_mate_score(team, mapper, &chosen) : 0;
    const I32View scores = score_pairs(&team, mapper, own, mate, unpaired);
    int64_t best = INT64_MIN;
    FOR_LANES (team, i, 0, (int32_t)own->candidates.length)
        best = max64(best, candidate_key(own, i,
                                         narrowed ? pair_score(mapper, own, i, &chosen, unpaired_as_chosen)
                                                  : AT(scores, i)));
    const int32_t primary = ranked_index(team_max64(team, best));
    if (takes_notes(team, &batch->notebook)) note_candidates(batch, own, scores);
    return (Choice){primary, survey_suboptimal(team, mapper, own, scores, primary, unpaired),
                    own->read.is_long
                        ? 0
                        : excess_loss(&mapper->scoring, &AT(own->candidates, primary), own->read.length)};
}

KERNEL_FUNCTION Mapping unless_too_weak(Team team, const Batch *batch, const Mate *own, Mapping mapping) {
    const int32_t least = min_score_for(&batch->mapper, &own->read);
    const bool weak = mapping.candidate >= 0 && AT(own->candidates, mapping.candidate).score < least;
    if (takes_notes(team, &batch->notebook) && weak)
        new_note(&batch->notebook, &own->read, NOTE_TOO_WEAK)->min_score = least;
    return weak ? unmapped() : mapping;
}

/* The highest MAPQ of a proper pair whose better mate has this score. Mates that overlap share their bases,
 * and so also a chance match: two weak alignments do not vouch for each other. */
KERNEL_FUNCTION int32_t pair_mapq_limit(const Mapper *mapper, int32_t better_score) {
    const int32_t matches = better_score / mapper->scoring.match;
    if (matches >= SIGNIFICANT_MATCHES) return MAX_MAPQ;
    return max32(MAPQ_PER_MATCH * (matches - mapper->index.seed_length - CHANCE_MARGIN), 0);
}

/* An unpaired read, or both mates, with what each has chosen. The mates take turns in loops, since a copy of
 * the code for each would overflow a GPU's instruction cache. */
typedef struct {
    uint32_t first, reads;
    ChoiceView choices;
    bool is_proper;
} Fragment;

KERNEL_FUNCTION const Candidate *chosen_in(const Batch *batch, const Fragment *fragment, uint32_t side) {
    return &AT(found_candidates(batch, fragment->first + side), AT(fragment->choices, side).candidate);
}

KERNEL_FUNCTION Fragment choose_primaries(Team *team, const Batch *batch, uint32_t first, uint32_t reads) {
    Fragment fragment = {first, reads, SCRATCH(Choice, team, reads), false};
    NOT_UNROLLED
    for (uint32_t side = 0; side < reads; side++) {
        const Mate own = mate_at(batch, first + side),
                   mate = reads == 2 ? mate_at(batch, first + 1 - side) : no_mate(batch, first);
        const Choice choice =
            choose_primary(*team, batch, &own, &mate, side > 0 ? &AT(fragment.choices, 0) : NULL);
        if (team_leads(*team)) AT(fragment.choices, side) = choice;
        team_sync(*team);
    }
    fragment.is_proper =
        reads == 2 && AT(fragment.choices, 0).candidate >= 0 && AT(fragment.choices, 1).candidate >= 0 &&
        is_proper(&batch->mapper, insert_between(&batch->mapper, chosen_in(batch, &fragment, 0),
                                                 chosen_in(batch, &fragment, 1)));
    return fragment;
}

/* Mates in a proper pair come from one locus, so they share their losses. A mate in no proper pair has lost
 * half of the penalty for that. */
KERNEL_FUNCTION MapqDiscounts discounts_for(const Batch *batch, const Fragment *fragment, uint32_t side) {
    const int32_t own = AT(fragment->choices, side).excess_loss,
                  other = AT(fragment->choices, fragment->reads - 1 - side).excess_loss;
    return (MapqDiscounts){
        fragment->reads == 1  ? own
        : fragment->is_proper ? (own + other) / 2
                              : own + batch->mapper.unpaired_penalty / 2,
        min32(AT(batch->states, fragment->first).repetitive_fraction,
              AT(batch->states, fragment->first + fragment->reads - 1).repetitive_fraction)};
}

KERNEL_FUNCTION Mapping rate_primary(Team team, const Batch *batch, const Fragment *fragment, uint32_t side) {
    const Mate own = mate_at(batch, fragment->first + side);
    const Choice choice = AT(fragment->choices, side);
    Mapping primary = rate_mapping(team, batch, &own, mapping_at(choice.candidate, ROLE_PRIMARY),
                                   choice.suboptimal, discounts_for(batch, fragment, side));
    if (!fragment->is_proper) return unless_too_weak(team, batch, &own, primary);
    const int32_t limit = pair_mapq_limit(
        &batch->mapper, max32(chosen_in(batch, fragment, 0)->score, chosen_in(batch, fragment, 1)->score));
    note_cap_if(primary.mapq > limit, team, &batch->notebook, &own.read, CAP_WEAK_PAIR_MAPQ, limit);
    primary.mapq = (uint8_t)min32(primary.mapq, limit);
    primary.proper_pair = true;
    return primary;
}

/* The item of a pair's first read does both mates. A proper pair's ties are found for both at once. */
KERNEL_FUNCTION void choose_alignments(Team team, const ResultArgs *args, uint32_t item) {
    const Batch *batch = &args->batch;
    const int32_t mate = batch->mapper.pairs_mates ? AT(batch->reads, item).mate : 0;
    if (mate < 0) return;
    const Fragment fragment = choose_primaries(&team, batch, item, 1 + (uint32_t)mate);
    Ties ties = {{NULL, 0}, {NULL, 0}};
    Team after_ties = team;
    NOT_UNROLLED
    for (uint32_t side = 0; side < fragment.reads; side++) {
        const Mapping primary = rate_primary(team, batch, &fragment, side);
        const bool shares_ties = side > 0 && fragment.is_proper;
        if (!shares_ties) {
            const Placed own = {mate_at(batch, item + side), primary.candidate},
                         other = fragment.is_proper
                                     ? (Placed){mate_at(batch, item + 1), AT(fragment.choices, 1).candidate}
                                     : (Placed){no_mate(batch, item), 0};
            after_ties = team;
            ties = find_ties(&after_ties, &batch->mapper, own, other);
        }
        list_mappings(after_ties, args, item + side, primary, shares_ties ? ties.of_mate : ties.own);
        team_sync(team);
    }
}

#endif
