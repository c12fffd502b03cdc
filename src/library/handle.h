/* What lies behind wfagpu.h's device and errors. */
#ifndef LIBRARY_HANDLE_H
#define LIBRARY_HANDLE_H

#include "device/queue_pool.h"
#include "wfagpu.h"

struct wfagpu_device {
    DeviceSet set; /* of one device */
    QueuePool queues;
};

/* Turns a call's outcome into the public status, and its error, if any, into `*published`. */
wfagpu_status publish_outcome(bool succeeded, const Error *error, wfagpu_error *published);

#endif
