/* A tile is a range of diagonals for one epoch (snapshots.h), computed in scratch memory. Every tier does its
 * work here.
 *
 * A cell depends on its neighbours, a diagonal further out for each step back. So a tile also computes a halo
 * of the adjacent tiles' diagonals, which shrinks to nothing by the epoch's end. Tiles then need nothing from
 * each other, and any cut into tiles gives the same cells. */
#ifndef KERNELS_PAIRS_TILE_H
#define KERNELS_PAIRS_TILE_H

#include "kernels/pairs/problem.h"
#include "kernels/pairs/snapshots.h"

enum { NO_SLOT = -1 };

typedef struct {
    int32_t number, steps;
    Diagonals before, range; /* the previous epoch's diagonals, and this epoch's */
    int32_t centre;          /* the middle diagonal of the band that was applied to `before` */
    int32_t from, to;        /* the slots of the snapshots that the epoch loads and stores */
} Epoch;

/* An epoch's best end point and its furthest point. Each is packed into a key, so that tiles combine theirs
 * by taking the maximum. A key of 0 means that there is no such point. */
typedef struct {
    int64_t end, furthest;
} BestPoints;
DEFINE_SPAN(BestPoints, BestPoints);

enum { DIAGONAL_BITS = LENGTH_BITS + 1, DIAGONAL_MASK = (1 << DIAGONAL_BITS) - 1 };

/* A key's low bits hold its diagonal, counted downwards so that the lowest diagonal wins a tie. */
KERNEL_FUNCTION int64_t with_diagonal(const Problem *p, int64_t key, int32_t diagonal) {
    return key << DIAGONAL_BITS | (all_diagonals(p).hi - diagonal);
}
KERNEL_FUNCTION int32_t diagonal_in(const Problem *p, int64_t key) {
    return all_diagonals(p).hi - (int32_t)(key & DIAGONAL_MASK);
}

/* End points rank by reward * offset - penalty, and then by the earlier step. */
KERNEL_FUNCTION int64_t end_key(const Problem *p, WavefrontPoint point, int32_t step) {
    const int64_t value = p->params.reward * point.offset + EPOCH_STEPS - step;
    return with_diagonal(p, value << EPOCH_BITS | (EPOCH_STEPS - 1 - step), point.diagonal);
}

KERNEL_FUNCTION int32_t step_in(int64_t key) {
    return EPOCH_STEPS - 1 - (int32_t)(key >> DIAGONAL_BITS & (EPOCH_STEPS - 1));
}

KERNEL_FUNCTION WavefrontPoint end_in(const Problem *p, int64_t key) {
    const int32_t diagonal = diagonal_in(p, key),
                  rewarded = (int32_t)(key >> (DIAGONAL_BITS + EPOCH_BITS)) - EPOCH_STEPS + step_in(key);
    return (WavefrontPoint){
        p->params.reward > 0 ? rewarded / p->params.reward : last_offset(&p->texts, diagonal), diagonal};
}

/* How far a point has come, from 1: in query bases, plus target bases if the alignment is global. */
KERNEL_FUNCTION int32_t progress_of(const Problem *p, WavefrontPoint point) {
    return 1 + (p->params.mode == MODE_GLOBAL ? 2 * point.offset + point.diagonal : point.offset);
}

/* A range that fits one tile needs no halo, only a null diagonal on either side. */
KERNEL_FUNCTION int32_t diagonals_per_tile(Diagonals range, int32_t tile_width) {
    return width_of(range) + 2 <= tile_width ? tile_width : tile_width - 2 * EPOCH_STEPS;
}

KERNEL_FUNCTION int32_t tiles_in(Diagonals range, int32_t tile_width) {
    const int32_t each = diagonals_per_tile(range, tile_width);
    return (width_of(range) + each - 1) / each;
}

KERNEL_FUNCTION void load_tile(Team team, const Wavefronts *w, const Snapshots *snapshots,
                               const Epoch *epoch) {
    const int32_t rows = all_rows(w->penalties);
    const Diagonals kept = epoch->number > 0 ? overlap_of(epoch->before, epoch->range) : (Diagonals){1, 0};
    FOR_LANES (team, column, 0, w->width) {
        const int32_t k = w->first_diagonal + column;
        for (int32_t row = 0; row < rows; row++)
            set_offset(w, row, column,
                       holds(kept, k)
                           ? AT(snapshot_row(snapshots, rows, epoch->from, row), k - epoch->before.lo)
                           : NO_OFFSET);
    }
    team_sync(team);
}

