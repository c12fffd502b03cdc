#include <stdlib.h>

#include "commands/align/run.h"
#include "engine/map/insert_size.h"
#include "pipeline/pipeline.h"

/* A fixed number, so that batch size and threads cannot change the estimate. */
enum { SAMPLE_READS = 16384 };

typedef struct {
    AlignRun *run;
    Buffer inserts; /* of int32_t, one for each read */
    uint64_t paired_reads;
} Sample;

static uint64_t records_in_sample(const Reads *reads) { return SAMPLE_READS / (uint64_t)reads->files; }

static bool take_range(void *job, int slot, bool *ended, Error *error) {
    AlignRun *run = ((Sample *)job)->run;
    ReadRange *range = &run->slots[slot].range;
    range->records = 0;
    if (run->reads.next_record < records_in_sample(&run->reads) &&
        !reads_take(&run->reads, batch_size(run, run->batch_bases), range, error))
        return false;
    *ended = range->records == 0;
    return true;
}

static bool measure_range(void *job, int slot, int worker, Error *error) {
    AlignRun *run = ((Sample *)job)->run;
    BatchSlot *batch = &run->slots[slot];
    ReadBatch *reads = &run->workers[worker].reads;
    if (!read_batch_parse(reads, &run->reads, &batch->range, MAX_READ_LENGTH, error)) return false;
    const int32_t *inserts = measure_batch(&run->workers[worker].job, reads, error);
    batch->results.size = batch->report.counts.paired = 0;
    for (size_t i = 0; i < read_count(reads); i++)
        batch->report.counts.paired += read_at(reads, i)->mate != 0;
    return inserts && buffer_append(&batch->results, inserts, read_count(reads) * sizeof *inserts, error);
}

static bool collect_inserts(void *job, int slot, Error *error) {
    Sample *sample = job;
    const BatchSlot *batch = &sample->run->slots[slot];
    sample->paired_reads += batch->report.counts.paired;
    return buffer_append(&sample->inserts, batch->results.data, batch->results.size, error);
}

static void interrupt(void *job) { reads_interrupt(&((Sample *)job)->run->reads); }

static void give_insert_size(const AlignRun *run, InsertSize size) {
    for (int i = 0; i < run->queues.count; i++) run->workers[i].job.mapper.insert_size = size;
}

static void settle_insert_size(AlignRun *run, const Sample *sample) {
    InsertSize size = DEFAULT_INSERT_SIZE;
    const size_t measured = sample->inserts.size / sizeof(int32_t);
    if (estimate_insert_size((int32_t *)sample->inserts.data, smaller(measured, SAMPLE_READS), &size))
        run->options->notify("insert size %d, deviation %d, facing %s; proper pairs up to %d", abs(size.mean),
                             size.deviation, size.mean < 0 ? "outwards" : "inwards",
                             max32(size.high, -size.low));
    else if (sample->paired_reads > 0)
        run->options->notify("too few leading pairs map to tell the insert size; taking %d, deviation %d, "
                             "and proper pairs from %d to %d",
                             size.mean, size.deviation, size.low, size.high);
    give_insert_size(run, size);
}

bool measure_insert_size(AlignRun *run, Error *error) {
    const bool given = run->options->insert_size.deviation > 0;
    give_insert_size(run, given ? run->options->insert_size : DEFAULT_INSERT_SIZE);
    if (given || (run->reads.files == 1 && !run->reads.interleaved) ||
        (!run->mapper.rescues && !run->mapper.pairs))
        return true;
    Sample sample = {.run = run};
    const bool measured = pipeline_run(
        &(Pipeline){&sample, run->queues.count, take_range, measure_range, collect_inserts, interrupt, NULL},
        error);
    if (measured) settle_insert_size(run, &sample);
    buffer_free(&sample.inserts);
    reads_rewind(&run->reads);
    return measured;
}
