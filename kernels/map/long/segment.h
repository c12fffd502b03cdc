/* Aligns a long read's segments, by the same WFA extension as a short read's.
 *
 * A path is found in steps of a few hundred bases, each from near the end of the last. So its memory is
 * bounded, and the band follows a noisy read's drift. Most segments take one step, aimed at both far ends. If
 * the forward path falls short, a second runs backwards from the segment's end. A third crosses the poor
 * bases between the two, if the z-drop allows. Whatever is still unaligned then becomes one long gap, which
 * so costs no WFA, or else splits the alignment. */
#ifndef KERNELS_MAP_LONG_SEGMENT_H
#define KERNELS_MAP_LONG_SEGMENT_H

#include "kernels/map/long/splice.h"
#include "kernels/map/trace_memory.h"

enum {
    STEP_BASES = 384,  /* most segments are shorter; the traceback matrix grows with it */
    STEP_OVERLAP = 48, /* a step's last edits are guesses, so the next step aligns those bases again */
    RAGGED_BASES = 8,  /* that both sequences may have left beside a gap, which are simply paired up */
    LEAST_MATCH_BEFORE_GAP = 8, /* a shorter match just before a long gap is as likely chance */
    /* In matches; where another chain explains the bases, a small drop splits the alignment. */
    CLAIMED_Z_DROP = 16,
};

typedef struct {
    LongBatch of;
    TraceMemory memory;
} SegmentArgs;

/* How far a path has come from its origin. */
typedef struct {
    int32_t in_read, in_reference, score;
    int32_t ops;
    uint32_t last_op;
} Progress;

/* Only the leading lane keeps the CIGAR, the scores and the peak. */
typedef struct {
    U64View read, reference;
    Point origin;
    bool backwards;
    int32_t read_bases, reference_bases; /* that it may use */
    int32_t least_match;                 /* the shortest match in which it may peak */
    Cigar cigar;
    Progress now, peak;
} Path;

/* Reaching a step's end is worth any drop in score short of the z-drop. */
KERNEL_FUNCTION Scoring step_scoring(const Mapper *mapper, int32_t z_drop) {
    Scoring s = mapper->long_scoring;
    s.end_bonus = s.z_drop = min32(s.z_drop, z_drop);
    return s;
}

KERNEL_FUNCTION size_t segment_scratch_size(const Scoring *s) {
    return texts_scratch_size(STEP_BASES, STEP_BASES + s->band) + extension_scratch_size(s);
}

/* Adds to the path those of a step's operations that start before the read's base `end`. */
KERNEL_FUNCTION void follow_ops(Path *path, const Scoring *s, const Cigar *step, int32_t end) {
    for (int32_t i = 0; i < step->count && path->now.in_read < end; i++) {
        const uint32_t op = AT(step->ops, i);
        cigar_append(&path->cigar, op_kind(op), op_length(op));
        path->now = (Progress){.in_read = path->now.in_read + query_bases_in(op),
                               .in_reference = path->now.in_reference + target_bases_in(op),
                               .score = path->now.score + op_score(s, op),
                               .ops = path->cigar.count,
                               .last_op = AT(path->cigar.ops, path->cigar.count - 1)};
        if (path->now.score > path->peak.score &&
            (op_length(path->now.last_op) >= path->least_match || path->now.ops == 1))
            path->peak = path->now;
    }
}

/* The z-drop test. As in minimap2, the cost of extending a net gap does not count, since poor parts of
 * nanopore reads skip bases. */
KERNEL_FUNCTION bool has_dropped(const Scoring *s, const Path *path) {
    const int64_t shift =
        (path->now.in_reference - path->now.in_read) - (path->peak.in_reference - path->peak.in_read);
    return path->peak.score - path->now.score > s->z_drop + s->deletion.extend * abs64(shift);
}

typedef enum { PATH_GOES_ON, PATH_ARRIVED, PATH_STOPPED } PathState;

