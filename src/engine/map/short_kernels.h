/* The kernels that map short reads, and that choose and report alignments for all reads. device/launch.h
 * explains the list. */
#ifndef ENGINE_MAP_SHORT_KERNELS_H
#define ENGINE_MAP_SHORT_KERNELS_H

#include "device/launch.h"
#include "kernels/map/seed/pack.h"
#include "kernels/map/seed/seed.h"
#include "kernels/map/select/inserts.h"
#include "kernels/map/select/primary.h"
#include "kernels/map/select/rescue.h"
#include "kernels/map/select/tags.h"
#include "kernels/map/select/trace.h"

#define SHORT_READ_KERNELS(KERNEL, SUBWARP_KERNEL) \
    SUBWARP_KERNEL(pack_reads, Batch) \
    KERNEL(filter_reads, SeedArgs, TEAM_WARP) \
    KERNEL(seed_reads, SeedArgs, TEAM_WARP) \
    KERNEL(extend_reads, Batch, TEAM_WARP) \
    KERNEL(measure_inserts, InsertArgs, TEAM_WARP) \
    KERNEL(rescue_mates, Batch, TEAM_WARP) \
    KERNEL(choose_alignments, ResultArgs, TEAM_WARP) \
    KERNEL(trace_alignments, TraceArgs, TEAM_WARP) \
    SUBWARP_KERNEL(compute_tags, ResultArgs)

SHORT_READ_KERNELS(DECLARE_KERNEL, DECLARE_SUBWARP_KERNEL)

static inline void pack_batch(Queue *queue, const Batch *batch) {
    enum { WORDS_PER_LANE = 4 };
    launch_pack_reads(queue, (Grid){(uint32_t)batch->reads.length, 0},
                      lanes_for_items(batch->bases.length, batch->reads.length, WORDS_PER_LANE), batch);
}

#endif
