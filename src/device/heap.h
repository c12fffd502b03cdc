/* Keeps account of which parts of some large slabs of memory are taken. It never touches the memory. */
#ifndef DEVICE_HEAP_H
#define DEVICE_HEAP_H

#include "base/buffer.h"
#include "device/device.h"

enum { HEAP_ALIGNMENT = 256 }; /* as cudaMalloc() gives */

/* A heap that is all zero has no slabs. */
typedef struct {
    Buffer parts;
    size_t size; /* of all slabs */
} Heap;

/* The new slab's first `taken` bytes are taken. */
MUST_CHECK bool heap_add_slab(Heap *heap, DeviceMemory slab, size_t taken, Error *error);

/* Takes the start of the smallest free part that is large enough. Returns NULL if there is none.
 * An empty slab of over `largest_slab` bytes is passed over, since a small block would keep it from being
 * removed. */
void *heap_take(Heap *heap, size_t size, size_t largest_slab);

/* The address must be one that is taken. */
void heap_give_back(Heap *heap, const void *address);
void heap_give_back_all(Heap *heap);

/* If the slabs of which nothing is taken add up to over `kept` bytes, removes and returns the largest. If
 * not, the result has no address. */
DeviceMemory heap_remove_spare_slab(Heap *heap, size_t kept);

#endif
