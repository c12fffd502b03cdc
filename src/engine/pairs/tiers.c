#include "engine/pairs/tiers.h"

#include <math.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "engine/pairs/pair_kernels.h"

/* The narrow tier's warp suits a few diagonals for each lane. The wide tier's block is worth its barriers up
 * to about ten tiles; past that, one pair would hold up its batch. The huge tier's tiles are small, to spread
 * a single pair over the GPU. */
const TierShapes TIER_SHAPES = {
    .narrow = {.width = 512, .tile_width = 256, .checkpoints = 3, .matrix_rows = 416},
    .wide = {.width = 8192, .tile_width = 1000, .checkpoints = 15},
    .huge = {.width = INT32_MAX, .tile_width = 512, .checkpoints = 511},
};

enum {
    WARP_SCRATCH = 16 << 10,  /* a multiprocessor's shared memory then holds a dozen warps */
    BLOCK_SCRATCH = 46 << 10, /* any GPU gives a block 48 KiB */
    SPILLED_TILE_WIDTH = 256, /* the halos are then a quarter of a tile */
    LEAST_CHECKPOINTS = 3,    /* the number must be odd, and an epoch needs two slots: to load and to store */
    WARPS_PER_BLOCK_TEAM = TEAM_SMALL_BLOCK / TEAM_WARP,
};

/* The bytes that a tier's snapshots may take. They are further limited to a sixth of a worker's memory, or a
 * third in the huge tier. A single pair may take more, if even LEAST_CHECKPOINTS need more. */
static const size_t SNAPSHOT_BUDGET = (size_t)384 << 20, HUGE_SNAPSHOT_BUDGET = (size_t)5 << 29;

static size_t snapshot_budget(const TierJob *job) {
    return fit_batch(queue_traits(job->queue), SNAPSHOT_BUDGET, 6);
}
static size_t huge_snapshot_budget(const TierJob *job) {
    return fit_batch(queue_traits(job->queue), HUGE_SNAPSHOT_BUDGET, 3);
}

static int32_t rows_of(const TierJob *job) { return all_rows(job->batch.params.penalties); }

/* Returns the tile width for `scratch` bytes, or 0 if no tile fits. */
static int32_t fit_tile(const TierJob *job, const TierShape *shape, int32_t width, size_t scratch) {
    const int32_t fitting = (int32_t)(scratch / sizeof(OffsetItem) / (size_t)rows_of(job)),
                  wanted = max32(min32(shape->tile_width, width + 2), LEAST_TILE_WIDTH);
    return fitting < LEAST_TILE_WIDTH ? 0 : min32(fitting, wanted);
}

/* Sets all of a store but its spans and number of shares. Without a traceback, the fewest checkpoints do. */
static SnapshotStore plan_store(const TierJob *job, int32_t width, int32_t checkpoints) {
    const int32_t last_snapshot = job->max_penalty / EPOCH_STEPS + 1;
    checkpoints = job->batch.params.traced ? min32(checkpoints, last_snapshot + 1) | 1 : LEAST_CHECKPOINTS;
    return (SnapshotStore){
        .width = width, .checkpoints = checkpoints, .slots = slots_needed(checkpoints, last_snapshot)};
}

static size_t centres_per_share(const TierJob *job) {
    return job->batch.params.band > 0 ? (size_t)job->max_penalty / EPOCH_STEPS + 1 : 0;
}

static size_t cells_per_share(const TierJob *job, const SnapshotStore *store) {
    return (size_t)store->slots * (size_t)rows_of(job) * (size_t)store->width;
}

static size_t matrix_per_share(const SnapshotStore *store) {
    return (size_t)store->matrix_rows * (size_t)store->width;
}

static size_t share_size(const TierJob *job, const SnapshotStore *store) {
    return matrix_per_share(store) + cells_per_share(job, store) * sizeof(OffsetItem) +
           centres_per_share(job) * sizeof(I32Item);
}

