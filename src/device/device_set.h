/* The devices of one job: the CPU, a GPU, or several. More devices only mean more workers. Each device has
 * its own copy of whatever its kernels read. */
#ifndef DEVICE_DEVICE_SET_H
#define DEVICE_DEVICE_SET_H

#include "device/device.h"

enum { MOST_DEVICES = 16 };

/* A GPU that is named twice counts as two, with half of its memory each. */
typedef struct {
    int numbers[MOST_DEVICES]; /* as device_open() takes them */
    int count;
} DeviceChoice;

typedef struct {
    Device *devices[MOST_DEVICES];
    int count;
    DeviceTraits traits; /* the first device's, but with the workers of all, and the least memory that any
                            worker has */
    int first_worker;    /* 0, unless the set is part of another */
} DeviceSet;

/* Close the set even if this fails. */
MUST_CHECK bool device_set_open(DeviceSet *set, const DeviceChoice *choice, Error *error);

/* Opens GPU 0, or else the CPU; `why_not` then says what is wrong with the GPU. */
MUST_CHECK bool device_set_open_auto(DeviceSet *set, Error *why_not, Error *error);
void device_set_close(DeviceSet *set);

/* One of so many equal parts of the set's workers, for a job that runs beside others. Half of their memory is
 * left to that job's readers. It needs no closing. */
DeviceSet device_set_part(const DeviceSet *set, int part, int parts);

/* Workers are dealt in turn to the devices that have room for more. */
int device_of_worker(const DeviceSet *set, int worker);

/* The queue must be on one of the set's devices. */
int device_of_queue(const DeviceSet *set, const Queue *queue);

/* These do for each device what their namesakes in device.h do. `threads` counts the threads of all devices,
 * and is no less than the number of devices. */
void device_set_limit_memory(DeviceSet *set, size_t ceiling);
void device_set_share_memory(DeviceSet *set, int threads, size_t set_aside);
MUST_CHECK bool device_set_has_room(const DeviceSet *set, size_t size, Error *error);

/* The peak of the device that took the most. */
size_t device_set_peak_memory(const DeviceSet *set);

#endif
