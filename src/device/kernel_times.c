#include "device/kernel_times.h"

#include <string.h>

#include "base/system.h"
#include "device/state.h"

static void add_time(KernelTimes *times, KernelTime time) {
    KernelTime *entry = times->items;
    while (entry < times->items + times->count && strcmp(entry->name, time.name) != 0) entry++;
    if (entry == times->items + MOST_KERNEL_TIMES) return;
    if (entry == times->items + times->count) times->items[times->count++] = (KernelTime){.name = time.name};
    entry->launches += time.launches;
    entry->seconds += time.seconds;
}

static void wait_if_healthy(Queue *queue) {
    if (healthy(queue)) queue->backend->wait(queue->stream, &queue->error);
}

double start_timing(Queue *queue) {
    Device *device = queue->device;
    if (!device->times_kernels) return 0;
    wait_if_healthy(queue);
    if (device->number != DEVICE_CPU) pthread_mutex_lock(&device->timed_launch);
    return now();
}

void stop_timing(Queue *queue, const char *name, double start) {
    Device *device = queue->device;
    if (!device->times_kernels) return;
    wait_if_healthy(queue);
    const KernelTime time = {name, 1, now() - start};
    if (device->number != DEVICE_CPU) pthread_mutex_unlock(&device->timed_launch);
    pthread_mutex_lock(&device->lock);
    add_time(&device->kernel_times, time);
    pthread_mutex_unlock(&device->lock);
}

void device_set_time_kernels(DeviceSet *set) {
    for (int i = 0; i < set->count; i++) set->devices[i]->times_kernels = true;
}

KernelTimes device_set_kernel_times(const DeviceSet *set) {
    KernelTimes total = {0};
    for (int i = 0; i < set->count; i++) {
        const KernelTimes *own = &set->devices[i]->kernel_times;
        pthread_mutex_lock(&set->devices[i]->lock);
        for (int kernel = 0; kernel < own->count; kernel++) add_time(&total, own->items[kernel]);
        pthread_mutex_unlock(&set->devices[i]->lock);
    }
    return total;
}
