/* The kernels that split and check files of reads. device/launch.h explains the list. */
#ifndef ENGINE_READS_READ_KERNELS_H
#define ENGINE_READS_READ_KERNELS_H

#include "device/launch.h"
#include "kernels/reads/join.h"
#include "kernels/reads/parse.h"
#include "kernels/reads/split.h"

#define READ_KERNELS(KERNEL) \
    KERNEL(unify_newlines, SplitArgs, TEAM_WARP) \
    KERNEL(guess_segments, SplitArgs, TEAM_WARP) \
    KERNEL(join_segments, SplitArgs, TEAM_WARP) \
    KERNEL(list_records, SplitArgs, TEAM_WARP) \
    KERNEL(link_mates, SplitArgs, TEAM_THREAD) \
    KERNEL(parse_names, ParseArgs, TEAM_THREAD) \
    KERNEL(parse_fields, ParseArgs, TEAM_WARP) \
    KERNEL(measure_letters, JoinArgs, TEAM_WARP) \
    KERNEL(join_letters, JoinArgs, TEAM_WARP)

READ_KERNELS(DECLARE_KERNEL)

#endif
