/* Aligns a long read's segments across introns. WFA's paths from a segment's two ends have stopped near the
 * splice sites. Their last bases, and any that lie between them, are aligned again with introns allowed. */
#ifndef KERNELS_MAP_INTRON_SEGMENTS_H
#define KERNELS_MAP_INTRON_SEGMENTS_H

#include "kernels/map/intron/exon_search.h"
#include "kernels/map/intron/spliced_path.h"
#include "kernels/map/long/cut.h"
#include "kernels/map/long/segment.h"

enum {
    REALIGNED_BASES = 24, /* of each path; chance seldom carries one further into an intron */
    END_BASES = 192,      /* that are searched at a chain's end; a longer exon would have been seeded */
    /* A chain's ends are not searched if it scores under an eighth of the read's length, up to 1 kb. */
    WEAK_CHAIN_RATIO = 8,
    MOST_SPLICED_BASES = 512, /* in one segment. With more between its paths, the alignment is split there. */
};

KERNEL_FUNCTION size_t segment_splicing_scratch_size(const Mapper *mapper) {
    return exon_search_scratch_size() + spliced_path_scratch_size(&mapper->long_intron_costs);
}

/* The start of a path that is kept as it is. */
typedef struct {
    int32_t ops;
    uint32_t last_op;
    int32_t in_read, in_reference;
    /* The read's bases up to where the path stopped, or met a deletion that may be an intron. */
    int32_t matched;
} KeptPath;

KERNEL_FUNCTION KeptPath kept_of(U32View ops) {
    KeptPath kept = {0};
    for (size_t i = 0; i < ops.length && shift_of(AT(ops, i)) < LEAST_INTRON; i++)
        kept.matched += query_bases_in(AT(ops, i));
    for (int32_t left = kept.matched - REALIGNED_BASES; left > 0; left -= query_bases_in(kept.last_op)) {
        const uint32_t op = AT(ops, kept.ops++);
        kept.last_op = query_bases_in(op) > left ? cigar_op(op_kind(op), left) : op;
        kept.in_read += query_bases_in(kept.last_op);
        kept.in_reference += target_bases_in(kept.last_op);
    }
    return kept;
}

KERNEL_FUNCTION int64_t diagonal_of(Point point) { return point.in_reference - point.in_read; }

/* The bases between the kept paths. At a chain's end, they are the nearest that the segment has. */
KERNEL_FUNCTION SplicingTask task_between(Team *team, const Batch *batch, const Segment *segment,
                                          KeptPath forwards, KeptPath backwards) {
    const Mapper *mapper = &batch->mapper;
    const Point from = {segment->from.in_reference + forwards.in_reference,
                        segment->from.in_read + forwards.in_read},
                to = {segment->to.in_reference - backwards.in_reference,
                      segment->to.in_read - backwards.in_read};
    const bool fixed_start = segment->kind != SEGMENT_LEFT_END,
               fixed_end = segment->kind != SEGMENT_RIGHT_END;
    SplicingTask task = {
        .reference = &mapper->reference,
        .scoring = mapper->long_scoring,
        .costs = &mapper->long_intron_costs,
        .max_intron = mapper->max_intron,
        .read = strand_of(batch, &AT(batch->reads, segment->read), segment->reverse),
        .bases = {fixed_start ? from.in_read : max32(from.in_read, to.in_read - END_BASES),
                  fixed_end ? to.in_read : min32(to.in_read, from.in_read + END_BASES)},
        .fixed_start = fixed_start,
        .fixed_end = fixed_end,
        .first_diagonal = fixed_start ? diagonal_of(from) : diagonal_of(to) - mapper->max_intron,
        .last_diagonal = fixed_end ? diagonal_of(to) : diagonal_of(from) + mapper->max_intron,
        .contig = AT(mapper->reference.contigs, segment->contig),
        .exons = SCRATCH(Exon, team, MOST_EXONS)};
    if (fixed_start)
        offer_exon(*team, &task,
                   seeded_exon(diagonal_of(from),
                               (ReadRegion){from.in_read, segment->from.in_read + forwards.matched},
                               TOP_PRIORITY));
    if (fixed_end)
        offer_exon(*team, &task,
                   seeded_exon(diagonal_of(to),
                               (ReadRegion){segment->to.in_read - backwards.matched, to.in_read},
                               TOP_PRIORITY));
    return task;
}

