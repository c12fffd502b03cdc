#include "sort/merge.h"

#include <stdlib.h>

typedef struct {
    SortKey low, high; /* it has `low`, but not `high` */
} KeyRange;

typedef struct {
    SpillCodec codec;
    Buffer loaded, items, workspace;
} Gatherer;

typedef struct {
    const Merge *merge;
    const SliceSink *sink;
    Buffer bounds; /* of SortKey, one more than the slices */
    size_t next_slice;
    KeyRange *ranges; /* for each slot */
    Gatherer *gatherers;
} Slicing;

/* Each block stands as an item that has its weight for a size. */
static bool sort_blocks(const Merge *merge, Buffer *items, Error *error) {
    for (const Run *run = merge->runs; run < merge->runs + merge->run_count; run++)
        for (const Block *block = blocks_of(run); block < blocks_of(run) + block_count(run); block++)
            if (!buffer_append(items, &(Item){block->first, {NULL, block->weight}}, sizeof(Item), error))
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
    for (size_t i = 0, weight = merge->slice_size; chosen && i < blocks.size / sizeof(Item); i++) {
        const Item *block = (const Item *)blocks.data + i;
        if (weight >= merge->slice_size) {
            chosen = buffer_append(bounds, &block->key, sizeof block->key, error);
            weight = 0;
        }
        weight += block->bytes.size;
    }
    buffer_free(&blocks);
    return chosen && buffer_append(bounds, &BEYOND_ALL, sizeof BEYOND_ALL, error);
}

static bool take_range(void *job, int slot, bool *ended, Error *error) {
    (void)error;
    Slicing *slicing = job;
    const SortKey *bounds = (const SortKey *)slicing->bounds.data + slicing->next_slice++;
    *ended = slicing->next_slice == slicing->bounds.size / sizeof *bounds;
    if (!*ended) slicing->ranges[slot] = (KeyRange){bounds[0], bounds[1]};
    return true;
}

typedef struct {
    const Block *first, *end;
} BlockRange;

/* A block that starts before the range may reach into it, unless it is one heavy item. */
static BlockRange blocks_within(const Merge *merge, const Run *run, const KeyRange *range) {
    const Block *first = blocks_of(run) + blocks_before(run, &range->low);
    return (BlockRange){first - (first > blocks_of(run) && first[-1].weight <= merge->block_size),
                        blocks_of(run) + blocks_before(run, &range->high)};
}

/* At once, since items will point into it. */
static bool reserve_room(const Merge *merge, const KeyRange *range, Buffer *loaded, Error *error) {
    size_t weight = 0;
    for (const Run *run = merge->runs; run < merge->runs + merge->run_count; run++)
        if (!run->pile)
            for (BlockRange blocks = blocks_within(merge, run, range); blocks.first < blocks.end;
                 blocks.first++)
                weight += blocks.first->weight;
    loaded->size = 0;
    return buffer_reserve(loaded, weight, error);
}

static bool gather_block(const Merge *merge, const Run *run, const Block *block, Gatherer *to, Error *error) {
    if (run->pile)
        return buffer_append(&to->items, run->pile->items + block->start, block->length * sizeof(Item),
                             error);
    char *room = to->loaded.data + to->loaded.size;
    to->loaded.size += block->weight;
    return spill_load(merge->file, &to->codec, block, room, &to->items, error);
}

/* Of the items from a byte of the buffer on, which are in order. */
static void keep_within(const KeyRange *range, Buffer *items, size_t from) {
    if (items->size == from) return;
    const Item *first = (Item *)(items->data + from), *end = (Item *)(items->data + items->size);
    while (first < end && key_before(&first->key, &range->low)) first++;
    while (first < end && !key_before(&end[-1].key, &range->high)) end--;
    memmove(items->data + from, first, (size_t)(end - first) * sizeof *first);
    items->size = from + (size_t)(end - first) * sizeof *first;
}

static bool gather_slice(void *job, int slot, int worker, Error *error) {
    const Slicing *slicing = job;
    const Merge *merge = slicing->merge;
    const KeyRange *range = &slicing->ranges[slot];
    Gatherer *gatherer = &slicing->gatherers[worker];
    gatherer->items.size = 0;
    if (!reserve_room(merge, range, &gatherer->loaded, error)) return false;
    for (const Run *run = merge->runs; run < merge->runs + merge->run_count; run++) {
        const size_t from = gatherer->items.size;
        for (BlockRange blocks = blocks_within(merge, run, range); blocks.first < blocks.end; blocks.first++)
            if (!gather_block(merge, run, blocks.first, gatherer, error)) return false;
        keep_within(range, &gatherer->items, from);
    }
    Item *items = (Item *)gatherer->items.data;
    const size_t count = gatherer->items.size / sizeof *items;
    return sort_items(items, count, &gatherer->workspace, error) &&
           slicing->sink->work(slicing->sink->job, (Items){items, count}, slot, worker, error);
}

static bool write_slice(void *job, int slot, Error *error) {
    const SliceSink *sink = ((Slicing *)job)->sink;
    return sink->write(sink->job, slot, error);
}

static bool run_slices(Slicing *slicing, Error *error) {
    const size_t slices = slicing->bounds.size / sizeof(SortKey) - 1;
    const int workers = (int)min64(slicing->merge->threads, (int64_t)slices);
    return slices == 0 || pipeline_run(&(Pipeline){slicing, workers, take_range, gather_slice, write_slice,
                                                   NULL, slicing->sink->running},
                                       error);
}

bool merge_runs(const Merge *merge, const SliceSink *sink, Error *error) {
    Slicing slicing = {.merge = merge,
                       .sink = sink,
                       .ranges = calloc((size_t)pipeline_slots(merge->threads), sizeof(KeyRange)),
                       .gatherers = calloc((size_t)merge->threads, sizeof(Gatherer))};
    const bool merged = slicing.ranges && slicing.gatherers
                            ? choose_bounds(merge, &slicing.bounds, error) && run_slices(&slicing, error)
                            : fail_out_of_memory(error);
    for (int i = 0; slicing.gatherers && i < merge->threads; i++) {
        spill_codec_free(&slicing.gatherers[i].codec);
        buffer_free(&slicing.gatherers[i].loaded);
        buffer_free(&slicing.gatherers[i].items);
        buffer_free(&slicing.gatherers[i].workspace);
    }
    free(slicing.gatherers);
    free(slicing.ranges);
    buffer_free(&slicing.bounds);
    return merged;
}
