/* For each kernel of the list, a typed way to launch it:
 *
 *     launch_pack_reads(queue, (Grid){reads, scratch_size}, &batch);
 */
#ifndef DEVICE_LAUNCH_H
#define DEVICE_LAUNCH_H

#include "device/device.h"
#include "kernels/kernel_list.h"

#define DECLARE_KERNEL(name, Args, team_size) \
    extern const Kernel name##_kernel; \
    static inline void launch_##name(Queue *queue, Grid grid, const Args *args) { \
        queue_launch(queue, &name##_kernel, grid, args); \
    }

KERNELS(DECLARE_KERNEL)

#endif
