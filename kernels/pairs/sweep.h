/* The sweep is WFA's forward pass, which finds a pair's best end point, an epoch at a time. These functions
 * only plan the next epoch; each tier runs the epochs in its own way. */
#ifndef KERNELS_PAIRS_SWEEP_H
#define KERNELS_PAIRS_SWEEP_H

#include "kernels/pairs/tile.h"

typedef enum {
    SWEEP_RUNNING,
    SWEEP_DONE,
    SWEEP_OUTGROWN, /* the next epoch is wider than the tier's snapshots */
} SweepState;

typedef struct {
    SweepState state;
    Epoch epoch;     /* the next epoch, or the last one once the sweep is done */
    int32_t penalty; /* of the best end point so far; negative until one is found */
    WavefrontPoint end;
    int32_t progress; /* the highest progress_of() so far */
    bool is_recorded; /* every epoch so far is in the traceback matrix */
} Sweep;
DEFINE_SPAN(Sweep, Sweep);

/* The diagonals of epoch `number`: reachable from `before`, the previous epoch's diagonals, and in `cone`. */
KERNEL_FUNCTION Diagonals next_range(const Problem *p, int32_t number, Diagonals before, int32_t centre,
                                     Diagonals cone) {
    const Drift drift = drift_within(p, EPOCH_STEPS), so_far = drift_within(p, (number + 1) * EPOCH_STEPS);
    const Diagonals reachable = overlap_of(drifted(starts_at(p, 0), so_far), all_diagonals(p));
    if (p->params.band > 0 && number > 0)
        before = overlap_of(before, widened((Diagonals){centre, centre}, p->params.band));
    return overlap_of(overlap_of(drifted(before, drift), reachable), cone);
}

KERNEL_FUNCTION int32_t score_of(const Problem *p, WavefrontPoint end, int32_t penalty) {
    return p->params.reward * end.offset - penalty;
}

/* The highest penalty that could still give a better end point. */
KERNEL_FUNCTION int32_t last_useful_penalty(const Problem *p, const Sweep *sweep) {
    if (sweep->penalty < 0) return p->max_penalty;
    return min32(p->max_penalty,
                 p->params.reward * p->texts.query.length - score_of(p, sweep->end, sweep->penalty) - 1);
}

KERNEL_FUNCTION void plan_epoch(const Problem *p, const Snapshots *snapshots, Sweep *sweep, int32_t number,
                                Diagonals before, int32_t centre) {
    const int32_t first = number * EPOCH_STEPS,
                  steps = min32(last_useful_penalty(p, sweep) - first + 1, EPOCH_STEPS);
    const Diagonals range =
        next_range(p, number, before, centre, cone_of(p, end_diagonals(p), p->max_penalty - first));
    sweep->state = steps <= 0 || width_of(range) <= 0   ? SWEEP_DONE
                   : width_of(range) > snapshots->width ? SWEEP_OUTGROWN
                                                        : SWEEP_RUNNING;
    if (sweep->state == SWEEP_DONE) return;
    const int32_t to = slot_of(snapshots, spacing_at(snapshots->checkpoints, number + 1), number + 1);
    sweep->epoch = (Epoch){.number = number,
                           .steps = steps,
                           .before = before,
                           .range = range,
                           .centre = centre,
                           .from = sweep->epoch.to,
                           .to = to};
}

KERNEL_FUNCTION Sweep sweep_start(const Problem *p, const Snapshots *snapshots) {
    const Epoch none = {.number = 0,
                        .steps = 0,
                        .before = {0, 0},
                        .range = {0, 0},
                        .centre = 0,
                        .from = NO_SLOT,
                        .to = NO_SLOT};
    Sweep sweep = {.state = SWEEP_RUNNING,
                   .epoch = none,
                   .penalty = -1,
                   .end = {0, 0},
                   .progress = 1,
                   .is_recorded = false};
    plan_epoch(p, snapshots, &sweep, 0, starts_at(p, 0), 0);
    return sweep;
}

/* Takes in what the epoch found, and plans the next. The band follows the furthest point. */
KERNEL_FUNCTION void sweep_advance(const Problem *p, const Snapshots *snapshots, Sweep *sweep,
                                   BestPoints best) {
    if (best.end > 0) {
        const int32_t penalty = sweep->epoch.number * EPOCH_STEPS + step_in(best.end);
        const WavefrontPoint end = end_in(p, best.end);
        if (sweep->penalty < 0 || score_of(p, end, penalty) > score_of(p, sweep->end, sweep->penalty)) {
            sweep->penalty = penalty;
            sweep->end = end;
        }
    }
    sweep->progress = max32(sweep->progress, (int32_t)(best.furthest >> DIAGONAL_BITS));
    const int32_t centre = best.furthest > 0 ? diagonal_in(p, best.furthest) : sweep->epoch.centre;
    plan_epoch(p, snapshots, sweep, sweep->epoch.number + 1, sweep->epoch.range, centre);
}

