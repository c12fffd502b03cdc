/* The kernels that split and check files of reads. device/launch.h explains the list. */
#ifndef ENGINE_READS_READ_KERNELS_H
#define ENGINE_READS_READ_KERNELS_H

#include "device/launch.h"
#include "kernels/reads/join.h"
#include "kernels/reads/parse.h"
#include "kernels/reads/split.h"

#define READ_KERNELS(KERNEL, SUBWARP_KERNEL) \
    KERNEL(unify_newlines, SplitArgs, TEAM_WARP) \
    KERNEL(guess_segments, SplitArgs, TEAM_WARP) \
    KERNEL(join_segments, SplitArgs, TEAM_WARP) \
    KERNEL(list_records, SplitArgs, TEAM_WARP) \
    KERNEL(link_mates, SplitArgs, TEAM_THREAD) \
    KERNEL(parse_names, ParseArgs, TEAM_THREAD) \
    SUBWARP_KERNEL(parse_fields, ParseArgs) \
    SUBWARP_KERNEL(measure_letters, JoinArgs) \
    SUBWARP_KERNEL(join_letters, JoinArgs)

READ_KERNELS(DECLARE_KERNEL, DECLARE_SUBWARP_KERNEL)

static inline int lanes_to_parse(const RecordList *list) {
    enum { BYTES_PER_LANE = 64 }; /* gives a short read eight lanes, which beat four and 32 */
    return lanes_for_items(list->text.length, list->records.length, BYTES_PER_LANE);
}

#endif
