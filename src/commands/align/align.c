#include "commands/align/align.h"

#include "base/system.h"
#include "commands/align/insert_pass.h"
#include "commands/align/mapping_pass.h"
#include "commands/align/unmapped_files.h"

/* What one output's job opens, and must close however it ends. */
typedef struct {
    const Aligner *aligner;
    const AlignOptions *options;
    const DeviceSet *devices;
    AlignReport *report;
    double clock;

    ReadInput input;
    AlignmentFile file;
    RnaFiles rna;
    Workers workers;
} AlignJob;

static AlignJob start_job(const Aligner *aligner, const AlignOptions *options, const DeviceSet *devices,
                          AlignReport *report) {
    *report = (AlignReport){0};
    return (AlignJob){
        .aligner = aligner, .options = options, .devices = devices, .report = report, .clock = now()};
}

static bool open_reads(AlignJob *job, Error *error) {
    const AlignOptions *options = job->options;
    return (!options->style.sorted || temporary_check(temporary_folder(options->temp_dir), error)) &&
           read_input_open(&job->input, options, job->devices, error);
}

static bool open_outputs(AlignJob *job, Output *output, Error *error) {
    const Aligner *aligner = job->aligner;
    const bool opened =
        rna_files_open(&job->rna, job->options, &aligner->genes.annotation, &aligner->reference.genome,
                       job->devices->traits.workers, error) &&
        alignment_file_open(&job->file, job->options, output, aligner, &job->input.reads, error);
    job->report->times.reference = lap(&job->clock);
    return opened;
}

static bool map_read_sets(AlignJob *job, Error *error) {
    AlignReport *report = job->report;
    MappingPass pass = {.input = &job->input,
                        .workers = &job->workers,
                        .genome = &job->aligner->reference.genome,
                        .file = &job->file,
                        .rna = &job->rna,
                        .report = report};
    for (int i = 0; i < job->options->read_set_count; i++) {
        if (i > 0 && !read_input_advance(&job->input, report->counts.reads, error)) return false;
        if (!set_insert_size(&job->input, &job->workers, error)) return false;
        report->times.insert_size += lap(&job->clock);
        if (!map_read_set(&pass, error)) return false;
        report->times.mapping += lap(&job->clock);
    }
    return true;
}

static void leave_memory_to_merge(AlignJob *job) {
    workers_stop(&job->workers);
    read_input_close(&job->input);
}

static bool map_and_write(AlignJob *job, Error *error) {
    const AlignOptions *options = job->options;
    AlignReport *report = job->report;
    if (!alignment_file_start_sort(&job->file, job->devices, error) ||
        !workers_start(&job->workers, options, job->devices, job->aligner, &job->file, error))
        return false;
    if (!map_read_sets(job, error)) {
        if (job->file.sort) record_sort_abandon(job->file.sort, job->workers.queues.queues);
        return false;
    }
    if (!unmapped_files_finish(options->unmapped, error) ||
        !rna_files_finish(&job->rna, &job->file.header, &job->workers.each[0].engine, error))
        return false;
    if (options->style.sorted) leave_memory_to_merge(job);
    if (!alignment_file_finish(&job->file, report->counts.reads, &report->sort, error)) return false;
    if (!options->style.sorted)
        report->times.mapping += lap(&job->clock); /* the sort reports its own times */
    return true;
}

static void close_job(AlignJob *job) {
    workers_stop(&job->workers);
    alignment_file_close(&job->file);
    rna_files_close(&job->rna);
    read_input_close(&job->input);
}

/* The reads are opened first, so that they are read while the reference loads, and a wrong file is found
 * before the index is built. */
bool align(const AlignOptions *options, DeviceSet *devices, Output *output, AlignReport *report,
           Error *error) {
    Aligner aligner = {0};
    AlignJob job = start_job(&aligner, options, devices, report);
    bool done = open_reads(&job, error) &&
                aligner_load(&aligner, options, job.input.chunking.gunzip_device, error) &&
                aligner_share_memory(&aligner, options, devices, reads_memory(&job.input.reads), error) &&
                open_outputs(&job, output, error);
    cram_reference_remove(&aligner.cram_reference);
    done = done && aligner_index(&aligner, options, devices, error);
    report->times.index = lap(&job.clock);
    done = done && map_and_write(&job, error);
    close_job(&job);
    aligner_close(&aligner);
    return done;
}

bool align_sample(const Aligner *aligner, const AlignOptions *options, const DeviceSet *devices,
                  Output *output, AlignReport *report, Error *error) {
    AlignJob job = start_job(aligner, options, devices, report);
    const bool done =
        open_reads(&job, error) && open_outputs(&job, output, error) && map_and_write(&job, error);
    close_job(&job);
    return done;
}
