/* The huge tier: every tile of an epoch gets a block of its own. The tier's pairs go through their
 * epochs side by side, so that one child grid serves them all. See kernels/core/loop.h. */
#ifndef KERNELS_PAIRS_HUGE_H
#define KERNELS_PAIRS_HUGE_H

#include "kernels/core/loop.h"
#include "kernels/pairs/tiers.h"

/* Each pair of `tier.todo` has a share of the snapshot store, and an element of `sweeps` and
 * `best_points`. */
typedef struct {
    TierArgs tier;
    SweepSpan sweeps;
    BestPointsSpan best_points;
    LoopControlSpan control;
} HugeArgs;

KERNEL_FUNCTION Problem huge_problem(const HugeArgs *args, uint32_t share) {
    return problem_of(&args->tier.batch, AT(args->tier.todo, share).pair);
}

KERNEL_FUNCTION Snapshots huge_snapshots(const HugeArgs *args, uint32_t share) {
    return snapshots_of(&args->tier.store, all_rows(args->tier.batch.params.penalties), share);
}

KERNEL_FUNCTION void check_child_memory(const HugeArgs *args) {
    (void)args;
    CHECK_GLOBAL(args->tier.batch.pairs);
    CHECK_GLOBAL(args->tier.batch.letters);
    CHECK_GLOBAL(args->tier.todo);
    CHECK_GLOBAL(args->tier.store.cells);
    CHECK_GLOBAL(args->tier.store.ranges);
    CHECK_GLOBAL(args->tier.spill);
    CHECK_GLOBAL(args->sweeps);
    CHECK_GLOBAL(args->best_points);
    CHECK_GLOBAL(args->control);
}

/* Takes in the result of the pair's last epoch, and returns how many tiles its next epoch has. */
KERNEL_FUNCTION int32_t schedule_pair(const HugeArgs *args, uint32_t share, bool starting) {
    const Problem p = huge_problem(args, share);
    const Snapshots snapshots = huge_snapshots(args, share);
    Sweep sweep = starting ? sweep_start(&p, &snapshots) : AT(args->sweeps, share);
    if (!starting && sweep.state == SWEEP_RUNNING)
        sweep_advance(&p, &snapshots, &sweep, AT(args->best_points, share));
    AT(args->sweeps, share) = sweep;
    AT(args->best_points, share) = (BestPoints){0, 0};
    if (sweep.state != SWEEP_RUNNING) return 0;
    remember_centre(&snapshots, &sweep.epoch);
    return tiles_in(sweep.epoch.range, args->tier.tile_width);
}

/* Gives the next round as many items for each pair as the widest pair has tiles. */
KERNEL_FUNCTION void schedule_huge_pairs(Team team, const HugeArgs *args, uint32_t item) {
    (void)item;
    const bool starting = AT(args->control, 0).items == 0;
    int32_t tiles = 0;
    FOR_LANES (team, share, 0, (int32_t)args->sweeps.length)
        tiles = max32(tiles, schedule_pair(args, (uint32_t)share, starting));
    tiles = team_max(team, tiles);
    check_child_memory(args);
    if (team_leads(team)) AT(args->control, 0).items = (uint32_t)tiles * (uint32_t)args->sweeps.length;
}

KERNEL_FUNCTION void advance_tile(Team team, const HugeArgs *args, uint32_t share, int32_t tile) {
    const Sweep sweep = AT(args->sweeps, share);
    if (sweep.state != SWEEP_RUNNING || tile >= tiles_in(sweep.epoch.range, args->tier.tile_width)) return;
    const Problem p = huge_problem(args, share);
    const Snapshots snapshots = huge_snapshots(args, share);
    const BestPoints own =
        run_tile(team, &p, &snapshots, &sweep.epoch, tile, args->tier.tile_width, no_traceback());
    const int64_t end = team_max64(team, own.end), furthest = team_max64(team, own.furthest);
    if (!team_leads(team)) return;
    atomic_max64(&AT(args->best_points, share).end, end);
    atomic_max64(&AT(args->best_points, share).furthest, furthest);
}

KERNEL_FUNCTION void advance_huge_pairs(Team team, const HugeArgs *args, uint32_t item) {
    const uint32_t pairs = (uint32_t)args->sweeps.length;
    if (args->tier.spill_share == 0) advance_tile(team, args, item % pairs, (int32_t)(item / pairs));
    else advance_tile(with_spill(team, &args->tier, item), args, item % pairs, (int32_t)(item / pairs));
}

/* One block traces a pair back, since the cones that a traceback computes are narrow. */
KERNEL_FUNCTION void finish_huge_pairs(Team team, const HugeArgs *args, uint32_t item) {
    const Problem p = huge_problem(args, item);
    const Snapshots snapshots = huge_snapshots(args, item);
    const Sweep sweep = AT(args->sweeps, item);
    const uint32_t pair = AT(args->tier.todo, item).pair;
    if (args->tier.spill_share == 0) finish_or_promote(team, &args->tier, pair, &p, &snapshots, &sweep);
    else finish_or_promote(with_spill(team, &args->tier, item), &args->tier, pair, &p, &snapshots, &sweep);
}

#endif
