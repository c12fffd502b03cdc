/* Chooses each read's primary alignment.
 *
 * A candidate scores as the best pair that it could be part of. So a read in a repeat is as sure as its mate
 * makes it, and an unpaired read is the case of a mate that adds nothing. */
#ifndef KERNELS_MAP_SELECT_PRIMARY_H
#define KERNELS_MAP_SELECT_PRIMARY_H

#include "kernels/map/select/supplementary.h"
#include "kernels/map/select/ties.h"

KERNEL_FUNCTION size_t choosing_scratch_size(const Batch *batch) {
    return ties_scratch_size(&batch->mapper) + listing_scratch_size(batch);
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

typedef struct {
    Mapping mapping; /* not yet rated */
    Suboptimal suboptimal;
} Choice;

/* Chooses for `own`. If the mate has chosen already, `chosen` holds the mate's choice alone, and the choice
 * here goes with it; otherwise `chosen` is `mate`. MAPQ weighs all of the mate's candidates in either
 * case. */
KERNEL_FUNCTION Choice choose_primary(Team team, const Batch *batch, const Mate *own, const Mate *mate,
                                      const Mate *chosen) {
    const Mapper *mapper = &batch->mapper;
    if (own->candidates.length == 0) return (Choice){.mapping = unmapped()};
    const I32View scores = SCRATCH(I32, &team, own->candidates.length);
    const int32_t unpaired = unpaired_mate_score(team, mapper, mate),
                  unpaired_as_chosen = unpaired_mate_score(team, mapper, chosen);
    int64_t best = INT64_MIN;
    FOR_LANES (team, i, 0, (int32_t)own->candidates.length) {
        AT(scores, i) = pair_score(mapper, own, i, mate, unpaired);
        const int32_t score =
            chosen == mate ? AT(scores, i) : pair_score(mapper, own, i, chosen, unpaired_as_chosen);
        best = max64(best, candidate_key(own, i, score));
    }
    const Mapping primary = mapping_at(ranked_index(team_max64(team, best)), ROLE_PRIMARY);
    if (takes_notes(team, &batch->notebook)) note_candidates(batch, own, scores);
    return (Choice){primary, survey_suboptimal(team, mapper, own, scores, primary.candidate, unpaired)};
}

KERNEL_FUNCTION int32_t excess_loss_of(const Mapper *mapper, const Mate *own, const Choice *choice) {
    const int32_t chosen = choice->mapping.candidate;
    return chosen < 0 || own->read.is_long
               ? 0
               : excess_loss(&mapper->scoring, &AT(own->candidates, chosen), own->read.length);
}

KERNEL_FUNCTION Mapping unless_too_weak(Team team, const Batch *batch, const Mate *own, Mapping mapping) {
    const int32_t least = min_score_for(&batch->mapper, &own->read);
    const bool weak = mapping.candidate >= 0 && !mapping.proper_pair &&
                      AT(own->candidates, mapping.candidate).score < least;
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

/* For a read in no proper pair. */
KERNEL_FUNCTION void list_alone(Team team, const ResultArgs *args, uint32_t item, const Mate *own,
                                Mapping primary) {
    primary = unless_too_weak(team, &args->batch, own, primary);
    const Ties ties =
        find_ties(&team, &args->batch.mapper, (Placed){own, primary.candidate}, (Placed){NULL, 0});
    list_mappings(team, args, item, primary, ties.own);
}

KERNEL_FUNCTION void choose_for_unpaired(Team team, const ResultArgs *args, uint32_t item) {
    const Batch *batch = &args->batch;
    const Mate own = mate_at(batch, item), nobody = no_mate(batch, item);
    const Choice choice = choose_primary(team, batch, &own, &nobody, &nobody);
    const MapqDiscounts discounts = {excess_loss_of(&batch->mapper, &own, &choice),
                                     AT(batch->states, item).repetitive_fraction};
    const Mapping primary = rate_mapping(team, batch, &own, choice.mapping, choice.suboptimal, discounts);
    list_alone(team, args, item, &own, primary);
}

/* Mates in a proper pair come from one locus, so they share their losses. A read in no proper pair has lost
 * half of the penalty for that. */
KERNEL_FUNCTION int32_t excess_loss_in_pair(const Mapper *mapper, bool proper, int32_t own, int32_t of_mate) {
    return proper ? (own + of_mate) / 2 : own + mapper->unpaired_penalty / 2;
}

KERNEL_FUNCTION void choose_for_pair(Team team, const ResultArgs *args, uint32_t item) {
    const Batch *batch = &args->batch;
    const Mapper *mapper = &batch->mapper;
    const Mate first = mate_at(batch, item), second = mate_at(batch, item + 1);
    const int32_t repetitive =
        min32(AT(batch->states, item).repetitive_fraction, AT(batch->states, item + 1).repetitive_fraction);
    const Choice for_first = choose_primary(team, batch, &first, &second, &second);
    Mapping a = for_first.mapping;
    const Mate chosen = {first.read,
                         VIEW(Candidate, first.candidates, max32(a.candidate, 0), a.candidate >= 0)};
    const Choice for_second = choose_primary(team, batch, &second, &first, &chosen);
    Mapping b = for_second.mapping;
    a.proper_pair = b.proper_pair = a.candidate >= 0 && b.candidate >= 0 &&
                                    is_proper(mapper, insert_between(&AT(first.candidates, a.candidate),
                                                                     &AT(second.candidates, b.candidate)));
    const int32_t loss_a = excess_loss_of(mapper, &first, &for_first),
                  loss_b = excess_loss_of(mapper, &second, &for_second);
    a = rate_mapping(team, batch, &first, a, for_first.suboptimal,
                     (MapqDiscounts){excess_loss_in_pair(mapper, a.proper_pair, loss_a, loss_b), repetitive});
    b = rate_mapping(team, batch, &second, b, for_second.suboptimal,
                     (MapqDiscounts){excess_loss_in_pair(mapper, b.proper_pair, loss_b, loss_a), repetitive});
    if (!a.proper_pair) {
        list_alone(team, args, item, &first, a);
        list_alone(team, args, item + 1, &second, b);
        return;
    }
    const int32_t limit = pair_mapq_limit(
        mapper, max32(AT(first.candidates, a.candidate).score, AT(second.candidates, b.candidate).score));
    note_cap_if(a.mapq > limit, team, &batch->notebook, &first.read, CAP_WEAK_PAIR_MAPQ, limit);
    note_cap_if(b.mapq > limit, team, &batch->notebook, &second.read, CAP_WEAK_PAIR_MAPQ, limit);
    a.mapq = (uint8_t)min32(a.mapq, limit);
    b.mapq = (uint8_t)min32(b.mapq, limit);
    const Ties ties = find_ties(&team, mapper, (Placed){&first, a.candidate}, (Placed){&second, b.candidate});
    list_mappings(team, args, item, a, ties.own);
    list_mappings(team, args, item + 1, b, ties.of_mate);
}

/* The item of a pair's first read does both mates. */
KERNEL_FUNCTION void choose_alignments(Team team, const ResultArgs *args, uint32_t item) {
    const int32_t mate = args->batch.mapper.pairs_mates ? AT(args->batch.reads, item).mate : 0;
    if (mate == 0) choose_for_unpaired(team, args, item);
    if (mate > 0) choose_for_pair(team, args, item);
}

#endif
