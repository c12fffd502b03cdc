/* The kernels that only some assays need. device/launch.h explains the list. */
#ifndef ENGINE_MAP_ASSAY_KERNELS_H
#define ENGINE_MAP_ASSAY_KERNELS_H

#include "device/launch.h"
#include "kernels/map/bisulfite.h"
#include "kernels/map/long/conversion.h"
#include "kernels/map/seed/mismatches.h"
#include "kernels/map/select/origin.h"
#include "kernels/map/select/thresholds.h"

#define ASSAY_KERNELS(KERNEL) \
    KERNEL(choose_conversions, Batch, TEAM_THREAD) \
    KERNEL(hand_down_conversions, LongBatch, TEAM_WARP) \
    KERNEL(seed_with_mismatches, Batch, TEAM_WARP) \
    KERNEL(split_at_origins, ResultArgs, TEAM_THREAD) \
    KERNEL(apply_thresholds, ResultArgs, TEAM_THREAD)

ASSAY_KERNELS(DECLARE_KERNEL)

#endif
