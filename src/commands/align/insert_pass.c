#include "commands/align/insert_pass.h"

#include <stdlib.h>

#include "pipeline/pipeline.h"

/* The sample's text stays on the device until it is mapped, so long reads end it early. */
enum { SAMPLE_BASES = 2 * SAMPLE_READS * MAX_SHORT_READ };

typedef struct {
    ReadInput *input;
    const Workers *workers;
    Buffer inserts; /* of MeasuredPair, one for each read */
    uint64_t paired_reads;
    size_t bases; /* taken so far */
} InsertPass;

static bool take_range(void *job, int slot, bool *ended, Error *error) {
    InsertPass *pass = job;
    const Reads *reads = &pass->input->reads;
    ReadRange *range = &pass->workers->slots[slot].range;
    range->records = range->bases = 0;
    if (reads->next_record < SAMPLE_READS / (uint64_t)reads->files && pass->bases < SAMPLE_BASES &&
        !read_input_take(pass->input, SAMPLE_BASES - pass->bases, range, error))
        return false;
    pass->bases += range->bases;
    *ended = range->records == 0;
    return true;
}

/* Unpaired reads need no mapping, but they count towards SAMPLE_READS as they would in a batch with pairs. */
static bool append_no_inserts(Buffer *inserts, size_t reads, Error *error) {
    for (size_t i = 0; i < reads; i++)
        if (!buffer_append(inserts, &(MeasuredPair){.insert = NO_INSERT}, sizeof(MeasuredPair), error))
            return false;
    return true;
}

typedef struct {
    const Reads *reads;
    Worker *worker;
    BatchSlot *batch;
} Measuring;

static bool attempt_measuring(void *context, Error *error) {
    const Measuring *job = context;
    Worker *worker = job->worker;
    BatchSlot *batch = job->batch;
    QueryBatch queries;
    if (!worker_parse(worker, job->reads, &batch->range, &queries, error)) return false;
    batch->results.size = batch->report.counts.paired = 0;
    for (size_t i = 0; i < queries.count; i++) batch->report.counts.paired += queries.queries[i].mate != 0;
    if (batch->report.counts.paired == 0) return append_no_inserts(&batch->results, queries.count, error);
    const MeasuredPair *inserts = measure_batch(&worker->engine, queries, error);
    return inserts && buffer_append(&batch->results, inserts, queries.count * sizeof *inserts, error);
}

static bool measure_range(void *job, int slot, int worker_number, Error *error) {
    const InsertPass *pass = job;
    Worker *worker = &pass->workers->each[worker_number];
    return queue_attempt(worker->engine.queue, attempt_measuring,
                         &(Measuring){&pass->input->reads, worker, &pass->workers->slots[slot]}, error);
}

static bool collect_inserts(void *job, int slot, Error *error) {
    InsertPass *pass = job;
    const BatchSlot *batch = &pass->workers->slots[slot];
    pass->paired_reads += batch->report.counts.paired;
    return buffer_append(&pass->inserts, batch->results.data, batch->results.size, error);
}

static void interrupt(void *job) { reads_interrupt(&((InsertPass *)job)->input->reads); }

static void give_insert_size(const Workers *workers, InsertSize size) {
    for (int i = 0; i < worker_count(workers); i++) workers->each[i].engine.mapper.insert_size = size;
}

static InsertSize estimate(const InsertPass *pass, Notify *notify) {
    InsertSize size = DEFAULT_INSERT_SIZE;
    const size_t measured = pass->inserts.size / sizeof(MeasuredPair);
    if (estimate_insert_size((MeasuredPair *)pass->inserts.data, smaller(measured, SAMPLE_READS), &size))
        notify("insert size %d, standard deviation %d, facing %s; proper pairs up to %d", abs(size.mean),
               size.std_dev, size.mean < 0 ? "outwards" : "inwards", max32(size.high, -size.low));
    else if (pass->paired_reads > 0)
        notify("too few leading pairs map to tell the insert size; taking %d, standard deviation %d, "
               "and proper pairs from %d to %d",
               size.mean, size.std_dev, size.low, size.high);
    return size;
}

bool set_insert_size(ReadInput *input, const Workers *workers, Error *error) {
    const AlignOptions *options = input->options;
    const bool given = options->insert_size.std_dev > 0,
               unpaired = input->reads.files == 1 && !input->reads.interleaved;
    if (is_spliced(options->map.preset)) return true;
    give_insert_size(workers, given ? options->insert_size : DEFAULT_INSERT_SIZE);
    if (given || unpaired || (options->map.skips_rescue && options->map.skips_pairing)) return true;
    InsertPass pass = {.input = input, .workers = workers};
    const Pipeline pipeline = {.job = &pass,
                               .workers = worker_count(workers),
                               .read = take_range,
                               .work = measure_range,
                               .write = collect_inserts,
                               .interrupt = interrupt};
    const bool measured = pipeline_run(&pipeline, error);
    if (measured) give_insert_size(workers, estimate(&pass, options->notify));
    buffer_free(&pass.inserts);
    reads_rewind(&input->reads);
    return measured;
}
