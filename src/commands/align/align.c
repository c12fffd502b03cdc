#include "commands/align/align.h"

#include <stdlib.h>

#include "base/system.h"
#include "commands/align/alts.h"
#include "commands/align/cram_reference.h"
#include "commands/align/run.h"
#include "commands/align/tags.h"
#include "engine/map/indexer.h"
#include "engine/map/presets.h"
#include "io/file/temporary.h"
#include "pipeline/pipeline.h"

/* Room for the longest read with its signal's tags, yet a genome given as reads is refused at once. */
enum { MAX_RECORD_SIZE = 64 << 20 };

/* A checksum of respelled bases would not be that of the user's file, so no reader would take that file for
 * them. */
static bool open_file(AlignRun *run, Error *error) {
    const AlignOptions *options = run->options;
    const bool cram = options->style.format == SAM_CRAM, refers = cram && !run->reference.respelled;
    CramReference copy = {0};
    if (cram && !refers)
        options->notify(
            "warning: the reference has U or X, so the CRAM file holds all the reads' bases, and is larger");
    if (!refers || cram_reference_write(&copy, &run->reference.genome, &run->header, options, error))
        run->file = sam_file_open(run->output, run->header.lines,
                                  (SamFileOptions){options->style.format, options->level, options->threads,
                                                   refers ? copy.bases.path : NULL},
                                  error);
    cram_reference_remove(&copy);
    return run->file != NULL;
}

static bool prepare_output(AlignRun *run, Error *error) {
    const AlignOptions *options = run->options;
    if (!header_start(&run->header, &run->reference, options, error) ||
        !mark_alts(options, &run->header, &run->reference.genome, error) ||
        !reads_recognise(&run->reads, error) || !header_complete(&run->header, &run->reads, options, error))
        return false;
    run->has_read_groups = sam_hdr_count_lines(run->header.lines, "RG") > 0;
    return options->style.paf || (prepare_output_index(run, error) && open_file(run, error));
}

static bool start_workers(AlignRun *run, DeviceSet *devices, const IndexedGenome *indexed, Error *error) {
    const AlignOptions *options = run->options;
    const int workers = run->traits->workers;
    run->workers = calloc((size_t)workers, sizeof *run->workers);
    run->slots = calloc((size_t)pipeline_slots(workers), sizeof *run->slots);
    if (!run->workers || !run->slots) return fail_out_of_memory(error);
    if (!queue_set_open(&run->queues, devices, workers, error)) return false;
    for (int i = 0; i < workers; i++) {
        Worker *worker = &run->workers[i];
        *worker = (Worker){.reads = {.unwanted_tags = written_tags(options->lanes),
                                     .keeps_comments = options->keeps_comments},
                           .job = {.mapper = run->mapper, .queue = run->queues.queues[i]},
                           .writer = {.contigs = run->header.contigs, .style = &options->style}};
        worker->job.mapper.reference = indexed[device_of_worker(devices, i)].reference;
        worker->job.mapper.index = indexed[device_of_worker(devices, i)].index;
    }
    return true;
}

static bool share_memory(const AlignRun *run, DeviceSet *devices, Error *error) {
    const size_t lasting = index_memory(&run->reference.genome);
    device_set_share_memory(devices, run->options->threads, lasting);
    return device_set_has_room(devices, lasting, error);
}

static bool open_lane(AlignRun *run, int number, Error *error) {
    const AlignOptions *options = run->options;
    const Lane *lane = &options->lanes[number];
    const Chunking chunking = {options->interleaved ? FILE_OF_MATES : FILE_OF_SEQUENCES, run->batch_bases,
                               MAX_RECORD_SIZE, options->threads};
    run->lane = number;
    run->reads_before = run->report->counts.reads;
    reads_close(&run->reads);
    return reads_open(&run->reads, lane->reads, options->interleaved ? NULL : lane->mates, chunking, error);
}

static bool can_be_read_twice(const char *path) {
    return !path || (strcmp(path, "-") != 0 && source_stored_size(path) >= 0);
}

