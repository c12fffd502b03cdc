#include "sort/merge.h"

#include <stdlib.h>

typedef struct {
    SortKey low, high; /* the range includes `low`, but not `high` */
} KeyRange;

typedef struct {
    SpillCodec codec;
    Buffer loaded, items, workspace;
} MergeWorker;

typedef struct {
    const Merge *merge;
    const SliceSink *sink;
    Buffer bounds; /* of SortKey, one more than the slices */
    size_t next_slice;
    KeyRange *ranges; /* for each slot */
    MergeWorker *workers;
} MergeJob;

/* Sorts all runs' blocks by their first keys. Each becomes an item whose size is the block's footprint. */
static bool sort_blocks(const Merge *merge, Buffer *items, Error *error) {
    for (const Run *run = merge->runs; run < merge->runs + merge->run_count; run++)
        for (const Block *block = blocks_of(run); block < blocks_of(run) + block_count(run); block++)
            if (!buffer_append(items, &(Item){block->first, {NULL, block->footprint}}, sizeof(Item), error))
                return false;
    Buffer workspace = {0};
    const bool sorted = sort_items((Item *)items->data, items->size / sizeof(Item), &workspace, error);
    buffer_free(&workspace);
    return sorted;
}

static bool choose_bounds(const Merge *merge, Buffer *bounds, Error *error) {
    static const SortKey BEYOND_ALL = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    Buffer blocks = {0};
    bool chosen = sort_blocks(merge, &blocks, error);
    for (size_t i = 0, footprint = merge->slice_size; chosen && i < blocks.size / sizeof(Item); i++) {
        const Item *block = (const Item *)blocks.data + i;
        if (footprint >= merge->slice_size) {
            chosen = buffer_append(bounds, &block->key, sizeof block->key, error);
            footprint = 0;
        }
        footprint += block->bytes.size;
    }
    buffer_free(&blocks);
    return chosen && buffer_append(bounds, &BEYOND_ALL, sizeof BEYOND_ALL, error);
}

static bool take_range(void *job, int slot, bool *ended, Error *error) {
    (void)error;
    MergeJob *merging = job;
    const SortKey *bounds = (const SortKey *)merging->bounds.data + merging->next_slice++;
    *ended = merging->next_slice == merging->bounds.size / sizeof *bounds;
    if (!*ended) merging->ranges[slot] = (KeyRange){bounds[0], bounds[1]};
    return true;
}

typedef struct {
    const Block *first, *end;
} BlockRange;

/* A block that starts before the range may reach into it, unless it is a single oversized item. */
static BlockRange blocks_within(const Merge *merge, const Run *run, const KeyRange *range) {
    const Block *first = blocks_of(run) + blocks_before(run, &range->low);
    return (BlockRange){first - (first > blocks_of(run) && first[-1].footprint <= merge->block_size),
                        blocks_of(run) + blocks_before(run, &range->high)};
}

/* Reserves room for all spilled blocks of the range at once, since items will point into the buffer. */
static bool reserve_room(const Merge *merge, const KeyRange *range, Buffer *loaded, Error *error) {
    size_t footprint = 0;
    for (const Run *run = merge->runs; run < merge->runs + merge->run_count; run++)
        if (!run->in_memory)
            for (BlockRange blocks = blocks_within(merge, run, range); blocks.first < blocks.end;
                 blocks.first++)
                footprint += blocks.first->footprint;
    loaded->size = 0;
    return buffer_reserve(loaded, footprint, error);
}

static bool gather_block(const Merge *merge, const Run *run, const Block *block, MergeWorker *to,
                         Error *error) {
    if (run->in_memory)
        return buffer_append(&to->items, run->in_memory->items + block->start, block->length * sizeof(Item),
                             error);
    char *room = to->loaded.data + to->loaded.size;
    to->loaded.size += block->footprint;
    return spill_load(merge->file, &to->codec, block, room, &to->items, error);
}

/* Drops the items that are outside the range, among the sorted items that start at byte `from`. */
static void keep_within(const KeyRange *range, Buffer *items, size_t from) {
    if (items->size == from) return;
    const Item *first = (Item *)(items->data + from), *end = (Item *)(items->data + items->size);
    while (first < end && key_before(&first->key, &range->low)) first++;
    while (first < end && !key_before(&end[-1].key, &range->high)) end--;
    memmove(items->data + from, first, (size_t)(end - first) * sizeof *first);
    items->size = from + (size_t)(end - first) * sizeof *first;
}

static bool gather_slice(void *job, int slot, int worker, Error *error) {
    const MergeJob *merging = job;
    const Merge *merge = merging->merge;
    const KeyRange *range = &merging->ranges[slot];
    MergeWorker *own = &merging->workers[worker];
    own->items.size = 0;
    if (!reserve_room(merge, range, &own->loaded, error)) return false;
    for (const Run *run = merge->runs; run < merge->runs + merge->run_count; run++) {
        const size_t from = own->items.size;
        for (BlockRange blocks = blocks_within(merge, run, range); blocks.first < blocks.end; blocks.first++)
            if (!gather_block(merge, run, blocks.first, own, error)) return false;
        keep_within(range, &own->items, from);
    }
    Item *items = (Item *)own->items.data;
    const size_t count = own->items.size / sizeof *items;
    return sort_items(items, count, &own->workspace, error) &&
           merging->sink->work(merging->sink->job, (Items){items, count}, slot, worker, error);
}

static bool write_slice(void *job, int slot, Error *error) {
    const SliceSink *sink = ((MergeJob *)job)->sink;
    return sink->write(sink->job, slot, error);
}

static bool merge_slices(MergeJob *merging, Error *error) {
    const size_t slices = merging->bounds.size / sizeof(SortKey) - 1;
    const int workers = (int)min64(merging->merge->threads, (int64_t)slices);
    return slices == 0 || pipeline_run(&(Pipeline){merging, workers, take_range, gather_slice, write_slice,
                                                   NULL, merging->sink->running},
                                       error);
}

bool merge_runs(const Merge *merge, const SliceSink *sink, Error *error) {
    MergeJob merging = {.merge = merge,
                        .sink = sink,
                        .ranges = calloc((size_t)pipeline_slots(merge->threads), sizeof(KeyRange)),
                        .workers = calloc((size_t)merge->threads, sizeof(MergeWorker))};
    const bool merged = merging.ranges && merging.workers
                            ? choose_bounds(merge, &merging.bounds, error) && merge_slices(&merging, error)
                            : fail_out_of_memory(error);
    for (int i = 0; merging.workers && i < merge->threads; i++) {
        spill_codec_free(&merging.workers[i].codec);
        buffer_free(&merging.workers[i].loaded);
        buffer_free(&merging.workers[i].items);
        buffer_free(&merging.workers[i].workspace);
    }
    free(merging.workers);
    free(merging.ranges);
    buffer_free(&merging.bounds);
    return merged;
}
