/* The narrow and the wide tier: a warp, or a block, takes a pair from start to end. A pair that
 * outgrows its tier's snapshots is put on the next tier's list, and starts again there. */
#ifndef KERNELS_PAIRS_TIERS_H
#define KERNELS_PAIRS_TIERS_H

#include "kernels/pairs/retrace.h"

/* A pair on the next tier's list. */
typedef struct {
    uint32_t pair;
    int32_t width; /* the diagonals that the pair will likely need */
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
    ByteSpan spill; /* global memory that replaces scratch memory when large penalties need too much of it */
    size_t spill_share; /* each team's bytes of `spill`; 0 if scratch memory is enough */
} TierArgs;

KERNEL_FUNCTION Team with_spill(Team team, const TierArgs *args, uint32_t item) {
    team.scratch = VIEW(Byte, args->spill, item * args->spill_share, args->spill_share);
    return team;
}

KERNEL_FUNCTION void promote(const TierArgs *args, uint32_t pair, int32_t width) {
    AT(args->promoted, atomic_add(&AT(args->counters, PROMOTED_COUNT), 1)) = (Promotion){pair, width};
    atomic_max(&AT(args->counters, PROMOTED_WIDTH), (uint32_t)width);
}

KERNEL_FUNCTION int32_t most_ops(int32_t edits) { return 2 * edits + 1; }

/* Traces a finished sweep back, or promotes an outgrown one. */
KERNEL_FUNCTION void finish_or_promote(Team team, const TierArgs *args, uint32_t pair, const Problem *p,
                                       const Snapshots *snapshots, const Sweep *sweep) {
    if (sweep->state == SWEEP_OUTGROWN) {
        if (team_leads(team)) promote(args, pair, likely_width(p, sweep));
        return;
    }
    const bool traced = p->params.traced && sweep->penalty >= 0;
    PairResult result = {.penalty = sweep->penalty,
                         .end = sweep->end,
                         .walk = traceback_from(0, 0),
                         .first_op = 0,
                         .ops = 0,
                         .matches = 0};
    if (traced)
        result.walk = retrace(team, p, snapshots, sweep, args->tile_width, edits_of(&args->batch, pair));
    if (!team_leads(team)) return;
    if (traced)
        result.first_op = atomic_add(&AT(args->batch.op_count, 0), (uint32_t)most_ops(result.walk.edits));
    AT(args->batch.results, pair) = result;
}

KERNEL_FUNCTION Sweep run_sweep(Team team, Problem *p, const Snapshots *snapshots, int32_t tile_width,
                                bool guesses_limit) {
    const TracebackMatrix matrix = matrix_of(p, snapshots);
    Sweep sweep = sweep_start(p, snapshots);
    sweep.is_recorded = p->params.traced;
    while (sweep.state == SWEEP_RUNNING) {
        if (team_leads(team)) remember_centre(snapshots, &sweep.epoch);
        sweep.is_recorded &= has_room_for(&matrix, &sweep.epoch);
        const BestPoints own = run_epoch(team, p, snapshots, &sweep.epoch, tile_width,
                                         sweep.is_recorded ? matrix : no_traceback());
        const int64_t end = team_any(team, own.end > 0) ? team_max64(team, own.end) : 0;
        sweep_advance(p, snapshots, &sweep, (BestPoints){end, team_max64(team, own.furthest)});
        if (guesses_limit && sweep.state != SWEEP_DONE) guess_limit(p, snapshots, &sweep);
    }
    return sweep;
}

/* A sweep that finds nothing within a limit that it has guessed starts again without. If it finds an end, the
 * problem keeps that limit, so that the traceback stays within the sweep's diagonals. */
KERNEL_FUNCTION Sweep find_best_end(Team team, Problem *p, const Snapshots *snapshots, int32_t tile_width,
                                    bool guesses_limit) {
    for (const int32_t given = p->max_penalty;; guesses_limit = false) {
        const Sweep sweep = run_sweep(team, p, snapshots, tile_width, guesses_limit);
        if (sweep.penalty >= 0 || p->max_penalty == given) return sweep;
        p->max_penalty = given;
        if (sweep.state == SWEEP_OUTGROWN) return sweep;
    }
}

/* With an epoch's drift on each side, this band is under 100 diagonals wide, which a warp takes as one
 * tile. */
enum { UPPER_BOUND_BAND = 16 };

/* A banded sweep finds some alignment, usually the best, at little cost. With that alignment's penalty as its
 * limit, the exact sweep can leave out the half of the cells that are too far from the end to reach it. */
KERNEL_FUNCTION int32_t banded_upper_bound(Team team, Problem p, const Snapshots *snapshots,
                                           int32_t tile_width) {
    p.params.band = UPPER_BOUND_BAND;
    p.params.traced = false;
    const Sweep sweep = run_sweep(team, &p, snapshots, tile_width, false);
    return sweep.penalty >= 0 ? sweep.penalty : p.max_penalty;
}

KERNEL_FUNCTION void align_pair(Team team, const TierArgs *args, uint32_t pair, const Snapshots *snapshots,
                                bool bounds_penalty) {
    Problem p = problem_of(&args->batch, pair);
    bounds_penalty &= p.params.mode == MODE_GLOBAL && p.params.band == 0;
    const Sweep sweep = find_best_end(team, &p, snapshots, args->tile_width, bounds_penalty);
    if (bounds_penalty && sweep.state == SWEEP_OUTGROWN) {
        p.max_penalty = banded_upper_bound(team, p, snapshots, args->tile_width);
        team_sync(team);
        if (team_leads(team)) AT(args->batch.pairs, pair).max_penalty = p.max_penalty;
    }
    finish_or_promote(team, args, pair, &p, snapshots, &sweep);
}

/* An item is one share of the snapshots. Its team takes pairs until none is left. */
KERNEL_FUNCTION void align_pairs_in_turn(Team team, const TierArgs *args, uint32_t item,
                                         bool bounds_penalty) {
    const Snapshots snapshots = snapshots_of(&args->store, all_rows(args->batch.params.penalties), item);
    const size_t count = args->todo.length > 0 ? args->todo.length : args->batch.pairs.length;
    for (;;) {
        const uint32_t next = (uint32_t)team_from_leader(
            team, team_leads(team) ? (int32_t)atomic_add(&AT(args->counters, PAIRS_TAKEN), 1) : 0);
        if (next >= count) return;
        align_pair(team, args, args->todo.length > 0 ? AT(args->todo, next).pair : next, &snapshots,
                   bounds_penalty);
    }
}

KERNEL_FUNCTION void align_narrow_pairs(Team team, const TierArgs *args, uint32_t item) {
    align_pairs_in_turn(team, args, item, true);
}

/* The call is written twice, so that without a spill nvcc knows that scratch is shared memory. */
KERNEL_FUNCTION void align_wide_pairs(Team team, const TierArgs *args, uint32_t item) {
    if (args->spill_share == 0) align_pairs_in_turn(team, args, item, false);
    else align_pairs_in_turn(with_spill(team, args, item), args, item, false);
}

#endif
