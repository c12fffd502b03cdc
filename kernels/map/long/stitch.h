/* Joins the paths of a chain's segments into alignments, splitting where too much is left unaligned. The best
 * of a read's alignments become its candidates. */
#ifndef KERNELS_MAP_LONG_STITCH_H
#define KERNELS_MAP_LONG_STITCH_H

#include "kernels/map/extend/normalise.h"
#include "kernels/map/long/segment.h"
#include "kernels/map/overlap.h"

enum {
    /* Up to so many unaligned bases in both sequences become an insertion and a deletion. More are likely a
     * piece from elsewhere, and split the alignment. */
    MOST_UNALIGNED = 100,
    LONGEST_CHARGED_GAP = 100, /* a longer gap costs a candidate no more, since it is one event */
};

/* The alignment that is being made. It takes the slot of the segment in which it starts. */
typedef struct {
    const LongBatch *args;
    const Scoring *scoring;
    Read read;
    uint32_t slot, first_op;
    Point start;
    /* Local alignment scores: the best that ends here, and the best anywhere. The second is the candidate's
     * score, so that very poor segments do not undo it. */
    int32_t score, best_score;
    Cigar cigar;
} Stitcher;

KERNEL_FUNCTION void stitch_op(Stitcher *s, uint32_t op) {
    if (op_length(op) == 0) return;
    append_normalised(&s->cigar, op);
    s->score += is_gap(op) ? -gap_cost(s->scoring, op_kind(op), min32(op_length(op), LONGEST_CHARGED_GAP))
                           : op_score(s->scoring, op);
    s->score = max32(s->score, 0);
    s->best_score = max32(s->best_score, s->score);
}

KERNEL_FUNCTION void start_alignment(Stitcher *s, uint32_t slot, Point start) {
    const U32Span cigars = s->args->batch.long_cigars;
    s->first_op += (uint32_t)s->cigar.count;
    s->cigar = (Cigar){VIEW(U32, cigars, s->first_op, cigars.length - s->first_op), 0};
    s->slot = slot;
    s->start = start;
    s->score = s->best_score = 0;
    cigar_append(&s->cigar, CIGAR_SOFT_CLIP, start.in_read);
}

/* Ends the alignment where the segment's unaligned middle starts, less any gap in which a path across has
 * ended. */
KERNEL_FUNCTION void end_alignment(Stitcher *s, const Segment *segment) {
    const Batch *batch = &s->args->batch;
    Point end = segment->rest_from;
    for (; is_gap(AT(s->cigar.ops, s->cigar.count - 1)); s->cigar.count--) {
        end.in_read -= query_bases_in(AT(s->cigar.ops, s->cigar.count - 1));
        end.in_reference -= target_bases_in(AT(s->cigar.ops, s->cigar.count - 1));
    }
    cigar_append(&s->cigar, CIGAR_SOFT_CLIP, s->read.length - end.in_read);
    left_align_gaps(&s->cigar, strand_of(batch, &s->read, segment->reverse).words,
                    reference_bases(&batch->mapper.reference), s->start.in_reference);
    const Candidate candidate = {.ungapped = {.reverse = segment->reverse},
                                 .span = {s->start.in_reference, end.in_reference},
                                 .start = s->start.in_read,
                                 .end = end.in_read,
                                 .score = s->best_score,
                                 .contig = segment->contig,
                                 .long_alignment = s->slot};
    AT(batch->long_alignments, s->slot) = (LongAlignment){.candidate = candidate,
                                                          .first_op = s->first_op,
                                                          .ops = s->cigar.count,
                                                          .mapq_limit = segment->mapq_limit};
}

/* Turns the segment's unaligned middle into gaps, or splits the alignment there. */
KERNEL_FUNCTION void bridge_or_split(Stitcher *s, const Segment *segment, uint32_t slot) {
    const int32_t in_read = segment->rest_to.in_read - segment->rest_from.in_read,
                  in_reference = (int32_t)(segment->rest_to.in_reference - segment->rest_from.in_reference);
    const int32_t in_both = unaligned_in_both(segment), paired = in_both <= RAGGED_BASES ? in_both : 0;
    if (in_both > (segment->kind == SEGMENT_INVERTED ? (int32_t)RAGGED_BASES : (int32_t)MOST_UNALIGNED)) {
        end_alignment(s, segment);
        start_alignment(s, slot, segment->rest_to);
        return;
    }
    stitch_op(s, cigar_op(CIGAR_MISMATCH, paired));
    stitch_op(s, cigar_op(CIGAR_INSERTION, in_read - paired));
    stitch_op(s, cigar_op(CIGAR_DELETION, in_reference - paired));
}

