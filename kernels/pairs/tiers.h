/* The narrow and the wide tier: a warp, or a block, takes a pair from start to end. A pair that
 * outgrows its tier's snapshots is put on the next tier's list, and starts again there. */
#ifndef KERNELS_PAIRS_TIERS_H
#define KERNELS_PAIRS_TIERS_H

#include "kernels/pairs/retrace.h"

typedef struct {
    uint32_t pair;
    int32_t width; /* that it will likely need */
} Promotion;
DEFINE_SPAN(Promotion, Promotion);

enum { PROMOTED_COUNT, PROMOTED_WIDTH, PAIRS_TAKEN, TIER_COUNTERS };

typedef struct {
    PairBatch batch;
    PromotionSpan todo; /* empty for every pair of the batch */
    PromotionSpan promoted;
    U32Span counters;
    SnapshotStore store;
    int32_t tile_width;
    ByteSpan spill; /* shares that stand in for scratch memory, where large penalties need too much */
    size_t spill_share;
} TierArgs;

KERNEL_FUNCTION Team with_spill(Team team, const TierArgs *args, uint32_t item) {
    team.scratch = VIEW(Byte, args->spill, item * args->spill_share, args->spill_share);
    return team;
}

KERNEL_FUNCTION void promote(const TierArgs *args, uint32_t pair, int32_t width) {
    AT(args->promoted, atomic_add(&AT(args->counters, PROMOTED_COUNT), 1)) = (Promotion){pair, width};
    atomic_max(&AT(args->counters, PROMOTED_WIDTH), (uint32_t)width);
}

KERNEL_FUNCTION int32_t most_runs(int32_t edits) { return 2 * edits + 1; }

/* Traces a finished sweep back, or promotes an outgrown one. */
KERNEL_FUNCTION void conclude(Team team, const TierArgs *args, uint32_t pair, const Problem *p,
                              const Snapshots *snapshots, const Sweep *sweep) {
    if (sweep->state == SWEEP_OUTGROWN) {
        if (team_leads(team)) promote(args, pair, likely_width(p, sweep));
        return;
    }
    const bool traced = p->rules.traced && sweep->penalty >= 0;
    PairResult result = {sweep->penalty, sweep->end, traceback_from(0, 0), 0, 0, 0};
    if (traced)
        result.walk = retrace(team, p, snapshots, sweep, args->tile_width, edits_of(&args->batch, pair));
    if (!team_leads(team)) return;
    if (traced)
        result.first_run = atomic_add(&AT(args->batch.run_count, 0), (uint32_t)most_runs(result.walk.edits));
    AT(args->batch.results, pair) = result;
}

KERNEL_FUNCTION Sweep run_sweep(Team team, const Problem *p, const Snapshots *snapshots, int32_t tile_width) {
    Sweep sweep = sweep_start(p, snapshots);
    while (sweep.state == SWEEP_GOES_ON) {
        if (team_leads(team)) remember_centre(snapshots, &sweep.epoch);
        const Sighting own = run_epoch(team, p, snapshots, &sweep.epoch, tile_width);
        const int64_t end = team_any(team, own.end > 0) ? team_max64(team, own.end) : 0;
        sweep_advance(p, snapshots, &sweep, (Sighting){end, team_max64(team, own.furthest)});
    }
    return sweep;
}

/* A narrow band finds some alignment, mostly the best, at little cost. With its penalty as the
 * limit, the exact sweep can leave out every cell too far from the end: half of them. */
enum { SCOUT_BAND = 16 };

KERNEL_FUNCTION int32_t scout(Team team, Problem p, const Snapshots *snapshots, int32_t tile_width) {
    p.rules.band = SCOUT_BAND;
    const Sweep sweep = run_sweep(team, &p, snapshots, tile_width);
    return sweep.penalty >= 0 ? sweep.penalty : p.max_penalty;
}

KERNEL_FUNCTION void align_pair(Team team, const TierArgs *args, uint32_t pair, const Snapshots *snapshots,
                                bool scouts) {
    Problem p = problem_of(&args->batch, pair);
    const Sweep sweep = run_sweep(team, &p, snapshots, args->tile_width);
    if (scouts && sweep.state == SWEEP_OUTGROWN && p.rules.mode == MODE_GLOBAL && p.rules.band == 0) {
        p.max_penalty = scout(team, p, snapshots, args->tile_width);
        team_sync(team);
        if (team_leads(team)) AT(args->batch.pairs, pair).max_penalty = p.max_penalty;
    }
    conclude(team, args, pair, &p, snapshots, &sweep);
}

/* An item is one share of the snapshots. Its team takes pairs until none is left. */
KERNEL_FUNCTION void align_pairs_in_turn(Team team, const TierArgs *args, uint32_t item, bool scouts) {
    const Snapshots snapshots = snapshots_of(&args->store, all_rows(args->batch.rules.penalties), item);
    const size_t count = args->todo.length > 0 ? args->todo.length : args->batch.pairs.length;
    for (;;) {
        const uint32_t next = (uint32_t)team_from_leader(
            team, team_leads(team) ? (int32_t)atomic_add(&AT(args->counters, PAIRS_TAKEN), 1) : 0);
        if (next >= count) return;
        align_pair(team, args, args->todo.length > 0 ? AT(args->todo, next).pair : next, &snapshots, scouts);
    }
}

KERNEL_FUNCTION void align_narrow_pairs(Team team, const TierArgs *args, uint32_t item) {
    align_pairs_in_turn(team, args, item, true);
}

/* Two calls, so that in the usual one nvcc knows that scratch is shared memory. */
KERNEL_FUNCTION void align_wide_pairs(Team team, const TierArgs *args, uint32_t item) {
    if (args->spill_share == 0) align_pairs_in_turn(team, args, item, false);
    else align_pairs_in_turn(with_spill(team, args, item), args, item, false);
}

#endif
