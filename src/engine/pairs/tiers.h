/* Takes an uploaded batch of pairs through the three tiers, giving each the memory that its pairs need. */
#ifndef ENGINE_PAIRS_TIERS_H
#define ENGINE_PAIRS_TIERS_H

#include "device/device.h"
#include "kernels/pairs/problem.h"
#include "wfagpu.h"

typedef struct {
    int32_t width;       /* the most diagonals that a pair may reach in the tier */
    int32_t tile_width;  /* the most diagonals in a tile; large penalties leave room for fewer */
    int32_t checkpoints; /* the most for each pair; see kernels/pairs/snapshots.h */
    int32_t matrix_rows; /* the penalties that a pair's traceback matrix holds; 0 for none */
} TierShape;

/* Shapes decide speed and memory, never results. Tests use small ones. */
typedef struct TierShapes {
    TierShape narrow, wide, huge;
} TierShapes;

extern const TierShapes TIER_SHAPES;

typedef struct {
    Queue *queue;
    uint32_t teams; /* that the device can run at once */
    const TierShapes *shapes;
    LoopStyle style;
    PairBatch batch;
    int32_t most_diagonals, max_penalty; /* the highest of any pair in the batch */
    wfagpu_work *work;                   /* each tier adds its counts here */
} TierJob;

MUST_CHECK bool run_tiers(const TierJob *job, Error *error);

#endif