/* Records the band's centre, because the traceback must move the band as the sweep did. */
KERNEL_FUNCTION void remember_centre(const Snapshots *snapshots, const Epoch *epoch) {
    if (snapshots->centres.length > 0) AT(snapshots->centres, epoch->number) = epoch->centre;
}

KERNEL_FUNCTION TracebackMatrix matrix_of(const Problem *p, const Snapshots *snapshots) {
    return (TracebackMatrix){snapshots->matrix, 0, max32(all_diagonals(p).lo, -snapshots->width / 2),
                             snapshots->width};
}

KERNEL_FUNCTION bool has_room_for(const TracebackMatrix *matrix, const Epoch *epoch) {
    return epoch->range.lo >= matrix->first_diagonal &&
           epoch->range.hi < matrix->first_diagonal + matrix->width &&
           (size_t)(epoch->number * EPOCH_STEPS + epoch->steps) * (size_t)matrix->width <=
               matrix->bytes.length;
}

/* A penalty that a global alignment seldom exceeds. It lets the rest of the pair be half as divergent again
 * as the part so far, with a few more edits, and a gap to the end's diagonal. */
KERNEL_FUNCTION int64_t likely_penalty(const Problem *p, const Sweep *sweep) {
    enum { SPARE_EDITS = 4 };
    const Penalties penalties = p->params.penalties;
    const int64_t spent = (int64_t)sweep->epoch.number * EPOCH_STEPS,
                  rest = spent * (progress_of(p, corner_of(p)) - sweep->progress) / sweep->progress,
                  gap = abs64(corner_of(p).diagonal - sweep->epoch.centre) * penalties.first.deletion.extend;
    return spent + max64(rest + rest / 2 + gap + SPARE_EDITS * ring_rows(penalties, WAVE_M), EPOCH_STEPS);
}

/* Lowers the problem's limit to the likely penalty, once that spares the next epoch some diagonals. The sweep
 * then finds the same alignment, or none. */
KERNEL_FUNCTION void guess_limit(Problem *p, const Snapshots *snapshots, Sweep *sweep) {
    const Epoch next = sweep->epoch;
    Problem guessed = *p;
    guessed.max_penalty = (int32_t)min64(likely_penalty(p, sweep), p->max_penalty);
    const Diagonals useful = within_reach_of_end(&guessed, (next.number + 1) * EPOCH_STEPS);
    if (useful.lo <= next.range.lo && useful.hi >= next.range.hi) return;
    *p = guessed;
    sweep->epoch.to = next.from;
    plan_epoch(p, snapshots, sweep, next.number, next.before, next.centre);
}

/* An upper bound on a sweep's width. A global sweep widens from its start and narrows again towards its
 * end. */
KERNEL_FUNCTION int64_t greatest_width(const Problem *p) {
    const Drift drift = drift_within(p, EPOCH_STEPS);
    const int64_t diamond = (int64_t)(p->max_penalty / EPOCH_STEPS + 2) * (drift.down + drift.up) / 2 + 3;
    const int64_t banded = p->params.band > 0 ? 2 * ((int64_t)p->params.band + EPOCH_STEPS) + 1 : INT32_MAX;
    return min64(min64(p->params.mode == MODE_GLOBAL ? diamond : INT32_MAX, banded),
                 width_of(all_diagonals(p)));
}

/* The width that an outgrown sweep will likely need, with a quarter to spare, if the rest of the pair is as
 * divergent as the part so far. It asks for at least 1.5 times its present width, so that restarts after a
 * low estimate cost a bounded share of the work. */
KERNEL_FUNCTION int32_t likely_width(const Problem *p, const Sweep *sweep) {
    const int64_t width = width_of(sweep->epoch.range),
                  grown = min64(width, (int64_t)2 * EPOCH_STEPS * sweep->epoch.number);
    const int64_t likely = width + grown * (progress_of(p, corner_of(p)) - sweep->progress) / sweep->progress;
    return (int32_t)max64(min64(max64(likely + likely / 4, width + width / 2), greatest_width(p)), width);
}

#endif
