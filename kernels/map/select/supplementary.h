/* Lists a read's alignments after its primary: supplementary ones, which explain its other bases, and the
 * secondary ones of each. The mate plays no part here. */
#ifndef KERNELS_MAP_SELECT_SUPPLEMENTARY_H
#define KERNELS_MAP_SELECT_SUPPLEMENTARY_H

#include "kernels/map/bisulfite.h"
#include "kernels/map/select/clip_gap.h"
#include "kernels/map/select/mapq.h"

typedef enum {
    CANDIDATE_FREE,      /* explains bases that nothing listed so far does */
    CANDIDATE_SECONDARY, /* could be secondary to the alignment in hand */
    CANDIDATE_DONE,
} CandidateState;

typedef struct {
    const ResultArgs *args;
    uint32_t item;
    Mate own;
    I32View scores;  /* of each candidate: whole_read_score() times POINT */
    ByteView states; /* of each candidate */
    uint32_t last;   /* mapping in the list; true on the leading lane only */
    int32_t secondaries_left;
} MappingList;

KERNEL_FUNCTION size_t listing_scratch_size(const Batch *batch) {
    return SCRATCH_SIZE(I32, batch->most_candidate_slots) + SCRATCH_SIZE(Byte, batch->most_candidate_slots);
}

KERNEL_FUNCTION void append_mapping(Team team, MappingList *list, Mapping mapping) {
    const Results *results = &list->args->results;
    if (!team_leads(team)) return;
    const uint32_t slot = take_mapping_slot(list->args);
    if (slot >= results->mappings.length) return;
    mapping.read = list->item;
    AT(results->mappings, slot) = mapping;
    AT(results->mappings, list->last).next = slot;
    list->last = slot;
}

KERNEL_FUNCTION void append_with_mapq(Team team, MappingList *list, int32_t candidate, Role role) {
    const Batch *batch = &list->args->batch;
    const Candidate *own = &AT(list->own.candidates, candidate);
    const MapqDiscounts discounts = {excess_loss(&batch->mapper.scoring, own, own->end - own->start),
                                     AT(batch->states, list->item).repetitive_fraction};
    const Suboptimal suboptimal =
        survey_suboptimal(team, &batch->mapper, &list->own, list->scores, candidate, 0);
    append_mapping(team, list,
                   rate_mapping(team, batch, &list->own, mapping_at(candidate, role), suboptimal, discounts));
}

/* Returns the best candidate in a state that scores at least `least`, and marks it done; or returns -1. */
KERNEL_FUNCTION int32_t take_best(Team team, const MappingList *list, CandidateState state, int32_t least,
                                  bool redundant_alts_too) {
    int64_t best = INT64_MIN;
    FOR_LANES (team, i, 0, (int32_t)list->states.length) {
        const Candidate *candidate = &AT(list->own.candidates, i);
        if (AT(list->states, i) == state && candidate->score >= least &&
            (redundant_alts_too || !candidate->redundant_alt))
            best = max64(best, candidate_key(&list->own, i, AT(list->scores, i)));
    }
    best = team_max64(team, best);
    if (best != INT64_MIN && team_leads(team)) AT(list->states, ranked_index(best)) = CANDIDATE_DONE;
    team_sync(team);
    return best != INT64_MIN ? ranked_index(best) : -1;
}

/* Takes every free candidate that explains the same bases as `parent`. Those that score at least `least`
 * become possible secondaries. Returns how many of those are not on a redundant ALT contig. */
KERNEL_FUNCTION int32_t find_secondaries(Team team, const MappingList *list, const Candidate *parent,
                                         int32_t least) {
    const Mate *own = &list->own;
    int32_t count = 0;
    FOR_LANES (team, i, 0, (int32_t)own->candidates.length) {
        const Candidate *candidate = &AT(own->candidates, i);
        if (AT(list->states, i) == CANDIDATE_SECONDARY) AT(list->states, i) = CANDIDATE_DONE;
        if (AT(list->states, i) != CANDIDATE_FREE || !explain_same_bases(parent, candidate, own->read.length))
            continue;
        const bool qualifies = candidate->score >= least && !same_locus(parent, candidate, own->read.length);
        AT(list->states, i) = qualifies ? CANDIDATE_SECONDARY : CANDIDATE_DONE;
        count += qualifies && !candidate->redundant_alt;
    }
    return team_sum(team, count);
}

/* If the best of them is on an ALT contig and beats the parent, it is listed whatever the rules for
 * secondaries say. */
