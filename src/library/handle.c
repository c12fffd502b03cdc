#include "library/handle.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"

struct wfagpu_device {
    Device *device;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t returned;
    Buffer idle; /* of Queue pointers */
    int lent;
};

wfagpu_status publish_outcome(bool succeeded, const Error *error, wfagpu_error *published) {
    if (succeeded) return WFAGPU_OK;
    if (published)
        snprintf(published->message, sizeof published->message, "%.*s", (int)sizeof published->message - 1,
                 error->message);
    return (wfagpu_status)error->status;
}

bool adopt_outcome(wfagpu_status status, const wfagpu_error *published, Error *error) {
    return status == WFAGPU_OK || fail(error, (Status)status, "%s", published->message);
}

static Device *open_by_number(int number, Error *error) {
    if (number < WFAGPU_DEVICE_AUTO)
        return fail(error, STATUS_BAD_INPUT, "%d is no device's number", number), NULL;
    Device *device = device_open(number == WFAGPU_DEVICE_AUTO ? 0 : number, error);
    return device || number != WFAGPU_DEVICE_AUTO ? device : device_open(DEVICE_CPU, error);
}

wfagpu_status wfagpu_device_open(int number, wfagpu_device **device, wfagpu_error *error) {
    Error cause;
    Device *opened = open_by_number(number, &cause);
    *device = opened ? malloc(sizeof **device) : NULL;
    if (*device)
        **device = (wfagpu_device){
            .device = opened, .lock = PTHREAD_MUTEX_INITIALIZER, .returned = PTHREAD_COND_INITIALIZER};
    if (opened && !*device) fail_out_of_memory(&cause);
    if (!*device) device_close(opened);
    return publish_outcome(*device != NULL, &cause, error);
}

const char *wfagpu_device_name(const wfagpu_device *device) { return device_traits(device->device)->name; }

Device *device_behind(const wfagpu_device *handle) { return handle->device; }

static Queue *pop_idle(wfagpu_device *handle) {
    if (handle->idle.size == 0) return NULL;
    handle->idle.size -= sizeof(Queue *);
    return ((Queue **)handle->idle.data)[handle->idle.size / sizeof(Queue *)];
}

void wfagpu_device_close(wfagpu_device *device) {
    if (!device) return;
    for (Queue *queue; (queue = pop_idle(device));) queue_close(queue);
    buffer_free(&device->idle);
    device_close(device->device);
    free(device);
}

Queue *take_queue(wfagpu_device *handle, Error *error) {
    pthread_mutex_lock(&handle->lock);
    while (handle->lent == device_traits(handle->device)->workers)
        pthread_cond_wait(&handle->returned, &handle->lock);
    Queue *queue = pop_idle(handle);
    if (!queue) queue = queue_open(handle->device, error);
    if (queue) handle->lent++;
    else pthread_cond_signal(&handle->returned);
    pthread_mutex_unlock(&handle->lock);
    return queue;
}

void return_queue(wfagpu_device *handle, Queue *queue) {
    Error ignored;
    const bool healthy = queue_wait(queue, &ignored);
    pthread_mutex_lock(&handle->lock);
    if (!healthy || !buffer_append(&handle->idle, &queue, sizeof(Queue *), &ignored)) queue_close(queue);
    handle->lent--;
    pthread_cond_signal(&handle->returned);
    pthread_mutex_unlock(&handle->lock);
}