/* Returns this lane's key for the furthest point. */
KERNEL_FUNCTION int64_t store_tile(Team team, const Problem *p, const Wavefronts *w,
                                   const Snapshots *snapshots, const Epoch *epoch, Diagonals own) {
    const int32_t rows = all_rows(w->penalties);
    int64_t furthest = 0;
    FOR_LANES (team, k, own.lo, own.hi + 1) {
        WavefrontPoint point = {NO_OFFSET, k};
        for (int32_t row = 0; row < rows; row++) {
            const int32_t offset = offset_at(w, row, k - w->first_diagonal);
            AT(snapshot_row(snapshots, rows, epoch->to, row), k - epoch->range.lo) = offset;
            point.offset = max32(point.offset, offset);
        }
        if (point.offset >= 0) furthest = max64(furthest, with_diagonal(p, progress_of(p, point), k));
    }
    if (team_leads(team) && own.lo == epoch->range.lo) AT(snapshots->ranges, epoch->to) = epoch->range;
    return furthest;
}

KERNEL_FUNCTION void start_alignments(Team team, const Wavefronts *w, Diagonals starts) {
    wavefronts_enter(team, w, starts);
    FOR_LANES (team, k, starts.lo, starts.hi + 1) wavefronts_extend(w, k);
    team_sync(team);
}

/* Returns whether an alignment ends on this diagonal with the whole query, in which case no later one can be
 * better. */
KERNEL_FUNCTION bool look_for_end(const Problem *p, const Wavefronts *w, int32_t diagonal, BestPoints *best) {
    const WavefrontPoint point = {offset_at(w, row_of(w, WAVE_M, 0), diagonal - w->first_diagonal), diagonal};
    if (!may_end_at(p, point)) return false;
    best->end = max64(best->end, end_key(p, point, w->penalty % EPOCH_STEPS));
    return point.offset == p->texts.query.length;
}

/* Computes the wavefronts of one penalty, and returns whether they hold the best end. A lane looks only at
 * diagonals that it has computed. The global case is no loop, since gcc 12.2 at -O3 drops the body of one
 * over a single diagonal. */
KERNEL_FUNCTION bool take_step(Team team, const Problem *p, Wavefronts *w, Diagonals range,
                               BestPoints *best) {
    wavefronts_advance(team, w, range);
    if (w->penalty == 0 || p->params.mode == MODE_OVERLAP)
        start_alignments(team, w, overlap_of(starts_at(p, w->penalty), range));
    if (p->params.mode == MODE_GLOBAL) {
        const int32_t last = corner_of(p).diagonal;
        return team_any(team, holds(range, last) && (last - range.lo) % team_size(team) == team_lane(team) &&
                                  look_for_end(p, w, last, best));
    }
    bool complete = false;
    FOR_LANES (team, k, range.lo, range.hi + 1) complete |= look_for_end(p, w, k, best);
    return team_any(team, complete);
}

/* The diagonals from which an end can still be reached, since a path crosses at most one for each penalty. A
 * band needs the others too, since it follows the furthest point. */
KERNEL_FUNCTION Diagonals within_reach_of_end(const Problem *p, int32_t penalty) {
    return p->params.band > 0 ? all_diagonals(p) : widened(end_diagonals(p), p->max_penalty - penalty + 1);
}

KERNEL_FUNCTION TracebackMatrix no_traceback(void) { return (TracebackMatrix){{NULL, 0}, 0, 0, 0}; }

/* Each lane returns the best points of its own diagonals. The caller combines them. */
KERNEL_FUNCTION BestPoints run_tile(Team team, const Problem *p, const Snapshots *snapshots,
                                    const Epoch *epoch, int32_t tile, int32_t tile_width,
                                    TracebackMatrix matrix) {
    const int32_t each = diagonals_per_tile(epoch->range, tile_width), lo = epoch->range.lo + tile * each;
    const Diagonals own = {lo, min32(lo + each - 1, epoch->range.hi)};
    const Diagonals columns = overlap_of(widened(own, EPOCH_STEPS), widened(epoch->range, 1));
    Wavefronts w =
        wavefronts_before(&team, epoch->number * EPOCH_STEPS, p->params.penalties, p->texts, columns, matrix);
    BestPoints best = {0, 0};
    bool complete = false;
    load_tile(team, &w, snapshots, epoch);
    for (int32_t step = 0; step < epoch->steps && !complete; step++) {
        const Diagonals reached = overlap_of(overlap_of(widened(epoch->before, step + 1), epoch->range),
                                             within_reach_of_end(p, w.penalty + 1));
        complete = take_step(team, p, &w, overlap_of(reached, widened(own, EPOCH_STEPS - 1 - step)), &best);
    }
    if (!complete && epoch->to != NO_SLOT) best.furthest = store_tile(team, p, &w, snapshots, epoch, own);
    team_sync(team);
    return best;
}

/* One team takes all of an epoch's tiles in turn. */
KERNEL_FUNCTION BestPoints run_epoch(Team team, const Problem *p, const Snapshots *snapshots,
                                     const Epoch *epoch, int32_t tile_width, TracebackMatrix matrix) {
    BestPoints all = {0, 0};
    for (int32_t tile = 0, tiles = tiles_in(epoch->range, tile_width); tile < tiles; tile++) {
        const BestPoints one = run_tile(team, p, snapshots, epoch, tile, tile_width, matrix);
        all = (BestPoints){max64(all.end, one.end), max64(all.furthest, one.furthest)};
    }
    return all;
}

#endif