static bool parse_first_reads(Reads *reads, Error *error) {
    ReadRange range;
    ReadBatch batch = {0};
    const bool parsed = reads_recognise(reads, error) && reads_take(reads, 1, &range, error) &&
                        read_batch_parse(&batch, reads, &range, MAX_READ_LENGTH, error);
    read_batch_free(&batch);
    return parsed;
}

/* So that a wrong file is not found only after hours. */
static bool peek_into_later_lanes(AlignRun *run, Error *error) {
    const Lane *lanes = run->options->lanes;
    for (int lane = 1; lane < run->options->lane_count; lane++)
        if (can_be_read_twice(lanes[lane].reads) && can_be_read_twice(lanes[lane].mates) &&
            !(open_lane(run, lane, error) && parse_first_reads(&run->reads, error)))
            return false;
    return true;
}

/* The first is open already. */
static bool map_lanes(AlignRun *run, double *clock, Error *error) {
    AlignTimes *times = &run->report->times;
    for (int lane = 0; lane < run->options->lane_count; lane++) {
        if (lane > 0 && !(open_lane(run, lane, error) && reads_recognise(&run->reads, error))) return false;
        for (int i = 0; i < run->queues.count; i++)
            run->workers[i].writer.read_group = run->options->lanes[lane].read_group;
        if (!measure_insert_size(run, error)) return false;
        times->insert_size += lap(clock);
        if (!map_all_reads(run, error)) return false;
        times->mapping += lap(clock);
    }
    return true;
}

static bool finish_file(AlignRun *run, double *clock, Error *error) {
    AlignReport *report = run->report;
    if (run->sort)
        return record_sort_write(run->sort, report->counts.reads, run->file, run->options->sort_progress,
                                 &report->sort, error);
    const bool finished = !run->file || sam_file_finish(run->file, error);
    report->times.mapping += lap(clock);
    return finished;
}

/* The first lane is read ahead while the reference loads. */
static bool run_stages(AlignRun *run, DeviceSet *devices, Error *error) {
    const AlignOptions *options = run->options;
    AlignTimes *times = &run->report->times;
    IndexedGenome indexed[MOST_DEVICES];
    double clock = now();
    if ((options->style.sorted && !temporary_check(temporary_folder(options->temp_dir), error)) ||
        !peek_into_later_lanes(run, error) || !open_lane(run, 0, error) ||
        !reference_file_load(&run->reference, options->reference, options->threads, options->notify, error) ||
        !share_memory(run, devices, error) || !prepare_output(run, error))
        return false;
    times->reference = lap(&clock);
    if (!index_genome(devices, &run->reference.genome, indexed, error)) return false;
    times->index = lap(&clock);
    return start_sorting(run, error) && start_workers(run, devices, indexed, error) &&
           map_lanes(run, &clock, error) && finish_file(run, &clock, error);
}

static void clean_up(AlignRun *run) {
    for (int i = 0; i < run->queues.count; i++) {
        read_batch_free(&run->workers[i].reads);
        record_writer_free(&run->workers[i].writer);
        buffer_free(&run->workers[i].spare);
    }
    for (int i = 0; i < pipeline_slots(run->queues.count); i++) buffer_free(&run->slots[i].results);
    free(run->workers);
    free(run->slots);
    queue_set_close(&run->queues);
    record_sort_close(run->sort);
    sam_file_close(run->file);
    header_free(&run->header);
    reference_file_free(&run->reference);
    reads_close(&run->reads);
}

bool align(const AlignOptions *options, DeviceSet *devices, Output *output, AlignReport *report,
           Error *error) {
    AlignRun run = {.options = options,
                    .traits = &devices->traits,
                    .mapper = mapper_for(options),
                    .output = output,
                    .report = report};
    run.batch_bases = choose_batch_size(options->batch_bases, run.traits->batch_bases);
    *report = (AlignReport){0};
    warn_of_narrow_band(options);
    const bool aligned = run_stages(&run, devices, error);
    clean_up(&run);
    return aligned;
}
