/* Traceback. The narrow tier has a traceback matrix, which holds most of its pairs. For all others, each
 * epoch is computed again from the nearest snapshot, but only within the cone (problem.h) of the cell that
 * the traceback has reached. Cells in the cone come out as they did in the sweep, so the path is the one that
 * a full matrix would give. */
#ifndef KERNELS_PAIRS_RETRACE_H
#define KERNELS_PAIRS_RETRACE_H

#include "kernels/pairs/sweep.h"

/* TRACED_WIDTH is the widest cone of one epoch. The smallest tile holds that cone, and has an epoch's worth
 * of diagonals between its two halos. */
enum { TRACED_WIDTH = 2 * EPOCH_STEPS + 1, LEAST_TILE_WIDTH = 3 * EPOCH_STEPS };

KERNEL_FUNCTION size_t pair_scratch_size(Penalties penalties, int32_t tile_width) {
    const size_t sweeping = wavefronts_scratch_size(penalties, LETTERS, tile_width);
    const size_t tracing = SCRATCH_SIZE(Byte, EPOCH_STEPS * TRACED_WIDTH) +
                           wavefronts_scratch_size(penalties, LETTERS, TRACED_WIDTH + 2);
    return sweeping > tracing ? sweeping : tracing;
}

/* Plans to compute epoch `number` again, limited to the cells that can lead to the traceback's cell. */
KERNEL_FUNCTION Epoch epoch_towards(const Problem *p, const Snapshots *snapshots, int32_t spacing,
                                    int32_t number, const Traceback *walk) {
    const int32_t first = number * EPOCH_STEPS, from = slot_of(snapshots, spacing, number);
    const int32_t centre = snapshots->centres.length > 0 ? AT(snapshots->centres, number) : 0;
    const Diagonals before = number > 0 ? AT(snapshots->ranges, from) : starts_at(p, 0);
    const Diagonals cone =
        overlap_of(cone_of(p, (Diagonals){walk->diagonal, walk->diagonal}, walk->penalty - first),
                   cone_of(p, end_diagonals(p), p->max_penalty - first));
    const bool last = walk->penalty < first + EPOCH_STEPS;
    return (Epoch){.number = number,
                   .steps = last ? walk->penalty - first + 1 : EPOCH_STEPS,
                   .before = before,
                   .range = next_range(p, number, before, centre, cone),
                   .centre = centre,
                   .from = from,
                   .to = last ? NO_SLOT : slot_of(snapshots, spacing, number + 1)};
}

KERNEL_FUNCTION Traceback walk_through_epoch(Team team, const Problem *p, const Snapshots *snapshots,
                                             const Epoch *epoch, Traceback walk, U32View edits) {
    const TracebackMatrix matrix = {SCRATCH(Byte, &team, EPOCH_STEPS * TRACED_WIDTH),
                                    epoch->number * EPOCH_STEPS, epoch->range.lo, TRACED_WIDTH};
    run_tile(team, p, snapshots, epoch, 0, LEAST_TILE_WIDTH, matrix);
    if (team_leads(team)) trace_edits(&walk, p->params.penalties, &matrix, edits);
    walk.penalty = team_from_leader(team, walk.penalty);
    walk.diagonal = team_from_leader(team, walk.diagonal);
    walk.wave = team_from_leader(team, walk.wave);
    return walk;
}

/* Lists the edits of the sweep's best alignment. Only the leading lane returns the right number of edits. */
KERNEL_FUNCTION Traceback retrace(Team team, const Problem *p, const Snapshots *snapshots, const Sweep *sweep,
                                  int32_t tile_width, U32View edits) {
    const int32_t spacing = spacing_at(snapshots->checkpoints, sweep->epoch.number);
    Traceback walk = traceback_from(sweep->penalty, sweep->end.diagonal);
    if (sweep->is_recorded) {
        const TracebackMatrix matrix = matrix_of(p, snapshots);
        if (team_leads(team)) trace_edits(&walk, p->params.penalties, &matrix, edits);
        return walk;
    }
    for (int32_t number = sweep->epoch.number; walk.wave != FROM_START;) {
        number = kept_before(spacing, number, walk.penalty / EPOCH_STEPS);
        const Epoch epoch = epoch_towards(p, snapshots, spacing, number, &walk);
        if (epoch.to == NO_SLOT) {
            walk = walk_through_epoch(team, p, snapshots, &epoch, walk, edits);
        } else {
            run_epoch(team, p, snapshots, &epoch, tile_width, no_traceback());
            number++;
        }
    }
    return walk;
}

#endif
