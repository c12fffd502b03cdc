/* A producer on a thread of its own, whose bytes a consumer reads as from a file. */
#ifndef PIPELINE_HANDOVER_H
#define PIPELINE_HANDOVER_H

#include <pthread.h>

#include "base/buffer.h"

typedef bool Produce(void *job, Error *error);

/* All zero is one that has not started. */
typedef struct {
    Produce *produce;
    void *job;
    pthread_t thread;
    Error error;

    Buffer taken; /* the consumer's */
    size_t given;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    Buffer offered;
    bool ended, stopping;
} Handover;

MUST_CHECK bool handover_start(Handover *handover, Produce *produce, void *job, Error *error);

/* Makes handover_put() fail, and waits for the producer's end. */
void handover_stop(Handover *handover);

/* Waits until the last bytes are taken, and exchanges these for an empty buffer. */
MUST_CHECK bool handover_put(Handover *handover, Buffer *bytes, Error *error);

/* Gives fewer than `size` bytes only at the end. The producer's error comes after all that it has put. */
MUST_CHECK bool handover_read(Handover *handover, char *to, size_t size, size_t *got, Error *error);

#endif
