/* The memory of device.h: each worker's share of it, the queues' pools of blocks, and attempts. */
#include "device/state.h"

enum { LEAST_WORKER_MEMORY = 64 << 20 }; /* with less, fewer workers do better than smaller batches */

void device_limit_memory(Device *device, size_t ceiling, int parts) {
    const DeviceTraits *traits = &device->traits;
    const size_t vacant = left_of(traits->memory, traits->memory_taken),
                 allowed = left_of(ceiling, traits->memory_for_runtime);
    device->parts = (size_t)parts;
    device->ceiling = allowed < vacant ? ceiling : 0;
    device->room = traits->memory == 0 ? SIZE_MAX : smaller(allowed, vacant) / (size_t)parts;
    device_share_memory(device, 2 * min32(traits->queues, INT32_MAX / 2), 0);
}

void device_share_memory(Device *device, int threads, size_t set_aside) {
    DeviceTraits *traits = &device->traits;
    pthread_rwlock_wrlock(&device->attempts);
    take_back_borrowed(device);
    const size_t spare = left_of(device->room, set_aside), fitting = spare / LEAST_WORKER_MEMORY;
    traits->workers = fitting < (size_t)threads ? max32((int32_t)fitting, 1) : threads;
    traits->worker_memory = spare / (size_t)traits->workers;
    pthread_rwlock_unlock(&device->attempts);
}

/* The error asks for an eighth more than `size` and a worker's share, so that a second try is likely to
 * fit. */
bool device_has_room(const Device *device, size_t size, Error *error) {
    const size_t runtime = device->traits.memory_for_runtime;
    if (size <= device->room) return true;
    return fail_with_remedy(error, device->ceiling ? REMEDY_RAISE_GPU_MEMORY : REMEDY_USE_CPU,
                            "out of GPU memory: about %zu MiB are needed, and %zu MiB are %s",
                            ((size + size / 8 + LEAST_WORKER_MEMORY) * device->parts + runtime) >> 20,
                            (device->ceiling ? device->ceiling : device->room * device->parts + runtime) >>
                                20,
                            device->ceiling ? "allowed" : "free");
}

static void release_pool(Device *device, Pool *pool) {
    for (size_t i = 0; i < pool->blocks.size / sizeof(DeviceMemory); i++)
        give_back_block(device, pool->kind, ((DeviceMemory *)pool->blocks.data)[i].address);
    buffer_free(&pool->blocks);
    pool->lent = 0;
}

/* After this, no other thread touches the queue's pools. */
static void wake(Queue *queue) {
    pthread_mutex_lock(&queue->device->lock);
    Queue **link = &queue->device->resting;
    while (*link && *link != queue) link = &(*link)->next_resting;
    if (*link) *link = queue->next_resting;
    pthread_mutex_unlock(&queue->device->lock);
}

void release_pools(Queue *queue) {
    wake(queue);
    release_pool(queue->device, &queue->device_pool);
    release_pool(queue->device, &queue->host_pool);
}

DeviceMemory queue_allocate(Queue *queue, size_t size) {
    void *address = take_block(queue, MEMORY_LASTING, size);
    return (DeviceMemory){address, address ? size : 0};
}

/* Another queue may get the memory at once, so even a queue that has failed must finish its steps. */
static void finish_steps(Queue *queue) {
    queue->backend->wait(queue->stream, healthy(queue) ? &queue->error : &(Error){0});
}

void queue_free(Queue *queue, DeviceMemory memory) {
    if (memory.address) finish_steps(queue);
    give_back_block(queue->device, MEMORY_LASTING, memory.address);
}

void queue_reserve(Queue *queue, ByteSpan *memory, size_t size) {
    if (memory->length >= size) return;
    queue_free(queue, MEMORY_OF(*memory));
    const DeviceMemory block = queue_allocate(queue, size);
    *memory = (ByteSpan){block.address, block.size};
}

/* A block under this size is made an eighth larger than asked, as the next batch may be a little larger
 * too. */
enum { LARGE_BLOCK = 1 << 30 };

