#include "library/handle.h"

#include <stdio.h>
#include <stdlib.h>

_Static_assert((int)WFAGPU_BAD_INPUT == STATUS_BAD_INPUT && (int)WFAGPU_SYSTEM_ERROR == STATUS_SYSTEM &&
                   (int)WFAGPU_DEVICE_CPU == DEVICE_CPU,
               "public constants are cast to the inner ones");

wfagpu_status publish_outcome(bool succeeded, const Error *error, wfagpu_error *published) {
    if (succeeded) return WFAGPU_OK;
    if (published)
        snprintf(published->message, sizeof published->message, "%.*s", (int)sizeof published->message - 1,
                 error->message);
    return (wfagpu_status)error->status;
}

wfagpu_device *open_handle(const DeviceChoice *choice, Error *error) {
    wfagpu_device *handle = calloc(1, sizeof *handle);
    if (!handle) return fail_out_of_memory(error), NULL;
    queue_pool_init(&handle->queues, &handle->set);
    if (device_set_open(&handle->set, choice, error)) return handle;
    wfagpu_device_close(handle);
    return NULL;
}

wfagpu_device *open_gpu_or_cpu(Error *why_not, Error *error) {
    wfagpu_device *gpu = open_handle(&(DeviceChoice){{0}, 1}, why_not);
    return gpu ? gpu : open_handle(&(DeviceChoice){{DEVICE_CPU}, 1}, error);
}

static wfagpu_device *open_by_number(int number, Error *error) {
    if (number < WFAGPU_DEVICE_AUTO)
        return fail(error, STATUS_BAD_INPUT, "%d is no device's number", number), NULL;
    return number == WFAGPU_DEVICE_AUTO ? open_gpu_or_cpu(&(Error){0}, error)
                                        : open_handle(&(DeviceChoice){{number}, 1}, error);
}

wfagpu_status wfagpu_device_open(int number, wfagpu_device **device, wfagpu_error *error) {
    Error cause;
    *device = open_by_number(number, &cause);
    return publish_outcome(*device != NULL, &cause, error);
}

const char *wfagpu_device_name(const wfagpu_device *device) { return device->set.traits.name; }

DeviceSet *devices_behind(wfagpu_device *handle) { return &handle->set; }

void wfagpu_device_close(wfagpu_device *device) {
    if (!device) return;
    queue_pool_close(&device->queues);
    device_set_close(&device->set);
    free(device);
}
