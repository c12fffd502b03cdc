/* The insides of devices and queues, for this folder alone. */
#ifndef DEVICE_STATE_H
#define DEVICE_STATE_H

#include <pthread.h>

#include "base/buffer.h"
#include "device/backend.h"
#include "device/heap.h"
#include "device/kernel_times.h"

/* Each has its own slabs, so that lasting blocks cannot hold on to those of the borrowed ones. */
typedef enum { MEMORY_LASTING, MEMORY_BORROWED, MEMORY_ON_HOST, MEMORY_KINDS } MemoryKind;

struct Device {
    const Backend *backend;
    int number;
    bool among_others; /* so that its errors must name it */
    bool shuns_slabs;  /* compute-sanitizer knows only the bounds of slabs, so for it each block is one */
    DeviceTraits traits;
    size_t room;               /* for all its blocks */
    size_t parts;              /* how many devices share its GPU */
    size_t ceiling;            /* the user's limit if that is what sets the room, else 0 */
    pthread_rwlock_t attempts; /* held shared by each attempt, and alone by one that needs the whole device */
    bool times_kernels;
    pthread_mutex_t timed_launch; /* held while a GPU runs a launch that is being timed */
    pthread_mutex_t growing;      /* held while a slab is added that blocks will share */

    pthread_mutex_t lock; /* for what follows */
    Heap heaps[MEMORY_KINDS];
    Queue *resting; /* a list of the queues that have not been recycled since an attempt ended */
    size_t memory, peak_memory;
    KernelTimes kernel_times;
};

typedef struct {
    Buffer blocks; /* of DeviceMemory */
    size_t lent;
    MemoryKind kind;
} Pool;

struct Queue {
    Device *device;
    const Backend *backend;
    Stream *stream;
    Pool device_pool, host_pool;
    Queue *next_resting;
    bool short_of_memory;
    bool frugal; /* on an attempt's second try: blocks get no spare room */
    Error error;
};

static inline bool healthy(const Queue *queue) { return queue->error.status == STATUS_OK; }

/* Gives the queue's error. Returns false. */
bool fail_as_queue_did(const Queue *queue, Error *error);

/* These go round a launch, and do nothing unless the device times its kernels. */
double start_timing(Queue *queue);
void stop_timing(Queue *queue, const char *name, double start);

/* Returns NULL, and fails the queue, if there is no memory. */
void *take_block(Queue *queue, MemoryKind kind, size_t size);

/* No step may still be using the block. The address may be NULL. */
void give_back_block(Device *device, MemoryKind kind, const void *address);

/* Releases empty slabs until they add up to `kept` bytes at most. */
void release_spare_slabs(Device *device, MemoryKind kind, size_t kept);

/* Frees what finished attempts had borrowed. Other threads may be using the device. */
void take_back_borrowed(Device *device);

void release_all_blocks(Device *device);
void release_pools(Queue *queue);

#endif