/* The item of a chain's first segment does the whole chain. A slot in which no alignment starts gets the
 * score 0. */
KERNEL_FUNCTION void stitch_chains(Team team, const LongBatch *args, uint32_t item) {
    (void)team;
    const Segment *first = &AT(args->segments, item);
    if (first->kind != SEGMENT_LEFT_END) return;
    Stitcher s = {.args = args,
                  .scoring = &args->batch.mapper.long_scoring,
                  .read = AT(args->batch.reads, first->read),
                  .first_op = first->first_op};
    start_alignment(&s, item, first->rest_to);
    for (uint32_t slot = item;; slot++) {
        const Segment segment = AT(args->segments, slot);
        const int32_t forwards = segment.ops[PATH_FORWARDS], across = forwards + segment.ops[PATH_BACKWARDS];
        const U32View ops = VIEW(U32, args->paths, segment.first_op, across + segment.ops[PATH_ACROSS]);
        AT(args->batch.long_alignments, slot).candidate.score = 0;
        for (int32_t i = 0; i < forwards; i++) stitch_op(&s, AT(ops, i));
        for (int32_t i = across; i < (int32_t)ops.length; i++) stitch_op(&s, AT(ops, i));
        if (segment.kind == SEGMENT_RIGHT_END) {
            end_alignment(&s, &segment);
            return;
        }
        if (segment.kind != SEGMENT_LEFT_END) bridge_or_split(&s, &segment, slot);
        for (int32_t i = across - 1; i >= forwards; i--) stitch_op(&s, AT(ops, i));
    }
}

/* Raises the least score an eighth at a time, until the alignments that reach it fit among a read's
 * candidates. */
KERNEL_FUNCTION int32_t least_score_that_fits(Team team, LongAlignmentView alignments, int32_t least) {
    for (;; least += least / 8 + 1) {
        int32_t count = 0, best = 0;
        FOR_LANES (team, i, 0, (int32_t)alignments.length) {
            count += AT(alignments, i).candidate.score >= least;
            best = max32(best, AT(alignments, i).candidate.score);
        }
        if (team_sum(team, count) <= MAX_CANDIDATES || team_max(team, best) <= least + least / 8)
            return least;
    }
}

KERNEL_FUNCTION void collect_alignments(Team team, const LongBatch *args, uint32_t item) {
    const Batch *batch = &args->batch;
    const LongRead own = AT(args->long_reads, item);
    const Read *read = &AT(batch->reads, own.read);
    const LongAlignmentView alignments =
        VIEW(LongAlignment, batch->long_alignments, own.first_segment, own.segments);
    const CandidateView candidates = candidates_of(batch, own.read, MAX_CANDIDATES);
    const int32_t min_score = max32(batch->mapper.min_long_score, 1),
                  least = least_score_that_fits(team, alignments, min_score);
    int32_t count = 0;
    FOR_ROUNDS (team, i, (int32_t)alignments.length) {
        const bool good = i < (int32_t)alignments.length && AT(alignments, i).candidate.score >= least;
        const LaneSet lanes = team_ballot(team, good);
        const int32_t slot = count + count_lanes_before(team, lanes);
        if (good && slot < MAX_CANDIDATES) AT(candidates, slot) = AT(alignments, i).candidate;
        count = min32(count + count_lanes(team, lanes), MAX_CANDIDATES);
    }
    note_cap_if(least > min_score || count == MAX_CANDIDATES, team, &batch->notebook, read, CAP_CANDIDATES,
                MAX_CANDIDATES);
    mark_redundant_alts(team, &batch->mapper, read, VIEW(Candidate, candidates, 0, count));
    if (team_leads(team)) AT(batch->states, own.read) = (ReadState){.candidates = count};
}

#endif
