/* Aligns a stretch, by the same extension as a short read's.
 *
 * A path is found a tile at a time, each from near the end of the last. So its memory is bounded, and
 * the band follows a noisy read's drift. Most stretches are one tile, aimed at both ends. If the path
 * falls short, a second runs backwards from the far end. A third crosses the poor bases between them, if
 * the z-drop allows. What is left then is a gap of any length at no further cost, or else a break. */
#ifndef KERNELS_MAP_LONG_SEGMENT_H
#define KERNELS_MAP_LONG_SEGMENT_H

#include "kernels/map/extend/gapped.h"
#include "kernels/map/long/chain.h"

enum {
    TILE_BASES = 384,
    TILE_OVERLAP = 48,     /* a tile's last edits are guesses, so the next one makes them again */
    RAGGED_BASES = 8,      /* that both sequences may have left beside a gap, which are simply paired up */
    SURE_MATCH = 8,        /* a shorter one just before a long gap is as likely chance */
    INVERSION_Z_DROP = 16, /* in matches; where the other strand has a chain, a small dip is a break */
};

typedef struct {
    LongBatch of;
    TraceRoom room;
} StretchArgs;

/* How far a path has come. */
typedef struct {
    int32_t in_read, in_reference, score;
    int32_t runs;
    uint32_t last_run;
} Progress;

/* Only the leading lane knows all of it. */
typedef struct {
    U64View read, reference;
    Spot origin;
    bool backwards;
    int32_t read_bases, reference_bases; /* that it may use */
    int32_t least_match;                 /* in which it may peak */
    Cigar cigar;
    Progress now, peak;
} Path;

/* Reaching a tile's end is worth any dip short of the z-drop. */
KERNEL_FUNCTION Scoring tile_scoring(const Mapper *mapper, StretchKind kind) {
    Scoring s = mapper->long_scoring;
    if (kind == STRETCH_INVERTED) s.z_drop = min32(s.z_drop, INVERSION_Z_DROP * s.match);
    s.end_bonus = s.z_drop;
    return s;
}

KERNEL_FUNCTION size_t stretch_scratch_size(const Scoring *s) {
    return SCRATCH_SIZE(U64, words_for(TILE_BASES)) + SCRATCH_SIZE(U64, words_for(TILE_BASES + s->band)) +
           extension_scratch_size(s);
}

KERNEL_FUNCTION int32_t run_score(const Scoring *s, uint32_t run) {
    if (is_gap(run)) return -gap_cost(s, op_kind(run), op_length(run));
    return (op_kind(run) == CIGAR_EQUAL ? s->match : -s->mismatch) * op_length(run);
}

/* Adds those of a tile's runs that start before a base of the read. */
KERNEL_FUNCTION void follow_runs(Path *path, const Scoring *s, const Cigar *tile, int32_t end) {
    for (int32_t i = 0; i < tile->count && path->now.in_read < end; i++) {
        const uint32_t run = AT(tile->runs, i);
        cigar_append(&path->cigar, op_kind(run), op_length(run));
        path->now =
            (Progress){path->now.in_read + query_bases_in(run), path->now.in_reference + target_bases_in(run),
                       path->now.score + run_score(s, run), path->cigar.count,
                       AT(path->cigar.runs, path->cigar.count - 1)};
        if (path->now.score > path->peak.score &&
            (op_length(path->now.last_run) >= path->least_match || path->now.runs == 1))
            path->peak = path->now;
    }
}

/* As in minimap2, what a net gap must cost does not count. Poor stretches of nanopore reads skip bases. */
KERNEL_FUNCTION bool has_dropped(const Scoring *s, const Path *path) {
    const int64_t shift =
        (path->now.in_reference - path->now.in_read) - (path->peak.in_reference - path->peak.in_read);
    return path->peak.score - path->now.score > s->z_drop + s->deletion.extend * abs64(shift);
}

typedef enum { PATH_GOES_ON, PATH_ARRIVED, PATH_STOPPED } PathState;

KERNEL_FUNCTION PathState add_tile(Team team, const Scoring *s, Path *path, bool aims, Trace trace) {
    const int32_t read_left = path->read_bases - path->now.in_read,
                  reference_left = path->reference_bases - path->now.in_reference;
    const int32_t step = path->backwards ? -1 : 1, length = min32(read_left, TILE_BASES);
    const bool last = length == read_left,
               aimed = aims && last && abs64(reference_left - read_left) <= s->band - s->band / 4;
    const Sequence query = stage_side(&team, path->read, path->origin.in_read + step * path->now.in_read,
                                      length, path->backwards);
    const Sequence target =
        stage_side(&team, path->reference, path->origin.in_reference + step * path->now.in_reference,
                   min32(reference_left, length + s->band), path->backwards);
    const Texts texts = {query, target, PACKED_BASES};
    const Extension tile = extend_to_best_point(team, s, texts, aimed ? GOAL_BOTH_ENDS : GOAL_QUERY_END,
                                                trace.matrix, INT32_MAX);
    const bool goes_on = !last && tile.end.offset == length;
    if (team_leads(team)) {
        trace_extension(s, &texts, trace.matrix, tile, trace.edits, true, &trace.cigar);
        follow_runs(path, s, &trace.cigar, goes_on ? path->now.in_read + length - TILE_OVERLAP : INT32_MAX);
    }
    path->now.in_read = (int32_t)team_broadcast(team, path->now.in_read, 0);
    path->now.in_reference = (int32_t)team_broadcast(team, path->now.in_reference, 0);
    if (aims && path->now.in_read == path->read_bases && path->now.in_reference == path->reference_bases)
        return PATH_ARRIVED;
    return goes_on && !team_broadcast(team, has_dropped(s, path), 0) ? PATH_GOES_ON : PATH_STOPPED;
}

