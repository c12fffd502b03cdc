/* The kernels that build the index. device/launch.h explains the list. */
#ifndef ENGINE_MAP_INDEX_KERNELS_H
#define ENGINE_MAP_INDEX_KERNELS_H

#include "device/launch.h"
#include "kernels/index/index_build.h"

#define INDEX_KERNELS(KERNEL) \
    KERNEL(count_samples, DealArgs, TEAM_WARP) \
    KERNEL(deal_samples, DealArgs, TEAM_WARP) \
    KERNEL(fetch_keys, PartitionArgs, TEAM_THREAD) \
    KERNEL(store_entries, PartitionArgs, TEAM_THREAD)

INDEX_KERNELS(DECLARE_KERNEL)

#endif
