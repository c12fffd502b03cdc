/* The kernels that chain and align long reads. device/launch.h explains the list. */
#ifndef ENGINE_MAP_LONG_KERNELS_H
#define ENGINE_MAP_LONG_KERNELS_H

#include "device/launch.h"
#include "kernels/map/long/collect.h"
#include "kernels/map/long/cut.h"
#include "kernels/map/long/error_rate.h"
#include "kernels/map/long/subsequences.h"

#define LONG_READ_KERNELS(KERNEL) \
    KERNEL(estimate_error_rates, LongBatch, TEAM_THREAD) \
    KERNEL(seed_subsequences, Batch, TEAM_WARP) \
    KERNEL(count_chain_nodes, LongBatch, TEAM_THREAD) \
    KERNEL(key_chain_nodes, LongBatch, TEAM_WARP) \
    KERNEL(chain_long_reads, LongBatch, TEAM_WARP) \
    KERNEL(align_segments, SegmentArgs, TEAM_WARP) \
    KERNEL(stitch_chains, LongBatch, TEAM_THREAD) \
    KERNEL(collect_alignments, LongBatch, TEAM_WARP)

LONG_READ_KERNELS(DECLARE_KERNEL)

#endif