static void *borrow_from(Queue *queue, Pool *pool, size_t size) {
    const DeviceMemory none = {0};
    if (!healthy(queue)) return NULL;
    if (pool->lent * sizeof none == pool->blocks.size &&
        !buffer_append(&pool->blocks, &none, sizeof none, &queue->error))
        return NULL;
    DeviceMemory *block = (DeviceMemory *)pool->blocks.data + pool->lent++;
    if (!block->address || block->size < size) {
        if (block->address) finish_steps(queue);
        give_back_block(queue->device, pool->kind, block->address);
        block->size = size + (size < LARGE_BLOCK && !queue->frugal ? size / 8 : 0);
        block->address = take_block(queue, pool->kind, block->size);
    }
    return block->address;
}

DeviceMemory queue_borrow(Queue *queue, size_t size) {
    return (DeviceMemory){borrow_from(queue, &queue->device_pool, size), size};
}

bool queue_borrow_host(Queue *queue, size_t size, HostBuffer *buffer, Error *error) {
    *buffer = (HostBuffer){borrow_from(queue, &queue->host_pool, size), size};
    return buffer->data || fail_as_queue_did(queue, error);
}

void queue_recycle(Queue *queue) {
    wake(queue);
    queue_recycle_since(queue, (QueueMark){0, 0});
}

QueueMark queue_mark(const Queue *queue) {
    return (QueueMark){queue->device_pool.lent, queue->host_pool.lent};
}

void queue_recycle_since(Queue *queue, QueueMark mark) {
    queue->device_pool.lent = mark.on_device;
    queue->host_pool.lent = mark.on_host;
}

void queue_free_since(Queue *queue, QueueMark mark) {
    finish_steps(queue);
    for (Pool *pool = &queue->device_pool; pool->lent > mark.on_device;) {
        DeviceMemory *block = (DeviceMemory *)pool->blocks.data + --pool->lent;
        give_back_block(queue->device, pool->kind, block->address);
        *block = (DeviceMemory){0};
    }
}

void queue_free_borrowed(Queue *queue) {
    finish_steps(queue);
    queue_recycle(queue);
    release_pool(queue->device, &queue->device_pool);
}

static bool attempt_and_rest(Queue *queue, Attempt *attempt, void *context, Error *error) {
    Device *device = queue->device;
    queue_recycle(queue);
    const bool done = attempt(context, error);
    if (!done && queue->short_of_memory && !queue->frugal) queue->error.status = STATUS_OK;
    if (!done) finish_steps(queue);
    pthread_mutex_lock(&device->lock);
    queue->next_resting = device->resting;
    device->resting = queue;
    pthread_mutex_unlock(&device->lock);
    return done;
}

void take_back_borrowed(Device *device) {
    for (;;) {
        Pool pool = {0};
        pthread_mutex_lock(&device->lock);
        Queue *queue = device->resting;
        if (queue) {
            device->resting = queue->next_resting;
            pool = queue->device_pool;
            queue->device_pool = (Pool){.kind = pool.kind};
        }
        pthread_mutex_unlock(&device->lock);
        if (!queue) return;
        release_pool(device, &pool);
    }
}

bool queue_attempt(Queue *queue, Attempt *attempt, void *context, Error *error) {
    Device *device = queue->device;
    queue->short_of_memory = false;
    pthread_rwlock_rdlock(&device->attempts);
    bool done = attempt_and_rest(queue, attempt, context, error);
    pthread_rwlock_unlock(&device->attempts);
    if (done || !queue->short_of_memory || !healthy(queue)) return done;

    error->status = STATUS_OK;
    pthread_rwlock_wrlock(&device->attempts);
    take_back_borrowed(device);
    release_spare_slabs(device, MEMORY_BORROWED, 0);
    queue->frugal = true;
    done = attempt_and_rest(queue, attempt, context, error);
    queue->frugal = false;
    if (done) take_back_borrowed(device);
    pthread_rwlock_unlock(&device->attempts);
    return done;
}
