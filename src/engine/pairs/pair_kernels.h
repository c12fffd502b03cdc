/* The kernels that align pairs. device/launch.h explains the list. */
#ifndef ENGINE_PAIRS_PAIR_KERNELS_H
#define ENGINE_PAIRS_PAIR_KERNELS_H

#include "device/launch.h"
#include "kernels/pairs/huge.h"
#include "kernels/pairs/replay.h"

#define PAIR_KERNELS(KERNEL) \
    KERNEL(align_narrow_pairs, TierArgs, TEAM_WARP) \
    KERNEL(align_wide_pairs, TierArgs, TEAM_SMALL_BLOCK) \
    KERNEL(schedule_huge_pairs, HugeArgs, TEAM_BLOCK) \
    KERNEL(advance_huge_pairs, HugeArgs, TEAM_BLOCK) \
    KERNEL(finish_huge_pairs, HugeArgs, TEAM_BLOCK) \
    KERNEL(replay_pairs, ReplayArgs, TEAM_THREAD)

#define PAIR_LOOPS(LOOP) LOOP(sweep_huge_pairs, HugeArgs, schedule_huge_pairs, advance_huge_pairs)

PAIR_KERNELS(DECLARE_KERNEL)
PAIR_LOOPS(DECLARE_LOOP)

#endif
