#include "device/device.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "device/backend.h"

struct Device {
    const Backend *backend;
    int number;
    DeviceTraits traits;
    pthread_mutex_t lock; /* for what follows */
    Buffer lasting;       /* of DeviceMemory */
    size_t memory, peak_memory;
};

typedef struct {
    Buffer blocks;   /* of DeviceMemory */
    Buffer outgrown; /* the same */
    size_t lent, outgrown_size;
    bool on_host;
} Pool;

struct Queue {
    Device *device;
    const Backend *backend;
    Stream *stream;
    Pool device_pool, host_pool;
    Error error;
};

bool cuda_built_in(void) { return cuda_backend() != NULL; }

Device *device_open(int number, Error *error) {
    int gpus = 0;
    if (number != DEVICE_CPU && !count_gpus(&gpus, error)) return NULL;
    if (number >= gpus)
        return fail(error, STATUS_SYSTEM, "there is no GPU %d; `wfagpu devices` lists them", number), NULL;
    Device *device = calloc(1, sizeof *device);
    if (!device) return fail_out_of_memory(error), NULL;
    device->backend = number == DEVICE_CPU ? &CPU_BACKEND : cuda_backend();
    device->number = number;
    pthread_mutex_init(&device->lock, NULL);
    if (device->backend->open_device(number, &device->traits, error)) return device;
    device_close(device);
    return NULL;
}

static void release_block(Device *device, bool on_host, DeviceMemory block) {
    if (!block.address) return;
    device->backend->release(on_host, block.address);
    pthread_mutex_lock(&device->lock);
    if (!on_host) device->memory -= block.size;
    pthread_mutex_unlock(&device->lock);
}

static void release_blocks(Device *device, bool on_host, Buffer *blocks) {
    for (size_t i = 0; i < blocks->size / sizeof(DeviceMemory); i++)
        release_block(device, on_host, ((DeviceMemory *)blocks->data)[i]);
    buffer_free(blocks);
}

