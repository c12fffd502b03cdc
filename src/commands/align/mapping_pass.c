#include "commands/align/mapping_pass.h"

#include "base/system.h"
#include "commands/align/explain.h"
#include "commands/align/unmapped_files.h"
#include "pipeline/pipeline.h"

static bool take_range(void *job, int slot, bool *ended, Error *error) {
    const MappingPass *pass = job;
    BatchSlot *batch = &pass->workers->slots[slot];
    double clock = now();
    if (!read_input_take(pass->input, SIZE_MAX, &batch->range, error)) return false;
    *ended = batch->range.records == 0;
    batch->report.times.read = lap(&clock);
    return true;
}

static void count_signs_of_assays(ReadCounts *counts, const Query *query, const Mapping *primary) {
    enum { TINY_READ = 40 }; /* one mismatch may keep a shorter read under the least score */
    const Conversion of_first_mate =
        conversion_on_strand((Conversion)primary->apparent_conversion, query->mate < 0);
    counts->breaks += primary->breaks;
    counts->breaks_at_donors += primary->breaks_at_donors;
    counts->directional += of_first_mate == C_TO_T;
    counts->pbat += of_first_mate == G_TO_A;
    if (query->length < SHORTEST_READ || query->length >= TINY_READ) return;
    counts->tiny++;
    counts->tiny_unmapped += !is_mapped(primary);
    counts->like_mirna += query->length < SHORTEST_ANCIENT_READ;
}

static ReadCounts count_reads(const Worker *worker, QueryBatch queries, const Mapping *primaries,
                              bool interleaved) {
    ReadCounts counts = {.reads = queries.count};
    for (size_t i = 0; i < queries.count; i++) {
        const Query *query = &queries.queries[i];
        counts.long_reads += is_long_read(&worker->engine.mapper, query);
        counts.mapped += is_mapped(&primaries[i]);
        count_signs_of_assays(&counts, query, &primaries[i]);
        counts.incomplete += primaries[i].lost_pieces;
        counts.paired += query->mate != 0;
        counts.properly_paired += primaries[i].proper_pair;
        counts.mapped_with_mate +=
            query->mate != 0 && is_mapped(&primaries[i]) && is_mapped(&primaries[i] + query->mate);
        counts.orphans += query->mate == 0 && (interleaved || worker->reads.reads[i].flags & BAM_FPAIRED);
    }
    return counts;
}

/* The arguments of attempt_batch(), which may be called twice. */
typedef struct {
    const MappingPass *pass;
    Worker *worker;
    BatchSlot *batch;
    BatchOutput output;
    RnaBatch fetched;
} BatchJob;

static bool map_and_count(const BatchJob *job, QueryBatch queries, ResultArgs *results, Error *error) {
    MapWorker *engine = &job->worker->engine;
    if (!map_on_device(engine, queries, results, error)) return false;
    const Mapping *primaries = queue_fetch(
        engine->queue, MEMORY_OF(SUBSPAN(Mapping, results->results.mappings, 0, queries.count)), error);
    if (primaries)
        job->batch->report.counts =
            count_reads(job->worker, queries, primaries, job->pass->input->options->interleaved);
    return primaries != NULL;
}

static bool explain_if_asked(const BatchJob *job, QueryBatch queries, Error *error) {
    const MappingPass *pass = job->pass;
    const AlignOptions *options = pass->input->options;
    const Explainer explainer = {&job->worker->engine, &job->worker->reads, pass->genome, &pass->file->header,
                                 &options->style};
    return !options->explained ||
           explain_reads(&explainer, queries, options->explained, &job->batch->explanation,
                         &job->batch->report.counts.explained, error);
}

static bool attempt_batch(void *context, Error *error) {
    BatchJob *job = context;
    const MappingPass *pass = job->pass;
    Worker *worker = job->worker;
    BatchSlot *batch = job->batch;
    QueryBatch queries;
    RecordInput input;
    ResultArgs results;
    Encoder encoder;
    double clock = now();
    if (!worker_parse(worker, &pass->input->reads, &batch->range, &queries, error) ||
        !label_reads(&worker->labels, &worker->reads, read_input_first_read(pass->input, &batch->range),
                     &input, error))
        return false;
    batch->warnings = find_input_warnings(&worker->reads, &batch->range, &pass->file->read_groups);
    batch->report.times.parse = lap(&clock);
    if (!map_and_count(job, queries, &results, error)) return false;
    batch->report.times.device = lap(&clock);
    if (!encoder_start(&encoder, worker->engine.queue, &results, &input, error) ||
        !unmapped_files_pack(pass->input->options->unmapped, &encoder, &worker->reads, batch->unmapped,
                             error) ||
        !alignment_file_add(pass->file, &encoder, &job->output, error) ||
        !rna_files_fetch(pass->rna, &worker->reads, &results.results, &job->fetched, error))
        return false;
    batch->report.times.encode = lap(&clock);
    return explain_if_asked(job, queries, error);
}

static bool map_range(void *context, int slot, int worker_number, Error *error) {
    const MappingPass *pass = context;
    BatchSlot *batch = &pass->workers->slots[slot];
    Worker *worker = &pass->workers->each[worker_number];
    batch->results.size = 0;
    BatchJob job = {.pass = pass,
                    .worker = worker,
                    .batch = batch,
                    .output = {.pending = &batch->results, .worker = worker_number}};
    if (!queue_attempt(worker->engine.queue, attempt_batch, &job, error)) return false;
    double clock = now();
    if (!alignment_file_count(pass->file, &job.output, error) ||
        !rna_files_add(pass->rna, worker_number, &job.fetched, &batch->transcript_records, error))
        return false;
    batch->report.times.encode += lap(&clock);
    return true;
}

static bool write_range(void *job, int slot, Error *error) {
    MappingPass *pass = job;
    const AlignOptions *options = pass->input->options;
    BatchSlot *batch = &pass->workers->slots[slot];
    double clock = now();
    reads_release(&pass->input->reads, &batch->range);
    if (!alignment_file_write(pass->file, &batch->results, error) ||
        !unmapped_files_write(options->unmapped, batch->unmapped, error) ||
        !rna_files_write(pass->rna, &batch->transcript_records, error))
        return false;
    batch->report.times.write = lap(&clock);
    add_report(pass->report, &batch->report);
    give_input_warnings(&pass->warnings, batch->warnings, options);
    if (batch->report.counts.explained > 0) options->show_explanation(text_in_buffer(&batch->explanation));
    options->progress(pass->report->counts.reads, read_input_share(pass->input, &batch->range));
    return true;
}

static void interrupt(void *job) { reads_interrupt(&((MappingPass *)job)->input->reads); }

bool map_read_set(MappingPass *pass, Error *error) {
    const AlignOptions *options = pass->input->options;
    const Pipeline pipeline = {.job = pass,
                               .workers = worker_count(pass->workers),
                               .read = take_range,
                               .work = map_range,
                               .write = write_range,
                               .interrupt = interrupt};
    for (int i = 0; i < pipeline.workers; i++)
        pass->workers->each[i].labels.read_group = options->read_sets[pass->input->read_set].read_group;
    if (!pipeline_run(&pipeline, error)) return false;
    warn_of_shifted_qualities(&pass->warnings, options->notify);
    return true;
}
