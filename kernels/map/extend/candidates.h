/* Turns a short read's ungapped extensions into candidates. Chains are taken best first, and WFA is spent on
 * those that could still win or lower the winner's MAPQ. */
#ifndef KERNELS_MAP_EXTEND_CANDIDATES_H
#define KERNELS_MAP_EXTEND_CANDIDATES_H

#include "kernels/map/circular.h"
#include "kernels/map/extend/gap_filter.h"
#include "kernels/map/extend/gapped.h"
#include "kernels/map/overlap.h"
#include "kernels/map/splice_sites.h"

enum {
    SUBOPTIMAL_MARGIN = 20, /* in matches; a candidate further behind the best leaves its MAPQ at 60 */
    /* Gapped extensions for a read, and as many again in its rescue; bounds the work on repeats. */
    MAX_GAPPED = 16,
    MAX_WEAK_GAPPED = 3, /* after so many, a chain that is short enough to be chance gets none */
};

/* What the lanes find out about all of a read's ungapped extensions at once, before those take their turns.
 */
typedef struct {
    int32_t contig;
    bool inside_contig, on_alt;
    bool isolated; /* no gap joins it to another extension, and no other can lead to its locus */
} Surroundings;
DEFINE_SPAN(Surroundings, Surroundings);

KERNEL_FUNCTION size_t extending_scratch_size(const Batch *batch) {
    return chaining_scratch_size(&batch->mapper) + SCRATCH_SIZE(Surroundings, batch->mapper.caps.ungapped) +
           gapped_scratch_size(batch);
}

/* A read's candidates as they are gathered. */
typedef struct {
    CandidateView slots;
    int32_t count;
    int32_t threshold; /* the score with clip penalties that a candidate needs to matter */
    int32_t gapped;    /* gapped extensions so far */
    bool near_mate;    /* they are sought there, where even a short match is seldom chance */
} CandidateList;

/* Adds a candidate. If one of the first so many in the list is at the same locus, the better of the two
 * stays. */
KERNEL_FUNCTION void add_candidate(Team team, const Batch *batch, const Read *read, CandidateList *list,
                                   const Candidate *candidate, int32_t compared) {
    const Scoring *s = &batch->mapper.scoring;
    int32_t slot = list->count;
    FOR_LANES (team, i, 0, compared)
        if (same_locus(&AT(list->slots, i), candidate, read->length)) slot = min32(slot, i);
    if (compared > 0) slot = team_min(team, slot);
    note_cap_if(slot == read->candidate_slots, team, &batch->notebook, read, CAP_CANDIDATES,
                read->candidate_slots);
    if (slot == read->candidate_slots) return;
    if (team_leads(team) &&
        (slot == list->count || score_with_clips(s, candidate, read->length) >
                                    score_with_clips(s, &AT(list->slots, slot), read->length)))
        AT(list->slots, slot) = *candidate;
    list->count += slot == list->count;
    team_sync(team);
}

KERNEL_FUNCTION Candidate candidate_without_gaps(Ungapped ungapped, int32_t contig) {
    return (Candidate){.ungapped = ungapped,
                       .span = {ungapped.diagonal + ungapped.start, ungapped.diagonal + ungapped.end},
                       .start = ungapped.start,
                       .end = ungapped.end,
                       .score = ungapped.score,
                       .contig = contig,
                       .reverse = ungapped.reverse};
}

/* The extensions come sorted by diagonal. */
KERNEL_FUNCTION SurroundingsView survey_surroundings(Team *team, const Mapper *mapper, const Read *read,
                                                     UngappedView ungapped) {
    const int32_t count = (int32_t)ungapped.length,
                  reach = 2 * mapper->scoring.band + read->length / SAME_LOCUS_RATIO;
    const SurroundingsView all = SCRATCH(Surroundings, team, count);
    FOR_LANES (*team, i, 0, count) {
        const Ungapped own = AT(ungapped, i);
        const int32_t contig = contig_at(&mapper->reference, own.diagonal + own.pivot);
        const Interval bounds = contig_with_overlap(&mapper->reference, contig);
        AT(all, i) = (Surroundings){
            .contig = contig,
            .inside_contig = own.diagonal + own.start >= bounds.start && own.diagonal + own.end <= bounds.end,
            .on_alt = is_alt(mapper, contig),
            .isolated = (i == 0 || own.diagonal - AT(ungapped, i - 1).diagonal > reach) &&
                        (i + 1 == count || AT(ungapped, i + 1).diagonal - own.diagonal > reach)};
    }
    team_sync(*team);
    return all;
}

/* The chain's strongest ungapped extension, with gaps if they are worth looking for and help. An extension
 * that runs off its contig always gets WFA, which clips it there. */