/* A path that `aims` tries to end at the far corner of its segment. */
KERNEL_FUNCTION PathState take_step(Team team, const Scoring *s, Path *path, bool aims, Trace trace) {
    const int32_t read_left = path->read_bases - path->now.in_read,
                  reference_left = path->reference_bases - path->now.in_reference;
    const int32_t sign = path->backwards ? -1 : 1, length = min32(read_left, STEP_BASES);
    const bool last = length == read_left,
               aimed = aims && last && abs64(reference_left - read_left) <= s->band - s->band / 4;
    const Flank read = {path->read, path->origin.in_read + sign * path->now.in_read, length, path->backwards},
                reference = {path->reference, path->origin.in_reference + sign * path->now.in_reference,
                             min32(reference_left, length + s->band), path->backwards};
    const Texts texts = stage_texts(&team, read, reference);
    const Extension step = extend_to_best_point(team, s, texts, aimed ? GOAL_BOTH_ENDS : GOAL_QUERY_END,
                                                trace.matrix, INT32_MAX);
    const bool goes_on = !last && step.end.offset == length;
    if (team_leads(team)) {
        trace_extension(s, &texts, trace.matrix, step, trace.edits, true, &trace.cigar);
        follow_ops(path, s, &trace.cigar, goes_on ? path->now.in_read + length - STEP_OVERLAP : INT32_MAX);
    }
    path->now.in_read = team_from_leader(team, path->now.in_read);
    path->now.in_reference = team_from_leader(team, path->now.in_reference);
    if (aims && path->now.in_read == path->read_bases && path->now.in_reference == path->reference_bases)
        return PATH_ARRIVED;
    return goes_on && !team_from_leader(team, has_dropped(s, path)) ? PATH_GOES_ON : PATH_STOPPED;
}

/* The unaligned bases of the read or of the reference, whichever are fewer. */
KERNEL_FUNCTION int32_t unaligned_in_both(const Segment *segment) {
    return (int32_t)min64(segment->rest_to.in_read - segment->rest_from.in_read,
                          segment->rest_to.in_reference - segment->rest_from.in_reference);
}

/* Whether both of a segment's ends are cuts on one strand, which an alignment is to join. */
KERNEL_FUNCTION bool joins_two_cuts(const Segment *segment) {
    return segment->kind == SEGMENT_INNER || segment->kind == SEGMENT_GAPPED;
}

/* Beyond its ends, a weak chain may lose no more than it has. Between two cuts, a noisy read may have no
 * exact match for hundreds of bases, and may skip many where it is poorest. */
KERNEL_FUNCTION Scoring path_scoring(const Mapper *mapper, const Segment *segment, PathKind kind) {
    const int32_t matches = segment->kind == SEGMENT_CLAIMED ? (int32_t)CLAIMED_Z_DROP : segment->chain_score;
    Scoring s =
        step_scoring(mapper, joins_two_cuts(segment) ? INT32_MAX : matches * mapper->long_scoring.match);
    if (joins_two_cuts(segment)) s.unmatched_z_drop = s.z_drop;
    if (kind == PATH_ACROSS) s.core_band = s.band;
    return s;
}

/* A gapped segment's backward path may overlap the forward one, until splice_paths() cuts them. */
KERNEL_FUNCTION bool may_overlap(const Segment *segment, PathKind kind) {
    return kind == PATH_BACKWARDS && segment->kind == SEGMENT_GAPPED;
}

KERNEL_FUNCTION bool needs_path(const Segment *segment, PathKind kind) {
    if (kind == PATH_ACROSS) return joins_two_cuts(segment) && unaligned_in_both(segment) > RAGGED_BASES;
    return may_overlap(segment, kind) ||
           (unaligned_in_both(segment) > 0 &&
            segment->kind != (kind == PATH_FORWARDS ? SEGMENT_LEFT_END : SEGMENT_RIGHT_END));
}

/* Narrows the segment's unaligned middle by one path, and returns the number of the path's operations. A path
 * that does not arrive is cut back to where its score peaked, unless it has got across. */
