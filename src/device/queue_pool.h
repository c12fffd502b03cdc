/* Queues that threads borrow for one call each. A thread then holds no queue, and so no device memory, while
 * it works on the host, and there can be more threads than queues. */
#ifndef DEVICE_QUEUE_POOL_H
#define DEVICE_QUEUE_POOL_H

#include <pthread.h>

#include "base/buffer.h"
#include "device/device_set.h"

typedef struct {
    const DeviceSet *devices;
    pthread_mutex_t lock; /* guards the fields below */
    pthread_cond_t returned;
    Buffer idle[MOST_DEVICES]; /* Queue pointers, by device */
    int lent[MOST_DEVICES];
} QueuePool;

/* Queues are opened on demand, up to each device's `workers`. Close the pool before its devices. */
void queue_pool_init(QueuePool *pool, const DeviceSet *devices);
void queue_pool_close(QueuePool *pool);

/* Lends a queue of the least busy device, waiting while all are full. Returns NULL on an error. */
MUST_CHECK Queue *queue_pool_take(QueuePool *pool, Error *error);

/* A queue that has failed is closed here, so that the next borrower starts clean. */
void queue_pool_return(QueuePool *pool, Queue *queue);

#endif
