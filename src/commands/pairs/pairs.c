#include "commands/pairs/pairs.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/system.h"
#include "commands/pairs/pair_sam.h"
#include "io/sam/sam_header.h"
#include "library/handle.h"
#include "pipeline/pipeline.h"

typedef struct {
    ReadRange range;
    PairList list;
    wfagpu_results *results;
    Buffer text;
} Slot;

typedef struct {
    const PairsOptions *options;
    wfagpu_device *device;
    Output *output;
    PairsReport *report;
    size_t batch_letters;
    PairInput input;
    PairSam sam;
    Slot *slots;

    pthread_mutex_t lock; /* guards the next two, and the report's aligning time */
    int batches_aligning;
    double clock;
} Run;

static bool writes_sam(const Run *run) { return run->options->format >= FORMAT_SAM; }

static bool take_range(void *job, int slot, bool *ended, Error *error) {
    Run *run = job;
    if (!reads_take(&run->input.reads, run->batch_letters, &run->slots[slot].range, error)) return false;
    *ended = run->slots[slot].range.records == 0;
    return true;
}

static void count_aligning(Run *run, int change) {
    pthread_mutex_lock(&run->lock);
    const double seconds = lap(&run->clock);
    if (run->batches_aligning > 0) run->report->aligning += seconds;
    run->batches_aligning += change;
    pthread_mutex_unlock(&run->lock);
}

static bool align_range(void *job, int slot, int worker, Error *error) {
    (void)worker;
    Run *run = job;
    Slot *batch = &run->slots[slot];
    wfagpu_error published;
    wfagpu_results_free(batch->results);
    batch->results = NULL;
    if (!pair_list_parse(&batch->list, &run->input, &batch->range, error)) return false;
    count_aligning(run, 1);
    const wfagpu_status status =
        wfagpu_pairs_align(run->device, &run->options->aligning, pair_at(&batch->list, 0),
                           pair_count(&batch->list), &batch->results, &published);
    count_aligning(run, -1);
    return adopt_outcome(status, &published, error) &&
           (writes_sam(run) ||
            format_pairs(run->options->format, &batch->list, batch->results, &batch->text, error));
}

static bool spool_batch(Run *run, const Slot *batch, Error *error) {
    for (size_t i = 0; i < pair_count(&batch->list); i++)
        if (!pair_sam_add(&run->sam, aligned_pair_at(&batch->list, batch->results, i), run->input.one_target,
                          error))
            return fail_in(error, "pair %" PRIu64, batch->range.first_record + i + 1);
    return true;
}

static bool write_range(void *job, int slot, Error *error) {
    Run *run = job;
    const Slot *batch = &run->slots[slot];
    const wfagpu_work *work = wfagpu_results_work(batch->results), before = run->report->work;
    reads_release(&run->input.reads, &batch->range);
    if (!(writes_sam(run) ? spool_batch(run, batch, error)
                          : output_write(run->output, batch->text.data, batch->text.size, error)))
        return false;
    run->report->pairs += pair_count(&batch->list);
    run->report->work = (wfagpu_work){before.narrow + work->narrow, before.wide + work->wide,
                                      before.huge + work->huge, before.child_launches + work->child_launches};
    run->options->progress(run->report->pairs, batch->range.share_read);
    return true;
}

static void interrupt(void *job) { reads_interrupt(&((Run *)job)->input.reads); }

static bool run_stages(Run *run, Error *error) {
    const PairsOptions *options = run->options;
    const SamFileOptions sam = {options->format == FORMAT_BAM ? SAM_BAM : SAM_TEXT, options->level,
                                options->threads, NULL};
    if (!run->slots) return fail_out_of_memory(error);
    if ((writes_sam(run) && !pair_sam_open(&run->sam, options->temp_dir, sam, error)) ||
        !pair_input_open(&run->input, options->path, options->queries, run->batch_letters, options->threads,
                         error) ||
        !pipeline_run(
            &(Pipeline){run, options->threads, take_range, align_range, write_range, interrupt, NULL}, error))
        return false;
    return !writes_sam(run) ||
           (sam_header_add_program(run->sam.header, options->argc, options->argv, error) &&
            sam_spool_write(run->sam.spool, run->sam.header, run->output, error));
}

/* A pair is far less work than a read to map, so batches are larger. */
enum { BATCH_FACTOR = 4, MEMORY_PER_LETTER = 48 };

bool align_pair_files(const PairsOptions *options, wfagpu_device *device, Output *output, PairsReport *report,
                      Error *error) {
    Run run = {.options = options,
               .device = device,
               .output = output,
               .report = report,
               .lock = PTHREAD_MUTEX_INITIALIZER};
    double clock = now();
    *report = (PairsReport){0};
    const DeviceTraits *traits = &devices_behind(device)->traits;
    run.batch_letters =
        fit_batch(traits, choose_batch_size(options->batch_letters, BATCH_FACTOR * traits->batch_bases),
                  MEMORY_PER_LETTER);
    run.slots = calloc((size_t)pipeline_slots(options->threads), sizeof *run.slots);
    const bool aligned = run_stages(&run, error);
    report->seconds = lap(&clock);

    for (int i = 0; run.slots && i < pipeline_slots(options->threads); i++) {
        pair_list_free(&run.slots[i].list);
        wfagpu_results_free(run.slots[i].results);
        buffer_free(&run.slots[i].text);
    }
    free(run.slots);
    pair_sam_close(&run.sam);
    pair_input_close(&run.input);
    return aligned;
}
