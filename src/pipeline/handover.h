/* A producer on a thread of its own, whose bytes on a device a consumer takes in order. */
#ifndef PIPELINE_HANDOVER_H
#define PIPELINE_HANDOVER_H

#include <pthread.h>

#include "base/error.h"
#include "base/text.h"

typedef bool Produce(void *job, Error *error);

/* A Handover that is all zero has not started. */
typedef struct {
    Produce *produce;
    void *job;
    pthread_t thread;
    Error error;

    ByteSpan taken; /* what the consumer has yet to take of the last bytes */

    pthread_mutex_t lock; /* guards the fields below */
    pthread_cond_t changed;
    ByteSpan offered;
    bool ended, stopping;
} Handover;

MUST_CHECK bool handover_start(Handover *handover, Produce *produce, void *job, Error *error);

/* Makes handover_put() fail, and waits for the producer's end. */
void handover_stop(Handover *handover);

/* Waits until the consumer starts on the bytes. It is then done with all before them. */
MUST_CHECK bool handover_put(Handover *handover, ByteSpan bytes, Error *error);

/* Takes up to `most` bytes, which last until the next call, and none only at the end. If the producer failed,
 * its error is returned once the bytes that it put before have been taken. */
MUST_CHECK bool handover_take(Handover *handover, size_t most, ByteSpan *bytes, Error *error);

/* Puts back the last `size` of the bytes that were taken last. */
void handover_put_back(Handover *handover, size_t size);

#endif