static uint32_t shares_within(const TierJob *job, const SnapshotStore *store, size_t budget, size_t wanted) {
    return (uint32_t)max64(min64((int64_t)(budget / share_size(job, store)), (int64_t)wanted), 1);
}

static void borrow_store(const TierJob *job, SnapshotStore *store) {
    store->cells = BORROW(Offset, job->queue, store->shares * cells_per_share(job, store));
    store->ranges = BORROW(Diagonals, job->queue, (size_t)store->shares * (size_t)store->slots);
    store->matrices = BORROW(Byte, job->queue, store->shares * matrix_per_share(store));
    store->centres = BORROW(I32, job->queue, store->shares * centres_per_share(job));
}

/* Sets the tile width, borrows spill memory for `teams` if no tile fits, and returns the scratch size. */
static size_t plan_block_scratch(const TierJob *job, const TierShape *shape, size_t teams, TierArgs *args) {
    args->tile_width = fit_tile(job, shape, args->store.width, BLOCK_SCRATCH);
    const bool spilled = args->tile_width == 0;
    if (spilled) args->tile_width = SPILLED_TILE_WIDTH;
    const size_t scratch = pair_scratch_size(job->batch.params.penalties, args->tile_width);
    args->spill_share = spilled ? scratch : 0;
    args->spill = BORROW(Byte, job->queue, teams * args->spill_share);
    return spilled ? 0 : scratch;
}

/* The pairs that a tier has left for the next. */
typedef struct {
    PromotionSpan list; /* on the device; empty before the first tier, which takes every pair */
    size_t count;
    int32_t width;
} Remaining;

static TierArgs begin_tier(const TierJob *job, const Remaining *remaining) {
    TierArgs args = {.batch = job->batch, .todo = remaining->list};
    args.promoted = BORROW(Promotion, job->queue, remaining->count);
    args.counters = BORROW(U32, job->queue, TIER_COUNTERS);
    queue_clear(job->queue, MEMORY_OF(args.counters));
    return args;
}

static bool end_tier(const TierJob *job, const TierArgs *args, Remaining *remaining, uint64_t *finished,
                     Error *error) {
    const uint32_t *counters = queue_fetch(job->queue, MEMORY_OF(args->counters), error);
    if (!counters) return false;
    *finished += remaining->count - counters[PROMOTED_COUNT];
    *remaining = (Remaining){SUBSPAN(Promotion, args->promoted, 0, counters[PROMOTED_COUNT]),
                             counters[PROMOTED_COUNT], (int32_t)counters[PROMOTED_WIDTH]};
    return true;
}

static bool run_narrow_tier(const TierJob *job, Remaining *remaining, Error *error) {
    const TierShape *shape = &job->shapes->narrow;
    const int32_t width = min32(shape->width, remaining->width),
                  tile_width = fit_tile(job, shape, width, WARP_SCRATCH);
    if (tile_width == 0) return true;
    TierArgs args = begin_tier(job, remaining);
    args.tile_width = tile_width;
    args.store = plan_store(job, width, shape->checkpoints);
    args.store.matrix_rows = job->batch.params.traced ? min32(shape->matrix_rows, job->max_penalty + 1) : 0;
    args.store.shares =
        shares_within(job, &args.store, snapshot_budget(job), smaller(job->teams, remaining->count));
    borrow_store(job, &args.store);
    launch_align_narrow_pairs(
        job->queue, (Grid){args.store.shares, pair_scratch_size(job->batch.params.penalties, tile_width)},
        &args);
    return end_tier(job, &args, remaining, &job->work->narrow, error);
}

