#include "device/heap.h"

#include <string.h>

/* A slab's parts follow one another in the list, and no two neighbours are both free. There are a few
 * hundred. */
typedef struct {
    char *address;
    size_t size;
    bool is_free, starts_slab;
} Part;

static Part *first_part(const Heap *heap) { return (Part *)heap->parts.data; }
static Part *end_of_parts(const Heap *heap) { return first_part(heap) + heap->parts.size / sizeof(Part); }

static bool ends_slab(const Heap *heap, const Part *part) {
    return part + 1 == end_of_parts(heap) || part[1].starts_slab;
}

static bool is_empty_slab(const Heap *heap, const Part *part) {
    return part->is_free && part->starts_slab && ends_slab(heap, part);
}

static void remove_part(Heap *heap, Part *part) {
    heap->parts.size -= sizeof *part;
    memmove(part, part + 1, (size_t)(end_of_parts(heap) - part) * sizeof *part);
}

/* The list must have room for one more part. */
static void *take_start(Heap *heap, Part *part, size_t size) {
    const size_t taken = (size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
    part->is_free = false;
    if (taken >= part->size) return part->address;
    memmove(part + 1, part, (size_t)(end_of_parts(heap) - part) * sizeof *part);
    heap->parts.size += sizeof *part;
    part[1] = (Part){part->address + taken, part->size - taken, true, false};
    part->size = taken;
    return part->address;
}

bool heap_add_slab(Heap *heap, DeviceMemory slab, size_t taken, Error *error) {
    if (!buffer_reserve(&heap->parts, 2 * sizeof(Part), error)) return false;
    Part *part = end_of_parts(heap);
    *part = (Part){slab.address, slab.size, true, true};
    heap->parts.size += sizeof *part;
    heap->size += slab.size;
    take_start(heap, part, taken);
    return true;
}

void *heap_take(Heap *heap, size_t size, size_t largest_slab) {
    Part *best = NULL;
    if (!buffer_reserve(&heap->parts, sizeof *best, &(Error){0})) return NULL;
    for (Part *part = first_part(heap); part < end_of_parts(heap); part++)
        if (part->is_free && part->size >= size && (!best || part->size < best->size) &&
            (part->size <= largest_slab || !is_empty_slab(heap, part)))
            best = part;
    return best ? take_start(heap, best, size) : NULL;
}

static void join_next_if_free(Heap *heap, Part *part) {
    if (!part->is_free || ends_slab(heap, part) || !part[1].is_free) return;
    part->size += part[1].size;
    remove_part(heap, part + 1);
}

void heap_give_back(Heap *heap, const void *address) {
    Part *part = first_part(heap);
    while (part->address != address) part++;
    part->is_free = true;
    join_next_if_free(heap, part);
    if (!part->starts_slab) join_next_if_free(heap, part - 1);
}

void heap_give_back_all(Heap *heap) {
    for (size_t i = heap->parts.size / sizeof(Part); i-- > 0;) {
        first_part(heap)[i].is_free = true;
        join_next_if_free(heap, first_part(heap) + i);
    }
}

DeviceMemory heap_remove_spare_slab(Heap *heap, size_t kept) {
    Part *largest = NULL;
    size_t spare = 0;
    for (size_t i = 0; i < heap->parts.size / sizeof(Part); i++) {
        Part *part = first_part(heap) + i;
        if (!is_empty_slab(heap, part)) continue;
        spare += part->size;
        if (!largest || part->size > largest->size) largest = part;
    }
    if (!largest || spare <= kept) return (DeviceMemory){0};
    const DeviceMemory slab = {largest->address, largest->size};
    heap->size -= slab.size;
    remove_part(heap, largest);
    return slab;
}
