#include "device/device_set.h"

#include <stdio.h>
#include <string.h>

#include "device/state.h"

static void join_traits(DeviceSet *set) {
    DeviceTraits *joint = &set->traits;
    *joint = set->devices[0]->traits;
    joint->workers = 0;
    for (int i = 0; i < set->count; i++) {
        const DeviceTraits *own = &set->devices[i]->traits;
        joint->workers = (int)min64((int64_t)joint->workers + own->workers, INT32_MAX);
        joint->worker_memory = smaller(joint->worker_memory, own->worker_memory);
    }
    const size_t used = strlen(joint->name);
    if (set->count > 1)
        snprintf(joint->name + used, sizeof joint->name - used, " and %d more", set->count - 1);
}

bool device_set_open(DeviceSet *set, const DeviceChoice *choice, Error *error) {
    for (*set = (DeviceSet){0}; set->count < choice->count; set->count++) {
        set->devices[set->count] = device_open(choice->numbers[set->count], error);
        if (!set->devices[set->count]) return false;
        set->devices[set->count]->among_others = choice->count > 1;
    }
    device_set_limit_memory(set, SIZE_MAX);
    return true;
}

bool device_set_open_auto(DeviceSet *set, Error *why_not, Error *error) {
    return device_set_open(set, &(DeviceChoice){{0}, 1}, why_not) ||
           device_set_open(set, &(DeviceChoice){{DEVICE_CPU}, 1}, error);
}

void device_set_close(DeviceSet *set) {
    while (set->count > 0) device_close(set->devices[--set->count]);
}

void device_set_limit_memory(DeviceSet *set, size_t ceiling) {
    for (int i = 0; i < set->count; i++) {
        int parts = 0;
        for (int other = 0; other < set->count; other++)
            parts += set->devices[other]->number == set->devices[i]->number;
        device_limit_memory(set->devices[i], ceiling, parts);
    }
    join_traits(set);
}

DeviceSet device_set_part(const DeviceSet *set, int part, int parts) {
    DeviceSet own = *set;
    own.first_worker = set->traits.workers * part / parts;
    own.traits.workers = set->traits.workers * (part + 1) / parts - own.first_worker;
    own.traits.worker_memory /= 2;
    return own;
}

int device_of_worker(const DeviceSet *set, int worker) {
    worker += set->first_worker;
    for (int round = 0;; round++)
        for (int i = 0; i < set->count; i++)
            if (round < set->devices[i]->traits.workers && worker-- == 0) return i;
}

int device_of_queue(const DeviceSet *set, const Queue *queue) {
    int device = 0;
    while (set->devices[device] != queue_device(queue)) device++;
    return device;
}

/* Memory is first shared as if each device had all the threads, to learn how many it has room for. */
void device_set_share_memory(DeviceSet *set, int threads, size_t set_aside) {
    int dealt[MOST_DEVICES] = {0};
    for (int i = 0; i < set->count; i++) device_share_memory(set->devices[i], threads, set_aside);
    join_traits(set);
    for (int worker = 0; worker < min32(threads, set->traits.workers); worker++)
        dealt[device_of_worker(set, worker)]++;
    for (int i = 0; i < set->count; i++) device_share_memory(set->devices[i], dealt[i], set_aside);
    join_traits(set);
}

bool device_set_has_room(const DeviceSet *set, size_t size, Error *error) {
    for (int i = 0; i < set->count; i++)
        if (!device_has_room(set->devices[i], size, error))
            return set->count > 1 ? fail_in(error, "GPU %d", set->devices[i]->number) : false;
    return true;
}

size_t device_set_peak_memory(const DeviceSet *set) {
    size_t peak = 0;
    for (int i = 0; i < set->count; i++) peak = larger(peak, set->devices[i]->peak_memory);
    return peak;
}
