/* Takes blocks of memory from a back end, within the device's room.
 *
 * A GPU's driver takes up to milliseconds for each allocation, and stalls every queue meanwhile. So a GPU's
 * blocks are cut from slabs, and some slabs that fall empty are kept. */
#include "device/state.h"

enum {
    ROOM_PER_KEPT = 8,
    MOST_KEPT_ON_HOST = 256 << 20,
    KEPT_PER_SLAB = 16,   /* so that what is left over in slabs matters little */
    LEAST_SLAB = 4 << 20, /* slabs grow with their heap, so that a small job takes little memory */
};
static const size_t MOST_KEPT = (size_t)2 << 30;

/* The bytes of a heap's empty slabs that stay allocated. */
static size_t kept_size(const Device *device, MemoryKind kind) {
    if (device->traits.is_host || device->shuns_slabs) return 0;
    return kind == MEMORY_ON_HOST ? MOST_KEPT_ON_HOST : smaller(device->room / ROOM_PER_KEPT, MOST_KEPT);
}

static bool claim_room(Device *device, size_t size, Error *error) {
    pthread_mutex_lock(&device->lock);
    const bool fits = device_has_room(device, device->memory + size, error);
    if (fits) device->memory += size;
    device->peak_memory = larger(device->peak_memory, device->memory);
    pthread_mutex_unlock(&device->lock);
    return fits;
}

static void return_room(Device *device, MemoryKind kind, size_t size) {
    pthread_mutex_lock(&device->lock);
    if (kind != MEMORY_ON_HOST) device->memory -= size;
    pthread_mutex_unlock(&device->lock);
}

static void release_slab(Device *device, MemoryKind kind, DeviceMemory slab) {
    device->backend->release(device->number, kind == MEMORY_ON_HOST, slab);
    return_room(device, kind, slab.size);
}

static bool allocate_slab(Queue *queue, MemoryKind kind, DeviceMemory *slab, Error *error) {
    if (kind != MEMORY_ON_HOST && !claim_room(queue->device, slab->size, error)) return false;
    if (queue->backend->allocate(queue->stream, kind == MEMORY_ON_HOST, slab->size, &slab->address, error))
        return true;
    return_room(queue->device, kind, slab->size);
    return false;
}

void release_spare_slabs(Device *device, MemoryKind kind, size_t kept) {
    for (;;) {
        pthread_mutex_lock(&device->lock);
        const DeviceMemory slab = heap_remove_spare_slab(&device->heaps[kind], kept);
        pthread_mutex_unlock(&device->lock);
        if (!slab.address) return;
        release_slab(device, kind, slab);
    }
}

/* Returns the first `size` bytes of a new slab. */
static void *take_new_slab(Queue *queue, MemoryKind kind, size_t size, size_t slab_size, Error *error) {
    Device *device = queue->device;
    DeviceMemory slab = {NULL, slab_size};
    if (!allocate_slab(queue, kind, &slab, error)) return NULL;
    pthread_mutex_lock(&device->lock);
    const bool added = heap_add_slab(&device->heaps[kind], slab, size, error);
    pthread_mutex_unlock(&device->lock);
    if (!added) release_slab(device, kind, slab);
    return added ? slab.address : NULL;
}

/* `*slab_size` gets the size for the heap's next slab. */
static void *take_from_heap(Device *device, MemoryKind kind, size_t size, size_t *slab_size) {
    pthread_mutex_lock(&device->lock);
    const size_t largest = kept_size(device, kind) / KEPT_PER_SLAB;
    void *address = heap_take(&device->heaps[kind], size, larger(2 * size, largest));
    *slab_size = smaller(larger(device->heaps[kind].size / 4, LEAST_SLAB), largest);
    pthread_mutex_unlock(&device->lock);
    return address;
}

/* Workers start together, and would each add a slab if they did not take turns. */
static void *take_from_shared_slab(Queue *queue, MemoryKind kind, size_t size, Error *error) {
    size_t slab_size = 0;
    pthread_mutex_lock(&queue->device->growing);
    void *address = take_from_heap(queue->device, kind, size, &slab_size);
    if (!address) address = take_new_slab(queue, kind, size, larger(size, slab_size), error);
    pthread_mutex_unlock(&queue->device->growing);
    return address;
}

/* If the device has no room for a slab, it may still have room for the block, once idle memory is freed. A
 * slab that other blocks still use is not released, but its freed parts can hold the block. */
void *take_block(Queue *queue, MemoryKind kind, size_t size) {
    Device *device = queue->device;
    size_t slab_size = 0;
    if (!healthy(queue)) return NULL;
    size = larger(size, 1);
    void *address = take_from_heap(device, kind, size, &slab_size);
    if (address) return address;
    address = size < slab_size / 2 && (kind == MEMORY_ON_HOST || !queue->frugal)
                  ? take_from_shared_slab(queue, kind, size, &queue->error)
                  : take_new_slab(queue, kind, size, size, &queue->error);
    if (!address && queue->error.remedy != REMEDY_NONE) {
        take_back_borrowed(device);
        release_spare_slabs(device, MEMORY_LASTING, 0);
        release_spare_slabs(device, MEMORY_BORROWED, 0);
        queue->error = (Error){0};
        address = take_from_heap(device, kind, size, &slab_size);
        if (!address) address = take_new_slab(queue, kind, size, size, &queue->error);
    }
    if (!address) queue->short_of_memory = kind != MEMORY_ON_HOST;
    return address;
}

void give_back_block(Device *device, MemoryKind kind, const void *address) {
    if (!address) return;
    pthread_mutex_lock(&device->lock);
    heap_give_back(&device->heaps[kind], address);
    pthread_mutex_unlock(&device->lock);
    release_spare_slabs(device, kind, kept_size(device, kind));
}

void release_all_blocks(Device *device) {
    for (int kind = 0; kind < MEMORY_KINDS; kind++) {
        heap_give_back_all(&device->heaps[kind]);
        release_spare_slabs(device, (MemoryKind)kind, 0);
        buffer_free(&device->heaps[kind].parts);
    }
}