/* What both sequences have left. */
KERNEL_FUNCTION int32_t rest_of_both(const Stretch *stretch) {
    return (int32_t)min64(stretch->rest_to.in_read - stretch->rest_from.in_read,
                          stretch->rest_to.in_reference - stretch->rest_from.in_reference);
}

KERNEL_FUNCTION bool needs_path(const Stretch *stretch, PathKind kind) {
    if (kind == PATH_ACROSS) return stretch->kind == STRETCH_INNER && rest_of_both(stretch) > RAGGED_BASES;
    return rest_of_both(stretch) > 0 &&
           stretch->kind != (kind == PATH_FORWARDS ? STRETCH_LEFT_END : STRETCH_RIGHT_END);
}

/* Narrows what is left of the stretch, and returns the path's runs. One that does not arrive ends where
 * its score peaked, unless it goes across. */
KERNEL_FUNCTION int32_t add_path(Team team, const LongBatch *args, Stretch *stretch, PathKind kind,
                                 uint32_t first_run, Trace trace) {
    const Batch *batch = &args->batch;
    const Scoring s = tile_scoring(&batch->mapper, (StretchKind)stretch->kind);
    const Spot from = stretch->rest_from, to = stretch->rest_to;
    const Progress none = {0, 0, 0, 0, 0};
    const bool backwards = kind == PATH_BACKWARDS;
    const int32_t read_bases = kind == PATH_ACROSS ? rest_of_both(stretch) : to.in_read - from.in_read;
    const U32View room = VIEW(U32, args->paths, first_run, 2 * read_bases + 1);
    Path path = {strand_of(batch, &AT(batch->reads, stretch->read), stretch->reverse).words,
                 reference_bases(&batch->mapper.reference),
                 backwards ? to : from,
                 backwards,
                 read_bases,
                 (int32_t)(to.in_reference - from.in_reference),
                 kind == PATH_FORWARDS && stretch->kind == STRETCH_INNER ? SURE_MATCH : 1,
                 {room, 0},
                 none,
                 none};
    PathState state = PATH_GOES_ON;
    while (state == PATH_GOES_ON) state = add_tile(team, &s, &path, stretch->kind == STRETCH_INNER, trace);

    const Progress end = state == PATH_ARRIVED || (kind == PATH_ACROSS && path.now.in_read == read_bases)
                             ? path.now
                             : path.peak;
    if (team_leads(team) && end.runs > 0) AT(room, end.runs - 1) = end.last_run;
    const int32_t in_read = (int32_t)team_broadcast(team, end.in_read, 0),
                  in_reference = (int32_t)team_broadcast(team, end.in_reference, 0);
    if (backwards) stretch->rest_to = (Spot){to.in_reference - in_reference, to.in_read - in_read};
    else stretch->rest_from = (Spot){from.in_reference + in_reference, from.in_read + in_read};
    return (int32_t)team_broadcast(team, end.runs, 0);
}

/* Stretches differ a hundredfold in cost, so each team takes the next that is free. */
KERNEL_FUNCTION void align_stretches(Team team, const StretchArgs *args, uint32_t item) {
    const LongBatch *of = &args->of;
    for (;;) {
        const int64_t next =
            team_broadcast(team, team_leads(team) ? atomic_add(&AT(of->use, 0).stretches_taken, 1) : 0, 0);
        if (next >= (int64_t)of->stretches.length) return;
        Stretch stretch = AT(of->stretches, next);
        stretch.rest_from = stretch.from;
        stretch.rest_to = stretch.to;
        uint32_t first_run = stretch.first_run;
        for (int kind = 0; kind < PATH_KINDS; kind++) {
            if (!needs_path(&stretch, (PathKind)kind)) continue;
            const int32_t runs =
                add_path(team, of, &stretch, (PathKind)kind, first_run, trace_in(&args->room, item));
            if (team_leads(team)) AT(of->stretches, next).runs[kind] = runs;
            first_run += (uint32_t)runs;
        }
        team_sync(team);
        if (!team_leads(team)) continue;
        AT(of->stretches, next).rest_from = stretch.rest_from;
        AT(of->stretches, next).rest_to = stretch.rest_to;
    }
}

#endif
