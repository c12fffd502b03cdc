/* What lies behind wfagpu.h's device and errors. */
#ifndef LIBRARY_HANDLE_H
#define LIBRARY_HANDLE_H

#include "device/queue_pool.h"
#include "wfagpu.h"

struct wfagpu_device {
    DeviceSet set;
    QueuePool queues;
};

/* A handle from wfagpu_device_open() has one device. One from here may have several. */
MUST_CHECK wfagpu_device *open_handle(const DeviceChoice *choice, Error *error);

/* GPU 0, or else the CPU and the reason. */
MUST_CHECK wfagpu_device *open_gpu_or_cpu(Error *why_not, Error *error);

DeviceSet *devices_behind(wfagpu_device *handle);

/* Turns a call's outcome into the public status, and its error, if any, into `*published`. */
wfagpu_status publish_outcome(bool succeeded, const Error *error, wfagpu_error *published);

#endif
