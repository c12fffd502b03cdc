/* A run is a sorted sequence of items, in memory or in the spill file. It is cut into blocks, and a table of
 * the blocks' first keys tells where any range of keys lies. */
#ifndef SORT_RUN_H
#define SORT_RUN_H

#include "base/buffer.h"
#include "sort/item.h"

/* The storage of an in-memory run. Items fill it from the front, and their bytes from the back. */
typedef struct MemoryRun {
    struct MemoryRun *next;
    size_t capacity, room; /* in bytes */
    size_t count;
    Item items[];
} MemoryRun;

typedef struct {
    SortKey first;
    uint64_t start; /* `start` and `length` count items in memory, and bytes in the spill file */
    uint32_t length;
    uint32_t footprint; /* of its items; above the sort's block size only if it has one item */
} Block;

typedef struct {
    MemoryRun *in_memory; /* NULL if the run is spilled */
    Buffer blocks;        /* of Block */
} Run;

static inline size_t block_count(const Run *run) { return run->blocks.size / sizeof(Block); }
static inline Block *blocks_of(const Run *run) { return (Block *)run->blocks.data; }

/* The run must have room for the item's footprint. */
static inline void memory_run_add(MemoryRun *run, SortKey key, Text bytes) {
    char *to = (char *)&run->items[run->count] + run->room - bytes.size;
    run->items[run->count++] = (Item){key, {memcpy(to, bytes.data, bytes.size), bytes.size}};
    run->room -= footprint_of(bytes.size);
}

/* Cuts sorted items into blocks, whose starts and lengths count items, and appends those to `blocks`. */
MUST_CHECK bool cut_into_blocks(Items sorted, size_t block_size, Buffer *blocks, Error *error);

/* How many of the run's blocks start before the key. */
size_t blocks_before(const Run *run, const SortKey *key);

#endif
