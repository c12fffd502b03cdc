/* Typed launches. A family of kernels has a header that lists them as KERNEL(name, arguments, team size),
 * or as SUBWARP_KERNEL(name, arguments), and its loops (kernels/core/loop.h) as LOOP(name, arguments,
 * scheduling kernel, working kernel). Expanding the lists with the macros here gives a function for each:
 *
 *     launch_extend_reads(queue, (Grid){reads, scratch_size}, &batch);
 *     launch_pack_reads(queue, (Grid){reads, 0}, lanes, &batch);
 */
#ifndef DEVICE_LAUNCH_H
#define DEVICE_LAUNCH_H

#include "device/device.h"

#define DECLARE_KERNEL(name, Args, team_size) \
    extern const Kernel name##_kernel; \
    static inline void launch_##name(Queue *queue, Grid grid, const Args *args) { \
        queue_launch(queue, &name##_kernel, grid, args); \
    }

#define DECLARE_SUBWARP_KERNEL(name, Args) \
    extern const Kernel name##_kernel, name##_in_blocks_kernel; \
    static inline void launch_##name(Queue *queue, Grid grid, int lanes, const Args *args) { \
        Kernel kernel = lanes == TEAM_BLOCK ? name##_in_blocks_kernel : name##_kernel; \
        kernel.lanes = lanes; \
        queue_launch(queue, &kernel, grid, args); \
    }

/* The smallest subwarp in which a lane gets at most so much of an average item, or else a whole warp. Items
 * as large as chromosomes get a block, since so few warps would leave a GPU idle. */
static inline int lanes_for_items(size_t total_size, size_t items, size_t for_each_lane) {
    enum { ROUNDS_FOR_BLOCK = 16 };
    int lanes = 1;
    while (lanes < TEAM_WARP && (size_t)lanes * for_each_lane * items < total_size) lanes *= 2;
    return (size_t)ROUNDS_FOR_BLOCK * TEAM_BLOCK * for_each_lane * items < total_size ? TEAM_BLOCK : lanes;
}

#define DECLARE_LOOP(name, Args, schedule, work) \
    extern const Loop name##_loop; \
    static inline uint32_t loop_##name(Queue *queue, LoopStyle style, size_t scratch_size, \
                                       const Args *args) { \
        return queue_loop(queue, &name##_loop, style, args->control, scratch_size, args); \
    }

#endif
