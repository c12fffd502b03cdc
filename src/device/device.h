/* A device runs kernels: a GPU, or the CPU running the same source. Jobs never ask which.
 *
 * Work goes through queues, one to a thread. A queue remembers its first error and ignores
 * everything after it, so a job issues its steps plainly and checks once, at queue_wait(). */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "base/error.h"
#include "kernels/core/loop.h"
#include "kernels/core/team.h"

typedef struct Device Device;
typedef struct Queue Queue;

/* Devices */

enum { DEVICE_CPU = -1 };

typedef struct {
    char name[300];
    bool is_host;              /* its memory is the host's, and libraries there outdo its kernels */
    size_t memory;             /* of a GPU; 0 for the CPU, which has no limit */
    size_t memory_taken;       /* by other processes */
    size_t memory_for_runtime; /* what a process takes beside its blocks */
    size_t batch_bases;        /* a batch large enough to keep it busy */
    size_t batch_bytes;        /* a batch of text to search, where a letter is far less work */
    uint32_t teams;            /* that one launch can run at once */
    int queues;                /* how many queues with large launches keep it busy */
    int workers;               /* device_share_memory() sets these two */
    size_t worker_memory;
} DeviceTraits;

bool cuda_built_in(void);

/* Whether NVIDIA's driver is installed and does not deny having a GPU. The GPU may still be unusable. */
bool gpu_is_present(void);

/* Fails, saying why, if there is no GPU or the driver is unusable. */
MUST_CHECK bool count_gpus(int *count, Error *error);

/* Opens a GPU by its number, or DEVICE_CPU. Close its queues before closing it. */
MUST_CHECK Device *device_open(int number, Error *error);
void device_close(Device *device);

const DeviceTraits *device_traits(const Device *device);

/* Sets the most memory that this process may take of a GPU, and how many devices share that GPU equally. Call
 * it before any queue is opened. */
void device_limit_memory(Device *device, size_t ceiling, int parts);

/* Fails, saying how much is needed and how much is free, if its blocks could never add up to `size`. */
MUST_CHECK bool device_has_room(const Device *device, size_t size, Error *error);

/* Shares the memory that is not set aside among as many of the threads as it is enough for, at least one.
 * Jobs size their batches to a worker's share. To begin with, it is shared among twice the queues that fill
 * the device, since a batch spends half of its time on the host. It first takes back what finished attempts
 * had borrowed. */
void device_share_memory(Device *device, int threads, size_t set_aside);

/* Returns `size`, or less if a worker's memory cannot hold so many items. */
static inline size_t fit_batch(const DeviceTraits *traits, size_t size, size_t memory_for_each) {
    return size <= traits->worker_memory / memory_for_each ? size
                                                           : traits->worker_memory / memory_for_each + 1;
}

/* Queues */

MUST_CHECK Queue *queue_open(Device *device, Error *error);

/* For brief work that many wait on. A GPU starts this queue's kernels before those that wait in others. */
MUST_CHECK Queue *queue_open_urgent(Device *device, Error *error);
void queue_close(Queue *queue);
const Device *queue_device(const Queue *queue);
static inline const DeviceTraits *queue_traits(const Queue *queue) {
    return device_traits(queue_device(queue));
}

/* Waits for everything issued so far. */
MUST_CHECK bool queue_wait(Queue *queue, Error *error);

/* Memory */

typedef struct {
    void *address;
    size_t size;
} DeviceMemory;

/* Pinned, so that copies overlap with kernels. No kernel can be given one. */
typedef struct {
    void *data;
    size_t size;
} HostBuffer;

/* The memory lasts until it is freed, or the device is closed. No other queue may still be using what is
 * freed. */
DeviceMemory queue_allocate(Queue *queue, size_t size);
void queue_free(Queue *queue, DeviceMemory memory);

/* Replaces allocated memory, or an empty span, if it is smaller than `size`. Its contents are then lost. */
void queue_reserve(Queue *queue, ByteSpan *memory, size_t size);

/* Borrowed memory lasts until queue_recycle(). The nth request after it reuses the nth block before it, so a
 * job that asks in the same order each batch soon stops allocating. */
