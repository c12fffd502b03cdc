#include "sort/slice_metrics.h"

#include "engine/sort/sort_kernels.h"

static bool fetch_depth_changes(Queue *queue, const FinishArgs *finished, U64View *changes, Error *error) {
    const Grid each_record = {(uint32_t)finished->facts.length, 0};
    DepthArgs args = {.gathered = finished->gathered, .firsts = BORROW(U32, queue, each_record.items + 1)};
    queue_clear(queue, MEMORY_OF(args.firsts));
    launch_list_depth_changes(queue, each_record, &args);
    queue_scan(queue, args.firsts);
    const uint32_t *count =
        queue_fetch(queue, MEMORY_OF(SUBSPAN(U32, args.firsts, each_record.items, 1)), error);
    if (!count) return false;
    *changes = (U64View){NULL, *count};
    if (*count == 0) return true;
    args.changes = BORROW(U64, queue, *count);
    launch_list_depth_changes(queue, each_record, &args);
    queue_sort_keys(queue, args.changes, 64);
    changes->items = (uint64_t *)queue_fetch(queue, MEMORY_OF(args.changes), error);
    return changes->items != NULL;
}

bool add_slice_to_metrics(Metrics *metrics, Queue *queue, const FinishArgs *finished, PipelineState *pipeline,
                          int slot, Error *error) {
    const RecordFactsView records = {(RecordFacts *)queue_fetch(queue, MEMORY_OF(finished->facts), error),
                                     finished->facts.length};
    U64View changes;
    if (!records.items || !fetch_depth_changes(queue, finished, &changes, error) ||
        !metrics_add(metrics, records, error) || !pipeline_enter_ordered(pipeline, slot, error))
        return false;
    const RecordFacts *last = &records.items[records.length - 1];
    if (!depths_add(&metrics->depths, changes, depth_change(last->contig, last->position, false), error))
        return false;
    pipeline_leave_ordered(pipeline, slot);
    return true;
}