KERNEL_FUNCTION int32_t add_path(Team team, const LongBatch *args, Segment *segment, PathKind kind,
                                 uint32_t first_op, Trace trace) {
    const Batch *batch = &args->batch;
    const Scoring s = path_scoring(&batch->mapper, segment, kind);
    const Point from = may_overlap(segment, kind) ? segment->from : segment->rest_from, to = segment->rest_to;
    const bool backwards = kind == PATH_BACKWARDS;
    const int32_t read_bases = kind == PATH_ACROSS ? unaligned_in_both(segment) : to.in_read - from.in_read;
    const U32View room = VIEW(U32, args->paths, first_op, 2 * read_bases + 1);
    Path path = {.read = strand_of(batch, &AT(batch->reads, segment->read), segment->reverse).words,
                 .reference = reference_bases(&batch->mapper.reference),
                 .origin = backwards ? to : from,
                 .backwards = backwards,
                 .read_bases = read_bases,
                 .reference_bases = (int32_t)(to.in_reference - from.in_reference),
                 .least_match = kind == PATH_FORWARDS && joins_two_cuts(segment) ? LEAST_MATCH_BEFORE_GAP : 1,
                 .cigar = {room, 0}};
    PathState state = PATH_GOES_ON;
    while (state == PATH_GOES_ON) state = take_step(team, &s, &path, joins_two_cuts(segment), trace);

    const Progress end = state == PATH_ARRIVED || (kind == PATH_ACROSS && path.now.in_read == read_bases)
                             ? path.now
                             : path.peak;
    if (team_leads(team) && end.ops > 0) AT(room, end.ops - 1) = end.last_op;
    const int32_t in_read = team_from_leader(team, end.in_read),
                  in_reference = team_from_leader(team, end.in_reference);
    if (backwards) segment->rest_to = (Point){to.in_reference - in_reference, to.in_read - in_read};
    else segment->rest_from = (Point){from.in_reference + in_reference, from.in_read + in_read};
    return team_from_leader(team, end.ops);
}

/* The leading lane stores the result, and all lanes read it back. */
KERNEL_FUNCTION void splice_if_overlapping(Team team, const LongBatch *args, Segment *stored,
                                           Segment *segment) {
    if (comes_before(segment->rest_from, segment->rest_to)) return;
    if (team_leads(team)) {
        *stored = *segment;
        const int32_t ops = segment->ops[PATH_FORWARDS] + segment->ops[PATH_BACKWARDS];
        splice_paths(&args->batch.mapper.long_scoring, stored,
                     VIEW(U32, args->paths, segment->first_op, ops));
    }
    team_sync(team);
    *segment = *stored;
}

KERNEL_FUNCTION void align_segment(Team team, const LongBatch *args, Segment *stored, Trace trace) {
    Segment segment = *stored;
    segment.rest_from = segment.from;
    segment.rest_to = segment.to;
    for (int kind = 0; kind < PATH_KINDS; kind++) {
        if (!needs_path(&segment, (PathKind)kind)) continue;
        const uint32_t first_op =
            segment.first_op + (uint32_t)(segment.ops[PATH_FORWARDS] + segment.ops[PATH_BACKWARDS]);
        const int32_t ops = add_path(team, args, &segment, (PathKind)kind, first_op, trace);
        for (int each = 0; each < PATH_KINDS; each++) /* a constant index keeps the segment in registers */
            if (each == kind) segment.ops[each] = ops;
        splice_if_overlapping(team, args, stored, &segment);
    }
    team_sync(team);
    if (team_leads(team)) *stored = segment;
}

KERNEL_FUNCTION void align_segments(Team team, const SegmentArgs *args, uint32_t item) {
    TraceWork work = start_work(team, &args->memory, item);
    while (take_work(team, &args->memory, &work, 1, args->of.segments.length))
        align_segment(team, &args->of, &AT(args->of.segments, work.first),
                      trace_in_slot(&args->memory, work.slot));
}

#endif
