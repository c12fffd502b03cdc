/* Gapped extension of a read: WFA runs outwards from an ungapped extension's pivot, first left, then
 * right. */
#ifndef KERNELS_MAP_EXTEND_GAPPED_H
#define KERNELS_MAP_EXTEND_GAPPED_H

#include "kernels/map/batch.h"
#include "kernels/map/overlap.h"
#include "kernels/map/trace_memory.h"

KERNEL_FUNCTION size_t gapped_scratch_size(const Batch *batch) {
    const Scoring *s = &batch->mapper.scoring;
    return texts_scratch_size(batch->longest_short_read, batch->longest_short_read + s->band) +
           extension_scratch_size(s);
}

/* Extends over `read_bases` at most. */
KERNEL_FUNCTION Extension extend_side(Team team, const Mapper *mapper, Sequence read, int32_t read_bases,
                                      const Candidate *candidate, bool leftwards, int32_t max_penalty,
                                      Trace *trace) {
    const Scoring scoring = oriented(without_long_gaps(mapper->scoring), leftwards != candidate->reverse),
                  *s = &scoring;
    const Interval contig = contig_with_overlap(&mapper->reference, candidate->contig);
    const int32_t pivot = candidate->ungapped.pivot;
    const int64_t origin = candidate->ungapped.diagonal + pivot;
    const int32_t reference_room =
        (int32_t)min64(leftwards ? origin - contig.start : contig.end - origin, read_bases + s->band);
    const Texts texts =
        stage_texts(&team, (Flank){read.words, pivot, read_bases, leftwards},
                    (Flank){reference_bases(&mapper->reference), origin, reference_room, leftwards});
    const Extension extension =
        extend_to_best_point(team, s, texts, GOAL_QUERY_END, trace->matrix, max_penalty);
    if (trace->matrix.length > 0 && team_leads(team)) {
        trace_extension(s, &texts, trace->matrix, extension, trace->edits, false, &trace->cigar);
        cigar_append(&trace->cigar, CIGAR_SOFT_CLIP,
                     (leftwards ? pivot : read.length - pivot) - extension.end.offset);
        if (leftwards) cigar_reverse(&trace->cigar);
    }
    team_sync(team);
    return extension;
}

/* Returns the best alignment through the candidate's pivot and within those bases of its strand, if its score
 * with clip penalties reaches `threshold`. Otherwise the result may be a poorer alignment, found sooner. */
KERNEL_FUNCTION Candidate extend_gapped(Team team, const Mapper *mapper, Sequence read, ReadRegion within,
                                        Candidate candidate, int32_t threshold, Trace *trace) {
    const Scoring *s = &mapper->scoring;
    int32_t max_penalty = s->match * read.length - threshold;
    candidate.score = 0;
    for (int side = 0; side < 2; side++) {
        const int32_t pivot = candidate.ungapped.pivot;
        const Extension extension =
            extend_side(team, mapper, read, side == 0 ? pivot - within.start : within.end - pivot, &candidate,
                        side == 0, max_penalty, trace);
        const int32_t read_bases = extension.end.offset,
                      reference_bases = read_bases + extension.end.diagonal;
        const int64_t origin = candidate.ungapped.diagonal + pivot;
        candidate.score += extension.score;
        if (side == 0) {
            candidate.start = pivot - read_bases;
            candidate.span.start = origin - reference_bases;
            max_penalty -= s->match * pivot - extension.score;
        } else {
            candidate.end = pivot + read_bases;
            candidate.span.end = origin + reference_bases;
        }
    }
    return candidate;
}

#endif
