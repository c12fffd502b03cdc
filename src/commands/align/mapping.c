#include "base/system.h"
#include "commands/align/run.h"
#include "pipeline/pipeline.h"

/* A batch takes as long as its hardest read, and among long reads there is always a hard one. */
enum { LONG_BATCH_FACTOR = 3 };

static bool take_range(void *job, int slot, bool *ended, Error *error) {
    AlignRun *run = job;
    BatchSlot *batch = &run->slots[slot];
    double clock = now();
    if (!reads_take(&run->reads,
                    batch_size(run, run->batch_bases * (run->taking_long_reads ? LONG_BATCH_FACTOR : 1)),
                    &batch->range, error))
        return false;
    run->taking_long_reads =
        batch->range.weight > MAX_SHORT_READ * batch->range.records * (size_t)run->reads.files;
    *ended = batch->range.records == 0;
    batch->report.times.read = lap(&clock);
    return true;
}

static ReadCounts count_reads(const AlignRun *run, const ReadBatch *reads, const Mapping *mappings) {
    ReadCounts counts = {.reads = read_count(reads)};
    for (size_t i = 0; i < counts.reads; i++) {
        counts.long_reads += is_long_read(&run->mapper, read_at(reads, i));
        counts.mapped += mappings[i].place >= 0;
        counts.paired += read_at(reads, i)->mate != 0;
        counts.properly_paired += mappings[i].proper_pair;
        counts.mapped_with_mate += read_at(reads, i)->mate != 0 && mappings[i].place >= 0 &&
                                   mappings[i + (size_t)read_at(reads, i)->mate].place >= 0;
        counts.orphans += read_at(reads, i)->mate == 0 &&
                          (run->options->interleaved || read_at(reads, i)->flags & BAM_FPAIRED);
    }
    return counts;
}

/* Records that go to the sort leave nothing to write. */
static bool encode_batch(const AlignRun *run, BatchSlot *batch, int worker_number, MappedBatch mapped,
                         Error *error) {
    Worker *worker = &run->workers[worker_number];
    Buffer *records = run->sort ? &worker->spare : &batch->results;
    const uint64_t first_read = run->reads_before + batch->range.first_record * (uint64_t)run->reads.files;
    batch->results.size = 0;
    if (!encode_records(&worker->writer, &worker->reads, mapped, records, error)) return false;
    if (run->sort)
        return record_sort_add(run->sort, worker_number, first_read, text_in_buffer(records), error);
    return !run->file || sam_file_pack(run->file, records, &worker->spare, error);
}

static bool map_range(void *job, int slot, int worker_number, Error *error) {
    const AlignRun *run = job;
    BatchSlot *batch = &run->slots[slot];
    Worker *worker = &run->workers[worker_number];
    MappedBatch mapped;
    double clock = now();
    if (!read_batch_parse(&worker->reads, &run->reads, &batch->range, MAX_READ_LENGTH, error)) return false;
    batch->report.times.parse = lap(&clock);
    if (!map_batch(&worker->job, &worker->reads, &mapped, error)) return false;
    batch->report.times.device = lap(&clock);
    if (!encode_batch(run, batch, worker_number, mapped, error)) return false;
    batch->doubts = doubts_about(&worker->reads, &batch->range);
    batch->report.counts = count_reads(run, &worker->reads, mapped.mappings);
    batch->report.times.encode = lap(&clock);
    return true;
}

static void add_report(AlignReport *total, const AlignReport *part) {
    total->counts.reads += part->counts.reads;
    total->counts.long_reads += part->counts.long_reads;
    total->counts.mapped += part->counts.mapped;
    total->counts.paired += part->counts.paired;
    total->counts.properly_paired += part->counts.properly_paired;
    total->counts.mapped_with_mate += part->counts.mapped_with_mate;
    total->counts.orphans += part->counts.orphans;
    total->times.read += part->times.read;
    total->times.parse += part->times.parse;
    total->times.device += part->times.device;
    total->times.encode += part->times.encode;
    total->times.write += part->times.write;
}

static bool write_range(void *job, int slot, Error *error) {
    AlignRun *run = job;
    BatchSlot *batch = &run->slots[slot];
    double clock = now();
    reads_release(&run->reads, &batch->range);
    if (!(run->file ? sam_file_write(run->file, &batch->results, error)
                    : output_write(run->output, batch->results.data, batch->results.size, error)))
        return false;
    batch->report.times.write = lap(&clock);
    add_report(run->report, &batch->report);
    voice_doubts(&run->doubts, batch->doubts, run->has_read_groups || !run->file, run->options);
    run->options->progress(
        run->report->counts.reads,
        batch->range.share_read > 0 ? (run->lane + batch->range.share_read) / run->options->lane_count : 0);
    return true;
}

static void interrupt(void *job) { reads_interrupt(&((AlignRun *)job)->reads); }

bool map_all_reads(AlignRun *run, Error *error) {
    if (!pipeline_run(
            &(Pipeline){run, run->queues.count, take_range, map_range, write_range, interrupt, NULL}, error))
        return false;
    warn_of_shifted_qualities(&run->doubts, run->options->notify);
    return true;
}
