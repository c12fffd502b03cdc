#include "commands/align/workers.h"

#include <stdlib.h>

#include "commands/align/read_input.h"
#include "pipeline/pipeline.h"

bool workers_start(Workers *workers, const AlignOptions *options, const DeviceSet *devices,
                   const Aligner *aligner, const AlignmentFile *file, Error *error) {
    const int count = devices->traits.workers;
    const Mapper settings = mapper_for(&options->map);
    list_written_tags(options, workers->written_tags);
    workers->each = calloc((size_t)count, sizeof *workers->each);
    workers->slots = calloc((size_t)pipeline_slots(count), sizeof *workers->slots);
    if (!workers->each || !workers->slots) return fail_out_of_memory(error);
    if (!queue_set_open(&workers->queues, devices, count, error)) return false;
    for (int i = 0; i < count; i++) {
        const DeviceShare *share = &aligner->on_device[device_of_worker(devices, i)];
        workers->each[i] = (Worker){
            .reads = {.unwanted_tags = workers->written_tags, .keeps_comments = options->keeps_comments},
            .engine = map_worker(settings, &share->indexed, share->trace_pool, workers->queues.queues[i]),
            .labels = {.options = options, .groups = &file->read_groups, .contigs = share->contigs}};
    }
    return true;
}

void workers_stop(Workers *workers) {
    for (int i = 0; i < worker_count(workers); i++) {
        Worker *worker = &workers->each[i];
        read_batch_free(&worker->reads);
        buffer_free(&worker->queries);
        read_labels_free(&worker->labels);
    }
    for (int i = 0; i < pipeline_slots(worker_count(workers)); i++) {
        buffer_free(&workers->slots[i].results);
        buffer_free(&workers->slots[i].transcript_records);
        buffer_free(&workers->slots[i].unmapped[0]);
        buffer_free(&workers->slots[i].unmapped[1]);
        buffer_free(&workers->slots[i].explanation);
    }
    free(workers->each);
    free(workers->slots);
    queue_set_close(&workers->queues);
    *workers = (Workers){0};
}

bool worker_parse(Worker *worker, const Reads *reads, const ReadRange *range, QueryBatch *queries,
                  Error *error) {
    const ReadBatch *parsed = &worker->reads;
    if (!read_batch_parse(&worker->reads, worker->engine.queue, reads, range,
                          read_limit_for(&worker->engine.mapper), error) ||
        !buffer_reserve(&worker->queries, parsed->count * sizeof(Query), error))
        return false;
    Query *items = (Query *)worker->queries.data;
    for (size_t i = 0; i < parsed->count; i++) {
        const ParsedRead *read = &parsed->reads[i];
        items[i] = (Query){.hash = read->hash,
                           .first_letter = read->first_letter,
                           .length = read->length,
                           .mate = read->mate,
                           .has_qualities = read->has_qualities};
    }
    *queries = (QueryBatch){items, parsed->count, parsed->letters, parsed->qualities};
    return true;
}
