/* The time that each kernel takes on a device, measured on request.
 *
 * Each launch is then waited for, and timed by the host's clock. A GPU runs one launch at a time meanwhile,
 * since launches that overlap would each be charged for the others. So the job as a whole gets slower. */
#ifndef DEVICE_KERNEL_TIMES_H
#define DEVICE_KERNEL_TIMES_H

#include "device/device_set.h"

typedef struct {
    const char *name; /* of a kernel or a loop of kernels, or "scan" or "sort" */
    uint64_t launches;
    double seconds;
} KernelTime;

/* Call before any queue is opened. */
void device_set_time_kernels(DeviceSet *set);

enum { MOST_KERNEL_TIMES = 64 }; /* several times the kernels of any one command */

typedef struct {
    KernelTime items[MOST_KERNEL_TIMES]; /* in the order of their first launches */
    int count;
} KernelTimes;

/* Summed over the set's devices. Call once their queues are idle. */
KernelTimes device_set_kernel_times(const DeviceSet *set);

#endif