KERNEL_FUNCTION Candidate extend_chain(Team team, const Batch *batch, const Read *read, const Chain *chain,
                                       UngappedView ungapped, Surroundings around, CandidateList *list) {
    const Ungapped strongest = AT(ungapped, chain->strongest);
    const Mapper *mapper = &batch->mapper;
    const Scoring *s = &mapper->scoring;
    const Candidate plain = candidate_without_gaps(strongest, around.contig);
    const Sequence strand = strand_of(batch, read, strongest.reverse);
    const bool valid = around.inside_contig;
    const int32_t most_gapped = chain->score < s->match * SIGNIFICANT_MATCHES && !is_end_to_end(mapper)
                                    ? MAX_WEAK_GAPPED
                                    : MAX_GAPPED;
    const bool affordable = list->gapped < most_gapped;
    if (valid) {
        const bool explaining = batch->notebook.notes.length > 0;
        const bool wanted = (affordable || explaining) &&
                            gaps_could_matter(team, mapper, strand, ungapped, chain, around.isolated,
                                              list->near_mate, list->threshold);
        note_cap_if(wanted && !affordable, team, &batch->notebook, read, CAP_GAPPED, most_gapped);
        if (!wanted || !affordable) return plain;
    }

    Trace no_trace = {.matrix = {NULL, 0}};
    const int32_t to_beat = valid ? score_with_clips(s, &plain, read->length) : 0;
    const Candidate gapped = extend_gapped(team, mapper, strand, (ReadRegion){0, read->length}, plain,
                                           max32(list->threshold, to_beat), &no_trace);
    list->gapped++;
    return valid && score_with_clips(s, &gapped, read->length) <= to_beat ? plain : gapped;
}

KERNEL_FUNCTION bool spans_read(const Candidate *candidate, const Read *read) {
    return candidate->end - candidate->start == read->length;
}

KERNEL_FUNCTION Candidate with_damage_credit(const Batch *batch, const Read *read, Candidate candidate) {
    if (batch->mapper.end_to_end.damaged && spans_read(&candidate, read))
        candidate.score +=
            damage_credit(&batch->mapper, strand_of(batch, read, candidate.reverse), candidate.span);
    return candidate;
}

KERNEL_FUNCTION bool may_be_reported(const Mapper *mapper, const Read *read, const Candidate *candidate) {
    if (is_end_to_end(mapper))
        return spans_read(candidate, read) && candidate->score >= min_score_for(mapper, read);
    return candidate->score >= mapper->min_paired_score && !is_poly_a_tail(mapper, candidate->span);
}

KERNEL_FUNCTION void add_candidates_from(Team team, const Batch *batch, const Read *read,
                                         UngappedView ungapped, CandidateList *list) {
    const Scoring *s = &batch->mapper.scoring;
    const LinkView links = link_ungapped(&team, s, ungapped);
    const ByteView order = rank_chains(&team, read, ungapped, links);
    const SurroundingsView surroundings = survey_surroundings(&team, &batch->mapper, read, ungapped);
    const int32_t found_before = list->count;
    for (uint32_t i = 0; i < (uint32_t)order.length; i++) {
        if (AT(links, AT(order, i)).taken) continue;
        const Chain chain = take_chain(team, ungapped, links, AT(order, i));
        const Surroundings around = AT(surroundings, chain.strongest);
        const int32_t gapped_before = list->gapped;
        const Candidate candidate = on_first_turn(
            &batch->mapper.reference,
            with_damage_credit(batch, read, extend_chain(team, batch, read, &chain, ungapped, around, list)));
        if (takes_notes(team, &batch->notebook))
            new_note(&batch->notebook, read, NOTE_EXTENSION)->extension =
                (ExtensionNote){chain.score, list->gapped > gapped_before, candidate};
        if (!may_be_reported(&batch->mapper, read, &candidate)) continue;
        add_candidate(team, batch, read, list, &candidate,
                      around.isolated && candidate.circumference == 0 ? found_before : list->count);
        if (around.on_alt) continue;
        list->threshold = max32(list->threshold,
                                score_with_clips(s, &candidate, read->length) - s->match * SUBOPTIMAL_MARGIN);
    }
    mark_redundant_alts(team, &batch->mapper, read, VIEW(Candidate, list->slots, 0, list->count));
}

KERNEL_FUNCTION void extend_reads(Team team, const Batch *batch, uint32_t item) {
    const Read read = AT(batch->reads, item);
    if (read.is_long) return;
    const Mapper *mapper = &batch->mapper;
    CandidateList list = {.slots = candidate_slots(batch, item)};
    if (is_end_to_end(mapper))
        list.threshold = max32(score_with_mismatches(&mapper->scoring, read.length,
                                                     most_mismatches_with_damage(mapper, read.length)),
                               0);
    add_candidates_from(team, batch, &read, found_ungapped(batch, item), &list);
    if (team_leads(team)) AT(batch->states, item).candidates = list.count;
}

#endif