static bool run_wide_tier(const TierJob *job, Remaining *remaining, Error *error) {
    const TierShape *shape = &job->shapes->wide;
    TierArgs args = begin_tier(job, remaining);
    args.store = plan_store(job, min32(shape->width, remaining->width), shape->checkpoints);
    args.store.shares = shares_within(job, &args.store, snapshot_budget(job),
                                      smaller(job->teams / WARPS_PER_BLOCK_TEAM, remaining->count));
    borrow_store(job, &args.store);
    const size_t scratch = plan_block_scratch(job, shape, args.store.shares, &args);
    launch_align_wide_pairs(job->queue, (Grid){args.store.shares, scratch}, &args);
    return end_tier(job, &args, remaining, &job->work->wide, error);
}

/* The traceback runs on one block, and its work grows with the distance between checkpoints. So wider pairs
 * get more checkpoints, as far as the budget goes. */
static SnapshotStore plan_huge_store(const TierJob *job, int32_t width) {
    SnapshotStore store = plan_store(
        job, width, max32(min32((int32_t)sqrt(width), job->shapes->huge.checkpoints), LEAST_CHECKPOINTS));
    while (store.checkpoints > LEAST_CHECKPOINTS && share_size(job, &store) > huge_snapshot_budget(job))
        store = plan_store(job, width, store.checkpoints - 2);
    return store;
}

/* Aligns as many of the pairs as the budget has room for, at the first pair's width. Returns how many. */
static size_t run_huge_group(const TierJob *job, const TierArgs *tier, PromotionSpan todo, int32_t width) {
    HugeArgs args = {.tier = *tier};
    SnapshotStore *store = &args.tier.store;
    *store = plan_huge_store(job, width);
    store->shares = shares_within(job, store, huge_snapshot_budget(job), todo.length);
    borrow_store(job, store);
    const size_t most_tiles = (size_t)tiles_in((Diagonals){1, width}, SPILLED_TILE_WIDTH) * store->shares;
    const size_t scratch = plan_block_scratch(job, &job->shapes->huge, most_tiles, &args.tier);
    args.tier.todo = SUBSPAN(Promotion, todo, 0, store->shares);
    args.sweeps = BORROW(Sweep, job->queue, store->shares);
    args.best_points = BORROW(BestPoints, job->queue, store->shares);
    args.control = BORROW(LoopControl, job->queue, 1);
    job->work->child_launches += loop_sweep_huge_pairs(job->queue, job->style, scratch, &args);
    launch_finish_huge_pairs(job->queue, (Grid){store->shares, scratch}, &args);
    return store->shares;
}

static int widest_first(const void *a, const void *b) {
    return ((const Promotion *)b)->width - ((const Promotion *)a)->width;
}

/* A pair that outgrows its estimated width is left in `remaining`, with a higher estimate. */
static bool run_huge_tier(const TierJob *job, Remaining *remaining, Error *error) {
    HostBuffer sorted;
    if (!queue_borrow_host(job->queue, MEMORY_OF(remaining->list).size, &sorted, error)) return false;
    queue_download(job->queue, sorted, MEMORY_OF(remaining->list));
    if (!queue_wait(job->queue, error)) return false;
    qsort(sorted.data, remaining->count, sizeof(Promotion), widest_first);
    queue_upload(job->queue, MEMORY_OF(remaining->list), sorted);

    const TierArgs args = begin_tier(job, remaining);
    const QueueMark mark = queue_mark(job->queue);
    for (size_t done = 0; done < remaining->count;) {
        done += run_huge_group(job, &args, SUBSPAN(Promotion, remaining->list, done, remaining->count - done),
                               ((const Promotion *)sorted.data)[done].width);
        if (!queue_wait(job->queue, error)) return false;
        queue_free_since(job->queue, mark);
    }
    return end_tier(job, &args, remaining, &job->work->huge, error);
}

bool run_tiers(const TierJob *job, Error *error) {
    Remaining remaining = {.count = job->batch.pairs.length, .width = job->most_diagonals};
    bool good = run_narrow_tier(job, &remaining, error) &&
                (remaining.count == 0 || run_wide_tier(job, &remaining, error));
    while (good && remaining.count > 0) good = run_huge_tier(job, &remaining, error);
    return good;
}
