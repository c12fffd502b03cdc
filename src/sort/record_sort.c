#include "sort/record_sort.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/system.h"
#include "device/queue_set.h"
#include "engine/sort/sort_kernels.h"
#include "io/sam/sorted_writer.h"
#include "sort/slice_metrics.h"

/* Signatures get one part in this many of the memory, which is about their share for reads of 100 bases. */
enum { SIGNATURES_PARTS = 8 };

struct RecordSort {
    const DeviceSet *devices;
    SortOptions options;
    size_t part_size;
    Sorter *records, *signatures; /* there are no signatures unless duplicates are to be marked */
    _Atomic uint64_t added_size, merged_size, merged;

    QueueSet queues;
    U32Span marks[MOST_DEVICES];
    SortedWriter *writer;
    ShowProgress *progress;
    PipelineState *running;
};

RecordSort *record_sort_open(const DeviceSet *devices, const SortOptions *options, Error *error) {
    RecordSort *sort = malloc(sizeof *sort);
    if (!sort) return fail_out_of_memory(error), NULL;
    const size_t memory = options->memory;
    const SortLimits for_signatures = {memory, options->folder, &devices->traits, SIGNATURES_PARTS},
                     for_records = {memory - (options->duplicates ? memory / SIGNATURES_PARTS : 0),
                                    options->folder, &devices->traits, 1};
    *sort = (RecordSort){.devices = devices, .options = *options, .part_size = open_run_size(&for_records)};
    if (options->duplicates) sort->signatures = sorter_open(for_signatures, SIGNATURE_WORDS, error);
    if (sort->signatures || !options->duplicates)
        sort->records = sorter_open(for_records, RECORD_KEY_WORDS, error);
    if (sort->records) return sort;
    record_sort_close(sort);
    return NULL;
}

void record_sort_close(RecordSort *sort) {
    if (!sort) return;
    sorted_writer_close(sort->writer);
    for (int i = 0; i < sort->queues.count; i++) {
        U32Span *marks = &sort->marks[device_of_queue(sort->devices, sort->queues.queues[i])];
        queue_free(sort->queues.queues[i], MEMORY_OF(*marks));
        *marks = (U32Span){0};
    }
    queue_set_close(&sort->queues);
    sorter_close(sort->signatures);
    sorter_close(sort->records);
    free(sort);
}

void record_sort_abandon(RecordSort *sort, Queue *const *queues) {
    sorter_abandon(sort->records, queues);
    if (sort->signatures) sorter_abandon(sort->signatures, queues);
}

size_t record_sort_part_size(const RecordSort *sort) { return sort->part_size; }

/* Nothing is added until the kernels have run, so that a second attempt adds nothing twice. */
bool record_sort_add(RecordSort *sort, int worker, const Encoder *encoder, ReadInterval reads, Error *error) {
    Queue *queue = encoder->queue;
    const bool by_umi = sort->options.rules.by_umi;
    const size_t signatures_size = (size_t)(reads.end - reads.first) * signature_size(by_umi);
    ByteSpan for_records, for_signatures = {0};
    if (by_umi && encoder->batch.reads_before + reads.end > UINT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "with UMIs, an output may have %" PRIu32 " reads at most",
                    UINT32_MAX);
    if (!sorter_make_room(sort->records, worker, queue, encoded_size(encoder, reads), &for_records, error) ||
        (sort->signatures &&
         !sorter_make_room(sort->signatures, worker, queue, signatures_size, &for_signatures, error)))
        return false;
    encoder_write(encoder, reads, for_records);
    if (sort->signatures) encoder_sign(encoder, reads, for_signatures);
    if (!queue_wait(queue, error)) return false;
    sort->added_size += for_records.length;
    for (uint32_t read = reads.first; read < reads.end; read++)
        if (!sorter_add(sort->records, worker, encoded_size(encoder, (ReadInterval){read, read + 1}),
                        error) ||
            (sort->signatures && !sorter_add(sort->signatures, worker, signature_size(by_umi), error)))
            return false;
    return true;
}

