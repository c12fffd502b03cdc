/* Typed launches. A family of kernels has a header that lists them as KERNEL(name, arguments, team size),
 * and its loops (kernels/core/loop.h) as LOOP(name, arguments, scheduling kernel, working kernel). Expanding
 * the lists with the macros here gives a function for each:
 *
 *     launch_pack_reads(queue, (Grid){reads, scratch_size}, &batch);
 */
#ifndef DEVICE_LAUNCH_H
#define DEVICE_LAUNCH_H

#include "device/device.h"

#define DECLARE_KERNEL(name, Args, team_size) \
    extern const Kernel name##_kernel; \
    static inline void launch_##name(Queue *queue, Grid grid, const Args *args) { \
        queue_launch(queue, &name##_kernel, grid, args); \
    }

#define DECLARE_LOOP(name, Args, schedule, work) \
    extern const Loop name##_loop; \
    static inline uint32_t loop_##name(Queue *queue, LoopStyle style, size_t scratch_size, \
                                       const Args *args) { \
        return queue_loop(queue, &name##_loop, style, args->control, scratch_size, args); \
    }

#endif