KERNEL_FUNCTION void list_secondaries(Team team, MappingList *list, const Candidate *parent) {
    const Batch *batch = &list->args->batch;
    const SecondaryRules *rules = &batch->mapper.secondaries;
    const Mate *own = &list->own;
    const int32_t least = max32((int32_t)((int64_t)parent->score * rules->least_percent / 100),
                                min_score_for(&batch->mapper, &own->read));
    const bool too_many = find_secondaries(team, list, parent, least) > list->secondaries_left;
    const bool lists_none = too_many && rules->all_or_none;
    note_cap_if(too_many && !rules->ties_only, team, &batch->notebook, &own->read, CAP_SECONDARIES,
                rules->most);
    for (bool first = true; first || (!lists_none && list->secondaries_left > 0); first = false) {
        const int32_t next = take_best(team, list, CANDIDATE_SECONDARY, least, true);
        if (next < 0) return;
        if (first && AT(own->candidates, next).redundant_alt &&
            AT(own->candidates, next).score > parent->score) {
            append_with_mapq(team, list, next, ROLE_BETTER_ALT);
        } else if (!lists_none && list->secondaries_left > 0) {
            append_mapping(team, list, mapping_at(next, ROLE_SECONDARY));
            list->secondaries_left--;
        }
    }
}

KERNEL_FUNCTION Mapping with_clip_gaps(Team team, const Batch *batch, const Mate *own, Mapping primary) {
    if (primary.candidate < 0 || own->read.is_long) return primary;
    const Candidate *candidate = &AT(own->candidates, primary.candidate);
    if (candidate->is_spliced) return primary;
    const Sequence strand = strand_of(batch, &own->read, candidate->reverse);
    primary.clip_gaps[0] = (int8_t)best_clip_gap(team, &batch->mapper, strand, candidate, false);
    primary.clip_gaps[1] = (int8_t)best_clip_gap(team, &batch->mapper, strand, candidate, true);
    return primary;
}

/* Stores the primary, and the list that follows it. `ties` are its secondaries if the rules ask for ties
 * only. */
KERNEL_FUNCTION void list_mappings(Team team, const ResultArgs *args, uint32_t item, Mapping primary,
                                   I32View ties) {
    const Mapper *mapper = &args->batch.mapper;
    const Mate own = mate_at(&args->batch, item);
    primary = with_clip_gaps(team, &args->batch, &own, primary);
    primary.read = item;
    if (!own.read.is_long && (primary.candidate < 0 || 2 * AT(own.candidates, primary.candidate).score <
                                                           mapper->scoring.match * own.read.length))
        primary.apparent_conversion =
            (uint8_t)apparent_conversion(team, strand_of(&args->batch, &own.read, false));
    primary.lost_pieces = AT(args->batch.states, item).lost_pieces;
    if (team_leads(team)) AT(args->results.mappings, item) = primary;
    if (primary.candidate < 0 || (own.candidates.length == 1 && ties.length == 0)) return;
    const I32View scores = SCRATCH(I32, &team, own.candidates.length);
    MappingList list = {.args = args,
                        .item = item,
                        .own = own,
                        .scores = scores,
                        .states = SCRATCH(Byte, &team, own.candidates.length),
                        .last = item,
                        .secondaries_left = mapper->secondaries.ties_only ? 0 : mapper->secondaries.most};
    for (size_t i = 0; i < ties.length; i++)
        append_mapping(
            team, &list,
            (Mapping){.candidate = AT(ties, i), .role = ROLE_SECONDARY, .proper_pair = primary.proper_pair});
    team_sync(team);
    FOR_LANES (team, i, 0, (int32_t)own.candidates.length) {
        AT(scores, i) = POINT * whole_read_score(mapper, &AT(own.candidates, i), own.read.length);
        AT(list.states, i) = CANDIDATE_FREE;
    }
    Candidate parent =
        across_clip_gaps(AT(own.candidates, primary.candidate), own.read.length, primary.clip_gaps);
    for (int32_t pieces = 1;; pieces++) {
        list_secondaries(team, &list, &parent);
        const int32_t chosen =
            take_best(team, &list, CANDIDATE_FREE, min_score_for(mapper, &own.read), false);
        if (chosen < 0) return;
        note_cap_if(pieces == mapper->caps.pieces, team, &args->batch.notebook, &own.read, CAP_PIECES,
                    pieces);
        if (pieces == mapper->caps.pieces) {
            if (team_leads(team)) AT(args->results.mappings, item).lost_pieces = true;
            return;
        }
        append_with_mapq(team, &list, chosen, ROLE_SUPPLEMENTARY);
        parent = AT(own.candidates, chosen);
    }
}

#endif
