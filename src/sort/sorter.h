/* Sorts any number of items in bounded memory.
 *
 * Each thread that adds items fills an in-memory run of its own, and sorts it once it is full. When no memory
 * is left for another, the full ones are merged into one run in the spill file. In the end all runs are
 * merged: in one pass, unless they are too many for a block of each to fit in memory. */
#ifndef SORT_SORTER_H
#define SORT_SORTER_H

#include "sort/merge.h"

typedef struct Sorter Sorter;

typedef struct {
    size_t memory;
    const char *folder; /* for the spill file */
    int threads;        /* how many threads may add items, and how many merge them */
} SortLimits;

typedef struct {
    uint64_t runs, bytes;
} SpillCounts;

MUST_CHECK Sorter *sorter_open(SortLimits limits, Error *error);
void sorter_close(Sorter *sorter);

/* Copies the bytes. Threads may call this at once, each under its own number. */
MUST_CHECK bool sorter_add(Sorter *sorter, int thread, SortKey key, Text bytes, Error *error);

/* Passes all items to the sink, in order, and adds what was spilled to `counts`. Call it once, after the last
 * item is added. */
MUST_CHECK bool sorter_drain(Sorter *sorter, const SliceSink *sink, SpillCounts *counts, Error *error);

#endif
