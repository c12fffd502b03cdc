#include "device/queue_set.h"

#include <stdlib.h>

bool queue_set_open(QueueSet *set, const DeviceSet *devices, int count, Error *error) {
    *set = (QueueSet){calloc((size_t)count, sizeof(Queue *)), 0};
    if (!set->queues) return fail_out_of_memory(error);
    for (; set->count < count; set->count++) {
        set->queues[set->count] = queue_open(devices->devices[device_of_worker(devices, set->count)], error);
        if (!set->queues[set->count]) return false;
    }
    return true;
}

void queue_set_close(QueueSet *set) {
    for (int i = 0; i < set->count; i++) queue_close(set->queues[i]);
    free(set->queues);
    *set = (QueueSet){0};
}
