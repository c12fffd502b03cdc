/* Makes a long read's best alignments its candidates, and finds what each is worth as part of an explanation
 * of the whole read.
 *
 * A true alignment that a rearrangement has broken in two must not lose to a paralog that is unbroken but
 * worse. So a candidate competes with the support of the best others that explain the bases before it, after
 * it, and in its hole. */
#ifndef KERNELS_MAP_LONG_COLLECT_H
#define KERNELS_MAP_LONG_COLLECT_H

#include "kernels/map/long/stitch.h"
#include "kernels/map/overlap.h"

KERNEL_FUNCTION size_t collecting_scratch_size(const Batch *batch) {
    return SCRATCH_SIZE(I32, batch->most_candidate_slots);
}

/* The least score with which the alignments fit in the slots, or else tie for the last ones. */
KERNEL_FUNCTION int32_t least_score_that_fits(Team team, LongAlignmentView alignments, int32_t slots) {
    int32_t low = 1, high = 1;
    FOR_LANES (team, i, 0, (int32_t)alignments.length) high = max32(high, AT(alignments, i).candidate.score);
    for (high = (int32_t)alignments.length > slots ? team_max(team, high) : 1; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        int32_t better = 0;
        FOR_LANES (team, i, 0, (int32_t)alignments.length)
            better += AT(alignments, i).candidate.score > middle;
        if (team_sum(team, better) <= slots) high = middle;
        else low = middle + 1;
    }
    return low;
}

/* Appends the alignments with a score in a range while there are slots, and returns how many there were. */
KERNEL_FUNCTION int32_t append_scoring(Team team, LongAlignmentView alignments, int32_t lowest,
                                       int32_t highest, CandidateView slots, int32_t count) {
    FOR_ROUNDS (team, i, (int32_t)alignments.length) {
        const int32_t score = i < (int32_t)alignments.length ? AT(alignments, i).candidate.score : 0;
        const bool wanted = score >= lowest && score <= highest;
        const LaneSet lanes = team_ballot(team, wanted);
        const int32_t slot = count + count_lanes_before(team, lanes);
        if (wanted && slot < (int32_t)slots.length) AT(slots, slot) = AT(alignments, i).candidate;
        count += count_lanes(team, lanes);
    }
    return count;
}

/* A candidate's bases, counted from the read's start, or from its end if `from_end`. */
KERNEL_FUNCTION ReadRegion region_from(const Candidate *c, bool from_end, int32_t length) {
    return on_forward_strand(c->start, c->end, c->reverse != from_end, length);
}

/* Adds to each candidate's support the best series of others on one side of it. Candidates are taken in the
 * order of their starts, and `totals` gets the score of the best series that ends in each. */
KERNEL_FUNCTION void add_support_from(Team team, const Scoring *s, CandidateView candidates, bool from_end,
                                      int32_t length) {
    const int32_t count = (int32_t)candidates.length;
    const I32View totals = SCRATCH(I32, &team, count);
    int64_t key = -1;
    for (int32_t done = 0; done < count; done++) {
        int64_t next = INT64_MAX;
        FOR_LANES (team, j, 0, count) {
            const int64_t other =
                (int64_t)region_from(&AT(candidates, j), from_end, length).start << INDEX_BITS | j;
            if (other > key) next = min64(next, other);
        }
        key = team_min64(team, next);
        Candidate *own = &AT(candidates, ranked_index(key));
        const ReadRegion region = region_from(own, from_end, length);
        int32_t support = 0;
        FOR_LANES (team, j, 0, count) {
            const Candidate *other = &AT(candidates, j);
            const ReadRegion before = region_from(other, from_end, length);
            if (before.start < region.start && before.end < region.end && !other->redundant_alt &&
                !explain_same_bases(own, other, length))
                support = max32(support,
                                AT(totals, j) - s->match * shared_bases(before, region) - break_penalty(s));
        }
        support = team_max(team, support);
        if (team_leads(team)) {
            AT(totals, ranked_index(key)) = own->score + support;
            own->of_long_read.support += support;
        }
    }
    team_sync(team);
}

KERNEL_FUNCTION int32_t support_in_hole(const Scoring *s, CandidateView candidates, const Candidate *own,
                                        int32_t length) {
    const ReadRegion hole = hole_of(own, length);
    int32_t best = 0;
    for (size_t j = 0; region_length(hole) > 0 && j < candidates.length; j++) {
        const Candidate *other = &AT(candidates, j);
        const ReadRegion region = region_of(other, length);
        const int32_t outside = region_length(region) - shared_bases(region, hole);
        if (other != own && !other->redundant_alt)
            best = max32(best, other->score - s->match * outside - break_penalty(s));
    }
    return best;
}

KERNEL_FUNCTION void find_support(Team team, const Scoring *s, CandidateView candidates, int32_t length) {
    FOR_LANES (team, i, 0, (int32_t)candidates.length)
        AT(candidates, i).of_long_read.support = support_in_hole(s, candidates, &AT(candidates, i), length);
    team_sync(team);
    for (int side = 0; side < 2; side++) add_support_from(team, s, candidates, side, length);
}

KERNEL_FUNCTION void collect_alignments(Team team, const LongBatch *args, uint32_t item) {
    const Batch *batch = &args->batch;
    const LongRead own = AT(args->long_reads, item);
    const Read *read = &AT(batch->reads, own.read);
    const LongAlignmentView alignments =
        VIEW(LongAlignment, batch->long_alignments, own.first_segment, own.segments);
    const CandidateView slots = candidate_slots(batch, own.read);
    const int32_t least = least_score_that_fits(team, alignments, read->candidate_slots);
    const int32_t better = append_scoring(team, alignments, least + 1, INT32_MAX, slots, 0),
                  found = append_scoring(team, alignments, least, least, slots, better);
    const CandidateView candidates = VIEW(Candidate, slots, 0, min32(found, read->candidate_slots));
    note_cap_if(least > 1, team, &batch->notebook, read, CAP_CANDIDATES, read->candidate_slots);
    mark_redundant_alts(team, &batch->mapper, read, candidates);
    if (candidates.length > 1 && !batch->mapper.maps_contigs)
        find_support(team, &batch->mapper.long_scoring, candidates, read->length);
    if (team_leads(team))
        AT(batch->states, own.read) = (ReadState){.candidates = (int32_t)candidates.length,
                                                  .lost_pieces = own.lost_chains || least > 1};
}

#endif
