/* A queue for each of a pipeline's workers, on its device. */
#ifndef DEVICE_QUEUE_SET_H
#define DEVICE_QUEUE_SET_H

#include "device/device_set.h"

typedef struct {
    Queue **queues;
    int count;
} QueueSet;

/* Close the set even if this fails. */
MUST_CHECK bool queue_set_open(QueueSet *set, const DeviceSet *devices, int count, Error *error);
void queue_set_close(QueueSet *set);

#endif