static bool send_marks(RecordSort *sort, const uint32_t *marks, size_t words, Error *error) {
    enum { SENT_AT_ONCE = 1 << 20 }; /* pinned memory is slow to get */
    for (int worker = 0; worker < sort->queues.count; worker++) {
        Queue *queue = sort->queues.queues[worker];
        U32Span *on_device = &sort->marks[device_of_queue(sort->devices, queue)];
        if (on_device->items) continue;
        *on_device = ALLOCATE(U32, queue, words);
        for (size_t at = 0; at < words; at += SENT_AT_ONCE) {
            queue_recycle(queue);
            if (!queue_wait(queue, error) ||
                !queue_send(queue, MEMORY_OF(SUBSPAN(U32, *on_device, at, smaller(words - at, SENT_AT_ONCE))),
                            marks + at, error) ||
                !queue_wait(queue, error))
                return false;
        }
    }
    return true;
}

static bool mark_duplicates(RecordSort *sort, uint64_t reads, SortReport *report, Error *error) {
    const SortOptions *options = &sort->options;
    const size_t words = (options->rules.by_umi ? reads : reads / 32) + 1;
    void *marks = calloc(words, sizeof(uint32_t));
    if (!marks) return fail_out_of_memory(error);
    const bool marked =
        sorter_finish(sort->signatures, sort->queues.queues, error) &&
        find_duplicates(sort->signatures, sort->queues.queues, sort->queues.count, &options->rules,
                        (DuplicateResults){marks, options->duplicates, &report->spills}, error) &&
        send_marks(sort, marks, words, error);
    report->duplicates = counts_of_all_libraries(options->duplicates);
    free(marks);
    sorter_close(sort->signatures);
    sort->signatures = NULL;
    return marked;
}

static bool pack_slice(void *job, const SortedItems *slice, int slot, Error *error) {
    RecordSort *sort = job;
    Queue *queue = slice->queue;
    const size_t count = slice->list.starts.length;
    const GatheredItems records = gather_sorted(slice, PAYLOADS_ONLY);
    Metrics *metrics = sort->options.metrics;
    FinishArgs args = {
        .gathered = records.args,
        .marks = {sort->marks[device_of_queue(sort->devices, queue)], sort->options.rules.by_umi},
        .extents = BORROW(RecordExtent, queue, count)};
    if (metrics) args.facts = BORROW(RecordFacts, queue, count);
    launch_finish_records(queue, each_item(slice), &args);
    if (metrics && !add_slice_to_metrics(metrics, queue, &args, sort->running, slot, error)) return false;
    sort->merged += count;
    sort->merged_size += records.text.size + count * head_size(RECORD_KEY_WORDS);
    return sorted_writer_pack(sort->writer, sort->running, slot,
                              (SortedRecords){queue, records.text, args.extents}, error);
}

static bool write_slice(void *job, int slot, Error *error) {
    const RecordSort *sort = job;
    if (!sorted_writer_write(sort->writer, slot, error)) return false;
    sort->progress(sort->merged, (double)sort->merged_size / (double)sort->added_size);
    return true;
}

bool record_sort_write(RecordSort *sort, uint64_t reads, SamFile *file, ShowProgress *progress,
                       SortReport *report, Error *error) {
    double clock = now();
    report->memory = sort->options.memory;
    if (!queue_set_open(&sort->queues, sort->devices, sort->devices->traits.workers, error) ||
        !sorter_finish(sort->records, sort->queues.queues, error))
        return false;
    report->merging = lap(&clock);
    if (sort->signatures && !mark_duplicates(sort, reads, report, error)) return false;
    report->marking = lap(&clock);
    sort->progress = progress;
    sort->writer = sorted_writer_open(file, sort->queues.count, error);
    const bool written =
        sort->writer &&
        sorter_drain(sort->records, sort->queues.queues,
                     &(SliceSink){sort, pack_slice, write_slice, &sort->running}, &report->spills, error) &&
        sorted_writer_finish(sort->writer, error);
    report->merging += lap(&clock);
    return written;
}
