/* Sorts any number of items in bounded memory.
 *
 * Each worker's kernels write items into an open run on its device. Once that is full, the device sorts and
 * compresses it, and the host keeps the result: in memory while there is room, and then in the spill file. In
 * the end all runs are merged: in one pass, unless they are too many for a few blocks of each to fit in
 * memory. */
#ifndef SORT_SORTER_H
#define SORT_SORTER_H

#include "sort/budget.h"
#include "sort/merge.h"

typedef struct Sorter Sorter;

typedef struct {
    uint64_t runs, bytes;
} SpillCounts;

MUST_CHECK Sorter *sorter_open(SortLimits limits, int32_t key_words, Error *error);
void sorter_close(Sorter *sorter);

/* Workers may call the next two functions at once, each under its own number. */

/* Gives room for items of this size. If the queue runs short of memory, the call can be made again. */
MUST_CHECK bool sorter_make_room(Sorter *sorter, int worker, Queue *queue, size_t size, ByteSpan *room,
                                 Error *error);

/* Takes the next `size` bytes of that room, which are whole items, and few. */
MUST_CHECK bool sorter_add(Sorter *sorter, int worker, size_t size, Error *error);

/* Sorts what is left in the open runs, and frees their device memory. There is a queue for each worker, on
 * the same device as before. */
MUST_CHECK bool sorter_finish(Sorter *sorter, Queue *const *queues, Error *error);

/* Frees the open runs' device memory without sorting them, in place of sorter_finish(). */
void sorter_abandon(Sorter *sorter, Queue *const *queues);

/* After sorter_finish(), passes all items to the sink in order, and adds what was spilled to `counts`. */
MUST_CHECK bool sorter_drain(Sorter *sorter, Queue *const *queues, const SliceSink *sink, SpillCounts *counts,
                             Error *error);

#endif
