#include "commands/align/align.h"

#include "base/system.h"
#include "commands/align/annotation_load.h"
#include "commands/align/insert_pass.h"
#include "commands/align/mapping_pass.h"
#include "io/file/temporary.h"

/* What the job opens, and must close however it ends. */
typedef struct {
    ReadInput input;
    ReferenceFile reference;
    AnnotationLoad genes;
    AlignmentFile file;
    RnaFiles rna;
    Workers workers;
} AlignJob;

static bool share_device_memory(DeviceSet *devices, const AlignJob *job, const AlignOptions *options,
                                Error *error) {
    const size_t for_index = index_memory(&job->reference.genome, sampling_for(&options->map));
    device_set_share_memory(devices, options->threads, for_index + reads_memory(&job->input.reads));
    return device_set_has_room(devices, for_index, error);
}

static bool load_reference(ReferenceFile *file, const AlignOptions *options, GunzipDevice gunzip_device,
                           Error *error) {
    return options->reference_is_bwa_prefix
               ? reference_file_load_bwa(file, options->reference, options->notify, error)
               : reference_file_load(file, options->reference,
                                     (ReferenceReading){options->threads, options->notify,
                                                        options->reference_may_be_fastq, gunzip_device},
                                     error);
}

/* The reads and the annotation are opened first, so that they are read while the reference loads. */
static bool open_files(AlignJob *job, const AlignOptions *options, DeviceSet *devices, Output *output,
                       Error *error) {
    return (!options->style.sorted || temporary_check(temporary_folder(options->temp_dir), error)) &&
           read_input_open(&job->input, options, devices, error) &&
           annotation_load_start(&job->genes, options, error) &&
           load_reference(&job->reference, options, job->input.chunking.gunzip_device, error) &&
           annotation_load_finish(&job->genes, &job->reference, error) &&
           share_device_memory(devices, job, options, error) &&
           rna_files_open(&job->rna, options, &job->genes.annotation, &job->reference.genome,
                          devices->traits.workers, error) &&
           alignment_file_open(&job->file, options, output, &job->reference, &job->input.reads, error);
}

static bool map_read_sets(AlignJob *job, AlignReport *report, double *clock, Error *error) {
    MappingPass pass = {.input = &job->input,
                        .workers = &job->workers,
                        .genome = &job->reference.genome,
                        .file = &job->file,
                        .rna = &job->rna,
                        .report = report};
    for (int i = 0; i < job->input.options->read_set_count; i++) {
        if (i > 0 && !read_input_advance(&job->input, report->counts.reads, error)) return false;
        if (!set_insert_size(&job->input, &job->workers, error)) return false;
        report->times.insert_size += lap(clock);
        if (!map_read_set(&pass, error)) return false;
        report->times.mapping += lap(clock);
    }
    return true;
}

static void leave_memory_to_merge(AlignJob *job) {
    workers_stop(&job->workers);
    read_input_close(&job->input);
}

static bool run_job(AlignJob *job, const AlignOptions *options, DeviceSet *devices, Output *output,
                    AlignReport *report, Error *error) {
    IndexedGenome indexed[MOST_DEVICES];
    double clock = now();
    if (!open_files(job, options, devices, output, error)) return false;
    report->times.reference = lap(&clock);
    if (!index_genome(devices, &job->reference.genome, sampling_for(&options->map), indexed, error))
        return false;
    report->times.index = lap(&clock);
    if (!alignment_file_start_sort(&job->file, devices, error) ||
        !workers_start(&job->workers, options, devices, indexed, &job->file, error) ||
        !map_read_sets(job, report, &clock, error) ||
        !rna_files_finish(&job->rna, &job->file.header, &job->workers.each[0].engine, error))
        return false;
    if (options->style.sorted) leave_memory_to_merge(job);
    if (!alignment_file_finish(&job->file, report->counts.reads, &report->sort, error)) return false;
    if (!options->style.sorted) report->times.mapping += lap(&clock); /* the sort reports its own times */
    return true;
}

bool align(const AlignOptions *options, DeviceSet *devices, Output *output, AlignReport *report,
           Error *error) {
    AlignJob job = {0};
    *report = (AlignReport){0};
    const bool aligned = run_job(&job, options, devices, output, report, error);
    workers_stop(&job.workers);
    alignment_file_close(&job.file);
    rna_files_close(&job.rna);
    annotation_load_free(&job.genes);
    reference_file_free(&job.reference);
    read_input_close(&job.input);
    return aligned;
}
