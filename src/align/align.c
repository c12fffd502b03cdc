#include "align/align.h"

#include <stdlib.h>
#include <string.h>

#include "align/alts.h"
#include "align/indexer.h"
#include "align/presets.h"
#include "align/run.h"
#include "base/system.h"
#include "pipeline/pipeline.h"

enum { MAX_RECORD_SIZE = 16 << 20 }; /* so that a genome given as reads is refused at once */

static bool make_header(AlignRun *run, const Genome *genome, Error *error) {
    run->header = sam_header_start(error);
    if (!run->header) return false;
    const char *name = genome->names.data;
    for (size_t i = 0; i < contig_count(genome); i++, name += strlen(name) + 1) {
        const Interval contig = contig_interval(genome, i);
        if (!sam_header_add_contig(run->header, name, contig.end - contig.start, error)) return false;
    }
    return true;
}

static bool prepare_reference(AlignRun *run, Device *device, double *clock, Error *error) {
    const AlignOptions *options = run->options;
    Genome genome;
    bool ready = genome_load(&genome, options->reference, options->threads, options->notify, error) &&
                 make_header(run, &genome, error) && mark_alts(options, run->header, &genome.alts, error);
    run->report->times.reference = lap(clock);
    ready = ready && index_genome(device, options->threads, &genome, &run->mapper.reference,
                                  &run->mapper.index, error);
    run->report->times.index = lap(clock);
    genome_free(&genome);
    return ready;
}

static bool start_workers(AlignRun *run, Device *device, Error *error) {
    const int workers = min32(run->options->threads, run->traits->max_workers);
    run->workers = calloc((size_t)workers, sizeof *run->workers);
    run->slots = calloc((size_t)pipeline_slots(workers), sizeof *run->slots);
    if (!run->workers || !run->slots) return fail_out_of_memory(error);
    if (!queue_set_open(&run->queues, device, workers, error)) return false;
    for (int i = 0; i < workers; i++)
        run->workers[i] = (Worker){
            .job = {.mapper = &run->mapper, .queue = run->queues.queues[i], .teams = run->traits->teams},
            .writer = {.header = run->header, .style = &run->options->style}};
    return true;
}

static bool run_stages(AlignRun *run, Device *device, Error *error) {
    const AlignOptions *options = run->options;
    const Chunking chunking = {options->interleaved ? FILE_OF_MATES : FILE_OF_SEQUENCES, run->batch_bases,
                               MAX_RECORD_SIZE};
    double clock = now();
    if (!reads_open(&run->reads, options->reads, options->mates, chunking, error) ||
        !prepare_reference(run, device, &clock, error) || !start_workers(run, device, error) ||
        !measure_library(run, error))
        return false;
    run->report->times.insert_size = lap(&clock);
    if (!sam_header_add_program(run->header, options->argc, options->argv, error) ||
        (!options->style.paf && !sam_header_write(run->header, run->output, error)) ||
        !map_all_reads(run, error))
        return false;
    run->report->times.mapping = lap(&clock);
    return true;
}

static void clean_up(AlignRun *run) {
    for (int i = 0; i < run->queues.count; i++) {
        read_batch_free(&run->workers[i].reads);
        record_writer_free(&run->workers[i].writer);
    }
    for (int i = 0; i < pipeline_slots(run->queues.count); i++) buffer_free(&run->slots[i].results);
    free(run->workers);
    free(run->slots);
    queue_set_close(&run->queues);
    sam_hdr_destroy(run->header);
    reads_close(&run->reads);
}

bool align(const AlignOptions *options, Device *device, Output *output, AlignReport *report, Error *error) {
    AlignRun run = {.options = options,
                    .traits = device_traits(device),
                    .mapper = mapper_for(options),
                    .output = output,
                    .report = report};
    run.batch_bases = choose_batch_size(options->batch_bases, run.traits->batch_bases);
    *report = (AlignReport){0};
    const bool aligned = run_stages(&run, device, error);
    clean_up(&run);
    return aligned;
}