DeviceMemory queue_borrow(Queue *queue, size_t size);
MUST_CHECK bool queue_borrow_host(Queue *queue, size_t size, HostBuffer *buffer, Error *error);

/* Call only after queue_wait(). */
void queue_recycle(Queue *queue);

typedef struct {
    size_t on_device, on_host;
} QueueMark;

QueueMark queue_mark(const Queue *queue);

/* Recycles only what was borrowed after a mark. */
void queue_recycle_since(Queue *queue, QueueMark mark);

/* For blocks too large to keep: waits, and frees the device memory borrowed after a mark. */
void queue_free_since(Queue *queue, QueueMark mark);

/* Waits, frees all device memory that the queue has ever borrowed, and recycles it. */
void queue_free_borrowed(Queue *queue);

typedef bool Attempt(void *context, Error *error);

/* Recycles the queue, and runs work that borrows from it and ends by waiting for it. Work that outgrows its
 * share of memory is run again, once it can have the device to itself. So it must not wait for other threads,
 * and the device memory that it borrowed ends with it: any thread that finds no room may take that back.
 * Recycle the queue before it borrows device memory outside an attempt. */
MUST_CHECK bool queue_attempt(Queue *queue, Attempt *attempt, void *context, Error *error);

#define SPAN_FROM(source, Name, queue, count) \
    ((Name##Span){source(queue, (size_t)(count) * sizeof(Name##Item)).address, (size_t)(count)})
#define ALLOCATE(Name, queue, count) SPAN_FROM(queue_allocate, Name, queue, count)
#define BORROW(Name, queue, count) SPAN_FROM(queue_borrow, Name, queue, count)

#define SUBSPAN(Name, span, first, count) ((Name##Span){(span).items + (first), (size_t)(count)})
#define MEMORY_OF(span) ((DeviceMemory){(span).items, (span).length * sizeof *(span).items})

/* Steps. Each copies as much as the device memory holds; the host buffer must be as large. */

void queue_upload(Queue *queue, DeviceMemory to, HostBuffer from);
void queue_download(Queue *queue, HostBuffer to, DeviceMemory from);
void queue_clear(Queue *queue, DeviceMemory memory);

/* Copies as much as `from` holds. On a GPU, that may be the memory of another device, even of the CPU. */
void queue_copy(Queue *queue, DeviceMemory to, DeviceMemory from);

/* Downloads into a borrowed buffer and waits. Returns NULL on an error. */
MUST_CHECK const void *queue_fetch(Queue *queue, DeviceMemory from, Error *error);

/* Uploads from ordinary memory, through a borrowed buffer. */
MUST_CHECK bool queue_send(Queue *queue, DeviceMemory to, const void *from, Error *error);

/* Replaces each number by the sum of those before it. */
void queue_scan(Queue *queue, U32Span numbers);

/* A stable sort by the keys' low bits. */
void queue_sort(Queue *queue, U64Span keys, U32Span values, int key_bits);

static inline void queue_sort_keys(Queue *queue, U64Span keys, int key_bits) {
    queue_sort(queue, keys, (U32Span){NULL, 0}, key_bits);
}

/* Kernels. Launch them through the typed functions of launch.h. */

typedef struct {
    uint32_t items;
    size_t scratch_size; /* for each team */
} Grid;

typedef struct {
    const char *name;
    TeamSize team_size; /* TEAM_WARP for subwarps */
    int lanes;          /* of each team */
    void (*run_on_cpu)(Team team, const void *args, uint32_t item);
    const void *(*cuda_entry)(void);
} Kernel;

void queue_launch(Queue *queue, const Kernel *kernel, Grid grid, const void *args);

/* Loops, as in kernels/core/loop.h. The CPU runs every style as LOOP_FROM_HOST, and so does a GPU
 * without child launches. */

typedef enum { LOOP_BY_CHILD_GRIDS, LOOP_FROM_HOST, LOOP_IN_ONE_GRID } LoopStyle;

typedef struct {
    const char *name;
    const Kernel *schedule, *work;
    const void *(*cuda_entry)(LoopStyle style);
} Loop;

/* Runs to the loop's end, and returns how many child grids it launched. */
uint32_t queue_loop(Queue *queue, const Loop *loop, LoopStyle style, LoopControlSpan control,
                    size_t scratch_size, const void *args);

#endif