void device_close(Device *device) {
    if (!device) return;
    release_blocks(device, false, &device->lasting);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

const DeviceTraits *device_traits(const Device *device) { return &device->traits; }
size_t device_peak_memory(const Device *device) { return device->peak_memory; }

Queue *queue_open(Device *device, Error *error) {
    Queue *queue = malloc(sizeof *queue);
    if (!queue) return fail_out_of_memory(error), NULL;
    *queue = (Queue){.device = device, .backend = device->backend, .host_pool.on_host = true};
    if (queue->backend->open_stream(device->number, &queue->stream, error)) return queue;
    free(queue);
    return NULL;
}

static void release_pool(Device *device, Pool *pool) {
    release_blocks(device, pool->on_host, &pool->blocks);
    release_blocks(device, pool->on_host, &pool->outgrown);
}

void queue_close(Queue *queue) {
    if (!queue) return;
    queue->backend->close_stream(queue->stream);
    release_pool(queue->device, &queue->device_pool);
    release_pool(queue->device, &queue->host_pool);
    free(queue);
}

static bool healthy(const Queue *queue) { return queue->error.status == STATUS_OK; }

bool queue_wait(Queue *queue, Error *error) {
    if (healthy(queue) && queue->backend->wait(queue->stream, &queue->error)) return true;
    *error = queue->error;
    return false;
}

static DeviceMemory new_block(Queue *queue, bool on_host, size_t size) {
    DeviceMemory block = {NULL, size > 0 ? size : 1};
    if (!healthy(queue) ||
        !queue->backend->allocate(queue->stream, on_host, block.size, &block.address, &queue->error))
        return (DeviceMemory){0};
    Device *device = queue->device;
    pthread_mutex_lock(&device->lock);
    if (!on_host) device->memory += block.size;
    if (device->memory > device->peak_memory) device->peak_memory = device->memory;
    pthread_mutex_unlock(&device->lock);
    return block;
}

DeviceMemory queue_allocate(Queue *queue, size_t size) {
    const DeviceMemory block = new_block(queue, false, size);
    pthread_mutex_lock(&queue->device->lock);
    const bool kept = buffer_append(&queue->device->lasting, &block, sizeof block, &queue->error);
    pthread_mutex_unlock(&queue->device->lock);
    if (kept) return block;
    release_block(queue->device, false, block);
    return (DeviceMemory){0};
}

/* A smaller block is made a quarter larger than asked, as the next batch may be a little larger too. */
enum { LARGE_BLOCK = 1 << 30 };

/* Freeing makes a GPU finish every queue's work first, so the first blocks that are outgrown stay. */
enum { MOST_OUTGROWN = 64 << 20 };

static void retire_block(Queue *queue, Pool *pool, DeviceMemory block) {
    Error ignored;
    if (block.address && pool->outgrown_size + block.size <= MOST_OUTGROWN &&
        buffer_append(&pool->outgrown, &block, sizeof block, &ignored))
        pool->outgrown_size += block.size;
    else release_block(queue->device, pool->on_host, block);
}

static void *borrow_from(Queue *queue, Pool *pool, size_t size) {
    const DeviceMemory none = {0};
    if (!healthy(queue)) return NULL;
    if (pool->lent * sizeof none == pool->blocks.size &&
        !buffer_append(&pool->blocks, &none, sizeof none, &queue->error))
        return NULL;
    DeviceMemory *block = (DeviceMemory *)pool->blocks.data + pool->lent++;
    if (!block->address || block->size < size) {
        retire_block(queue, pool, *block);
        *block = new_block(queue, pool->on_host, size + (size < LARGE_BLOCK ? size / 4 : 0));
    }
    return block->address;
}

DeviceMemory queue_borrow(Queue *queue, size_t size) {
    return (DeviceMemory){borrow_from(queue, &queue->device_pool, size), size};
}

bool queue_borrow_host(Queue *queue, size_t size, HostBuffer *buffer, Error *error) {
    *buffer = (HostBuffer){borrow_from(queue, &queue->host_pool, size), size};
    if (!buffer->data) *error = queue->error;
    return buffer->data != NULL;
}

void queue_recycle(Queue *queue) { queue_recycle_since(queue, (QueueMark){0, 0}); }

QueueMark queue_mark(const Queue *queue) {
    return (QueueMark){queue->device_pool.lent, queue->host_pool.lent};
}

void queue_recycle_since(Queue *queue, QueueMark mark) {
    queue->device_pool.lent = mark.on_device;
    queue->host_pool.lent = mark.on_host;
}

void queue_free_since(Queue *queue, QueueMark mark) {
    for (Pool *pool = &queue->device_pool; pool->lent > mark.on_device;) {
        DeviceMemory *block = (DeviceMemory *)pool->blocks.data + --pool->lent;
        release_block(queue->device, false, *block);
        *block = (DeviceMemory){0};
    }
}

static void copy(Queue *queue, void *to, const void *from, size_t size, HostBuffer host) {
    if (healthy(queue) && host.size < size)
        fail(&queue->error, STATUS_SYSTEM, "internal error: a copy overruns its host buffer");
    if (healthy(queue) && size > 0) queue->backend->copy(queue->stream, to, from, size, &queue->error);
}

void queue_upload(Queue *queue, DeviceMemory to, HostBuffer from) {
    copy(queue, to.address, from.data, to.size, from);
}
void queue_download(Queue *queue, HostBuffer to, DeviceMemory from) {
    copy(queue, to.data, from.address, from.size, to);
}

void queue_clear(Queue *queue, DeviceMemory memory) {
    if (healthy(queue)) queue->backend->clear(queue->stream, memory, &queue->error);
}

const void *queue_fetch(Queue *queue, DeviceMemory from, Error *error) {
    HostBuffer buffer;
    if (!queue_borrow_host(queue, from.size, &buffer, error)) return NULL;
    queue_download(queue, buffer, from);
    return queue_wait(queue, error) ? buffer.data : NULL;
}

void queue_scan(Queue *queue, U32Span numbers) {
    DeviceMemory workspace = {0};
    if (healthy(queue)) queue->backend->scan(queue->stream, numbers, &workspace, &queue->error);
    workspace = queue_borrow(queue, workspace.size);
    if (healthy(queue)) queue->backend->scan(queue->stream, numbers, &workspace, &queue->error);
}

void queue_sort(Queue *queue, U64Span keys, U32Span values, int key_bits) {
    SortJob job = {.keys = keys, .values = values, .key_bits = key_bits};
    job.spare_keys = BORROW(U64, queue, keys.length);
    job.spare_values = BORROW(U32, queue, keys.length);
    DeviceMemory workspace = {0};
    if (healthy(queue)) queue->backend->sort(queue->stream, &job, &workspace, &queue->error);
    workspace = queue_borrow(queue, workspace.size);
    if (healthy(queue)) queue->backend->sort(queue->stream, &job, &workspace, &queue->error);
}

void queue_launch(Queue *queue, const Kernel *kernel, Grid grid, const void *args) {
    if (!healthy(queue) || grid.items == 0) return;
    if (!queue->backend->launch(queue->stream, kernel, grid, args, &queue->error))
        fail_in(&queue->error, "kernel %s", kernel->name);
}

/* Keeps a chain of launches well under CUDA's limit of 2,048 pending ones. */
enum { ROUNDS_WITHOUT_HOST = 256 };

uint32_t queue_loop(Queue *queue, const Loop *loop, LoopStyle style, LoopControlSpan control,
                    size_t scratch_size, const void *args) {
    const bool from_host = style == LOOP_FROM_HOST || !queue->backend->launch_loop;
    HostBuffer fetched;
    queue_clear(queue, MEMORY_OF(control));
    if (!queue_borrow_host(queue, sizeof(LoopControl), &fetched, &queue->error)) return 0;
    for (const LoopControl *state = fetched.data;;) {
        if (from_host) queue_launch(queue, loop->steer, (Grid){1, 0}, args);
        else
            queue->backend->launch_loop(queue->stream, loop, style, (Grid){ROUNDS_WITHOUT_HOST, scratch_size},
                                        args, &queue->error);
        queue_download(queue, fetched, MEMORY_OF(control));
        if (!queue_wait(queue, &queue->error)) break;
        if (state->items == 0) return state->child_launches;
        if (state->launch_error)
            set_error(&queue->error, STATUS_SYSTEM, "a child launch failed with CUDA error %d",
                      state->launch_error);
        if (state->launch_error) break;
        if (from_host) queue_launch(queue, loop->work, (Grid){state->items, scratch_size}, args);
    }
    locate_error(&queue->error, "loop of kernel %s", loop->work->name);
    return 0;
}
