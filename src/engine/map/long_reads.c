#include "engine/map/long_reads.h"

#include "engine/map/long_kernels.h"

static Grid each_long_read(const LongBatch *batch, size_t scratch_size) {
    return (Grid){(uint32_t)batch->long_reads.length, scratch_size};
}

static bool sort_anchors(Queue *queue, LongBatch *batch, Error *error) {
    const size_t windows = batch->batch.reads.length - batch->batch.read_count;
    batch->first_anchors = BORROW(U32, queue, windows + 1);
    launch_count_window_anchors(queue, (Grid){(uint32_t)windows + 1, 0}, batch);
    queue_scan(queue, batch->first_anchors);
    const uint32_t *total =
        queue_fetch(queue, MEMORY_OF(SUBSPAN(U32, batch->first_anchors, windows, 1)), error);
    if (!total) return false;
    batch->keys = BORROW(U64, queue, *total);
    batch->order = BORROW(U32, queue, *total);
    launch_key_window_anchors(queue, each_long_read(batch, 0), batch);
    queue_sort(queue, batch->keys, batch->order, ANCHOR_KEY_BITS + (int)bits_for(batch->long_reads.length));
    return true;
}

/* A chain has one more stretch than it has cuts, and an anchor for each cut. */
static bool chain(Queue *queue, LongBatch *batch, Error *error) {
    const size_t anchors = batch->order.length;
    batch->anchors = BORROW(LongAnchor, queue, anchors);
    batch->chains = BORROW(LongChain, queue, anchors);
    batch->stretches =
        BORROW(Stretch, queue, anchors + smaller(anchors, batch->long_reads.length * MAX_CANDIDATES));
    batch->use = BORROW(StretchUse, queue, 1);
    queue_clear(queue, MEMORY_OF(batch->use));
    launch_chain_long_reads(queue, each_long_read(batch, selecting_scratch_size()), batch);
    const StretchUse *use = queue_fetch(queue, MEMORY_OF(batch->use), error);
    if (!use) return false;
    batch->stretches.length = use->stretches;
    batch->paths = BORROW(U32, queue, use->runs);
    batch->batch.part_cigars = BORROW(U32, queue, use->runs);
    batch->batch.parts = BORROW(Part, queue, use->stretches);
    return true;
}

bool find_long_places(const MapJob *job, LongBatch *batch, Error *error) {
    Queue *queue = job->queue;
    if (!sort_anchors(queue, batch, error) || !chain(queue, batch, error)) return false;
    const Scoring scoring = tile_scoring(&job->mapper, STRETCH_INNER);
    const StretchArgs args = {*batch, borrow_trace_room(job, batch->stretches.length, &scoring, TILE_BASES)};
    launch_align_stretches(queue, (Grid){args.room.teams, stretch_scratch_size(&scoring)}, &args);
    launch_stitch_chains(queue, (Grid){(uint32_t)batch->stretches.length, 0}, batch);
    launch_place_long_reads(queue, each_long_read(batch, 0), batch);
    return true;
}
