/* The kernels that chain and align long reads. device/launch.h explains the list. */
#ifndef ENGINE_MAP_LONG_KERNELS_H
#define ENGINE_MAP_LONG_KERNELS_H

#include "device/launch.h"
#include "kernels/map/long/chain_filter.h"
#include "kernels/map/long/stitch.h"

#define LONG_READ_KERNELS(KERNEL) \
    KERNEL(count_window_anchors, LongBatch, TEAM_THREAD) \
    KERNEL(key_window_anchors, LongBatch, TEAM_WARP) \
    KERNEL(chain_long_reads, LongBatch, TEAM_WARP) \
    KERNEL(align_stretches, StretchArgs, TEAM_WARP) \
    KERNEL(stitch_chains, LongBatch, TEAM_THREAD) \
    KERNEL(place_long_reads, LongBatch, TEAM_WARP)

LONG_READ_KERNELS(DECLARE_KERNEL)

#endif