/* Makes the spliced path the segment's third, after what is kept of the other two. On one lane. */
KERNEL_FUNCTION void store_paths(Segment *segment, U32View room, KeptPath forwards, KeptPath backwards,
                                 const SplicedPath *path, const Cigar *spliced) {
    int32_t count = forwards.ops;
    if (forwards.ops > 0) AT(room, count - 1) = forwards.last_op;
    for (int32_t i = 0; i < backwards.ops; i++)
        AT(room, count++) =
            i + 1 < backwards.ops ? AT(room, segment->ops[PATH_FORWARDS] + i) : backwards.last_op;
    for (int32_t i = 0; i < spliced->count; i++) AT(room, count++) = AT(spliced->ops, i);
    segment->ops[PATH_FORWARDS] = forwards.ops;
    segment->ops[PATH_BACKWARDS] = backwards.ops;
    segment->ops[PATH_ACROSS] = spliced->count;
    segment->rest_from = segment->rest_to = (Point){path->span.start, path->bases.start};
}

KERNEL_FUNCTION bool may_hide_intron(const Batch *batch, const Segment *segment) {
    if (joins_two_cuts(segment)) return shift_between(segment->from, segment->to) >= LEAST_INTRON;
    return segment->kind != SEGMENT_CLAIMED &&
           segment->chain_score >=
               min32(AT(batch->reads, segment->read).length, MAX_SHORT_READ) / WEAK_CHAIN_RATIO;
}

/* `strand` is 0 in the first pass, which alone sets the segment's vote, so that the second can read all
 * votes. */
KERNEL_FUNCTION void splice_segment(Team team, const LongBatch *args, Segment *stored, int32_t strand,
                                    Trace trace) {
    const Segment segment = *stored;
    if (!may_hide_intron(&args->batch, &segment)) return;
    const U32View room = VIEW(U32, args->paths, segment.first_op, ops_for_segment(&segment));
    const KeptPath forwards = kept_of(VIEW(U32, room, 0, segment.ops[PATH_FORWARDS])),
                   backwards =
                       kept_of(VIEW(U32, room, segment.ops[PATH_FORWARDS], segment.ops[PATH_BACKWARDS]));
    SplicingTask task = task_between(&team, &args->batch, &segment, forwards, backwards);
    if (region_length(task.bases) > MOST_SPLICED_BASES ||
        (joins_two_cuts(&segment) && !may_have_intron(&task)))
        return;
    task.strand = strand;
    follow_annotation(team, &task);
    scan_holes(team, &task);
    if (!may_have_intron(&task)) return;
    const SplicedPath path = align_across_introns(team, &task, &trace);
    if (team_leads(team) && trace.cigar.count > 0)
        store_paths(stored, room, forwards, backwards, &path, &trace.cigar);
    if (team_leads(team) && strand == 0)
        stored->strand = strand_by(strand_votes(
            task.reference, task.costs, VIEW(U32, trace.cigar.ops, 0, trace.cigar.count), path.span.start));
    team_sync(team);
}

KERNEL_FUNCTION void splice_segments(Team team, const SegmentArgs *args, uint32_t item) {
    TraceWork work = start_work(team, &args->memory, item);
    while (take_work(team, &args->memory, &work, 1, args->of.segments.length))
        splice_segment(team, &args->of, &AT(args->of.segments, work.first), 0,
                       trace_in_slot(&args->memory, work.slot));
}

/* The strand that most segments of a segment's chain say. */
KERNEL_FUNCTION int32_t strand_of_chain(SegmentSpan segments, uint32_t i) {
    while (AT(segments, i).kind != SEGMENT_LEFT_END) i--;
    int32_t votes = 0;
    do votes += AT(segments, i).strand;
    while (AT(segments, i++).kind != SEGMENT_RIGHT_END);
    return strand_by(votes);
}

/* An error near a splice site can make a chance site of the other strand fit better. So a segment that its
 * chain outvotes is aligned again. */
KERNEL_FUNCTION void splice_outvoted_segments(Team team, const SegmentArgs *args, uint32_t item) {
    TraceWork work = start_work(team, &args->memory, item);
    while (take_work(team, &args->memory, &work, 1, args->of.segments.length)) {
        Segment *segment = &AT(args->of.segments, work.first);
        if (segment->strand != 0 && strand_of_chain(args->of.segments, work.first) == -segment->strand)
            splice_segment(team, &args->of, segment, -segment->strand,
                           trace_in_slot(&args->memory, work.slot));
    }
}

#endif
