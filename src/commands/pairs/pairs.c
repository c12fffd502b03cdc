#include "commands/pairs/pairs.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/system.h"
#include "commands/pairs/pair_sam.h"
#include "device/queue_pool.h"
#include "io/sam/sam_header.h"
#include "pipeline/pipeline.h"

typedef struct {
    ReadRange range;
    PairList list;
    PairResults results;
    Buffer text;
} Slot;

typedef struct {
    const PairsOptions *options;
    QueuePool queues; /* a GPU may have memory for fewer queues than there are threads */
    Output *output;
    PairsReport *report;
    size_t batch_letters;
    PairInput input;
    PairSam sam;
    Slot *slots;

    pthread_mutex_t lock; /* guards the next two fields, and the report's aligning time */
    int batches_aligning;
    double clock;
} PairsJob;

static bool writes_sam(const PairsJob *job) { return job->options->format >= FORMAT_SAM; }

static bool take_range(void *context, int slot, bool *ended, Error *error) {
    PairsJob *job = context;
    if (!reads_take(&job->input.reads, job->batch_letters, &job->slots[slot].range, error)) return false;
    *ended = job->slots[slot].range.records == 0;
    return true;
}

static void count_aligning(PairsJob *job, int change) {
    pthread_mutex_lock(&job->lock);
    const double seconds = lap(&job->clock);
    if (job->batches_aligning > 0) job->report->aligning += seconds;
    job->batches_aligning += change;
    pthread_mutex_unlock(&job->lock);
}

static bool align_batch(PairsJob *job, Slot *batch, Error *error) {
    Queue *queue = queue_pool_take(&job->queues, error);
    if (!queue) return false;
    const bool aligned = align_pairs(queue, &job->options->aligning, pair_at(&batch->list, 0),
                                     pair_count(&batch->list), &batch->results, error);
    queue_pool_return(&job->queues, queue);
    return aligned;
}

static bool align_range(void *context, int slot, int worker, Error *error) {
    (void)worker;
    PairsJob *job = context;
    Slot *batch = &job->slots[slot];
    pair_results_free(&batch->results);
    if (!pair_list_read(&batch->list, &job->input, &batch->range, error)) return false;
    count_aligning(job, 1);
    const bool aligned = align_batch(job, batch, error);
    count_aligning(job, -1);
    return aligned && (writes_sam(job) || format_pairs(job->options->format, &batch->list, &batch->results,
                                                       &batch->text, error));
}

static bool spool_batch(PairsJob *job, const Slot *batch, Error *error) {
    for (size_t i = 0; i < pair_count(&batch->list); i++)
        if (!pair_sam_add(&job->sam, aligned_pair_at(&batch->list, &batch->results, i), job->input.one_target,
                          error))
            return fail_in(error, "pair %" PRIu64, batch->range.first_record + i + 1);
    return true;
}

static bool write_range(void *context, int slot, Error *error) {
    PairsJob *job = context;
    const Slot *batch = &job->slots[slot];
    const wfagpu_work *work = &batch->results.work;
    wfagpu_work *total = &job->report->work;
    reads_release(&job->input.reads, &batch->range);
    if (!(writes_sam(job) ? spool_batch(job, batch, error)
                          : output_write(job->output, batch->text.data, batch->text.size, error)))
        return false;
    job->report->pairs += pair_count(&batch->list);
    total->narrow += work->narrow;
    total->wide += work->wide;
    total->huge += work->huge;
    total->child_launches += work->child_launches;
    job->options->progress(job->report->pairs, batch->range.share_read);
    return true;
}

static void interrupt(void *context) { reads_interrupt(&((PairsJob *)context)->input.reads); }

static bool align_all(PairsJob *job, Error *error) {
    const PairsOptions *options = job->options;
    const SamFileOptions sam = {options->format == FORMAT_BAM ? SAM_BAM : SAM_TEXT, options->level,
                                options->threads, NULL};
    Chunking chunking = chunking_on(job->queues.devices->devices[0], options->threads, job->batch_letters);
    chunking.notify = options->notify;
    if (!job->slots) return fail_out_of_memory(error);
    if ((writes_sam(job) && !pair_sam_open(&job->sam, options->temp_dir, sam, options->notify, error)) ||
        !pair_input_open(&job->input, options->path, options->queries, chunking, error) ||
        !pipeline_run(&(Pipeline){.job = job,
                                  .workers = options->threads,
                                  .read = take_range,
                                  .work = align_range,
                                  .write = write_range,
                                  .interrupt = interrupt},
                      error))
        return false;
    return !writes_sam(job) ||
           (sam_header_add_program(job->sam.header, options->argc, options->argv, error) &&
            sam_spool_write(job->sam.spool, job->sam.header, job->output, error));
}

enum {
    BATCH_FACTOR = 4,       /* times the mapper's batch, since a pair is far less work than a read to map */
    MEMORY_PER_LETTER = 48, /* bytes: for letters, edits and CIGARs, and to leave half for snapshots */
};

bool align_pair_files(const PairsOptions *options, DeviceSet *devices, Output *output, PairsReport *report,
                      Error *error) {
    PairsJob job = {
        .options = options, .output = output, .report = report, .lock = PTHREAD_MUTEX_INITIALIZER};
    double clock = now();
    *report = (PairsReport){0};
    device_set_share_memory(devices, options->threads, 0);
    queue_pool_init(&job.queues, devices);
    const DeviceTraits *traits = &devices->traits;
    job.batch_letters =
        fit_batch(traits, choose_batch_size(options->batch_letters, BATCH_FACTOR * traits->batch_bases),
                  MEMORY_PER_LETTER);
    job.slots = calloc((size_t)pipeline_slots(options->threads), sizeof *job.slots);
    const bool aligned = align_all(&job, error);
    report->seconds = lap(&clock);

    for (int i = 0; job.slots && i < pipeline_slots(options->threads); i++) {
        pair_list_free(&job.slots[i].list);
        pair_results_free(&job.slots[i].results);
        buffer_free(&job.slots[i].text);
    }
    free(job.slots);
    queue_pool_close(&job.queues);
    pair_sam_close(&job.sam);
    pair_input_close(&job.input);
    return aligned;
}
