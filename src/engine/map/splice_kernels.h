/* The kernels that align across introns. device/launch.h explains the list. */
#ifndef ENGINE_MAP_SPLICE_KERNELS_H
#define ENGINE_MAP_SPLICE_KERNELS_H

#include "device/launch.h"
#include "kernels/map/intron/segments.h"
#include "kernels/map/intron/short_reads.h"

#define SPLICE_KERNELS(KERNEL) \
    KERNEL(splice_reads, SpliceArgs, TEAM_WARP) \
    KERNEL(splice_segments, SegmentArgs, TEAM_WARP) \
    KERNEL(splice_outvoted_segments, SegmentArgs, TEAM_WARP)

SPLICE_KERNELS(DECLARE_KERNEL)

#endif
