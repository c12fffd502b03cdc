/* A small sample is a batch or two, so alone it would leave most workers idle, and a GPU waiting for the
 * disk. Small samples therefore run side by side, each with a part of the workers. The others then run one at
 * a time. */
#include "cli/align_samples.h"

#include <stdlib.h>

#include "base/system.h"
#include "cli/align_outputs.h"
#include "cli/align_report.h"
#include "cli/messages.h"
#include "commands/align/align.h"
#include "commands/align/alignment_file.h"
#include "io/reads/source.h"

enum {
    SMALL_SAMPLE = 64 << 20, /* bytes of files; as gzip, about a million short reads */
    MOST_AT_ONCE = 16,       /* keeps the open files under the usual limit */
};

typedef struct {
    const Sample *sample;

    bool written;
    AlignReport report;
} SampleJob;

typedef struct {
    const Command *command;
    const AlignOptions *options;
    const SampleList *samples;
    Aligner aligner;
    size_t sort_memory; /* for all */

    SampleJob *jobs; /* of the present round */
    int at_once;
    _Atomic bool stopped; /* by a fault that the next samples would meet too */
} SampleRun;

/* A pipe's size is unknown, so it counts as large. */
static int64_t size_of_input(const char *path) {
    const int64_t size = path ? source_stored_size(path) : 0;
    return size < 0 ? SMALL_SAMPLE + 1 : size;
}

static bool is_small(const Sample *sample) {
    int64_t size = 0;
    for (int i = 0; i < sample->read_set_count; i++)
        size += size_of_input(sample->read_sets[i].reads) + size_of_input(sample->read_sets[i].mates);
    return size <= SMALL_SAMPLE;
}

/* Lists the small samples first, and returns how many they are. */
static size_t list_jobs(const SampleList *samples, SampleJob *jobs) {
    size_t small = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const size_t at = is_small(&samples->items[i]) ? small++ : i;
        memmove(&jobs[at + 1], &jobs[at], (i - at) * sizeof *jobs);
        jobs[at] = (SampleJob){.sample = &samples->items[i]};
    }
    return small;
}

static void hide_progress(uint64_t done, double share) { (void)done, (void)share; }

/* The header lines and the words of the command line that concern one sample. */
typedef struct {
    Buffer lines, words;
} OwnHeader;

static AlignOptions options_for(const SampleRun *run, const Sample *sample, const OwnHeader *header) {
    AlignOptions options = *run->options;
    options.read_sets = sample->read_sets;
    options.read_set_count = sample->read_set_count;
    options.header_lines = text_in_buffer(&header->lines);
    options.argv = (char *const *)header->words.data;
    options.argc = (int)(header->words.size / sizeof(char *));
    options.threads = max32(options.threads / run->at_once, 1);
    options.sort_memory = larger(run->sort_memory / (size_t)run->at_once, 1);
    if (run->at_once > 1) options.progress = options.sort_progress = hide_progress;
    return options;
}

static bool write_sample(const SampleRun *run, SampleJob *job, int part, Command *command,
                         const OwnHeader *header, Error *error) {
    const DeviceSet devices = device_set_part(command->devices, part, run->at_once);
    AlignOptions options = options_for(run, job->sample, header);
    if (!command_open_outputs(command, error)) return false;
    take_side_outputs(command, &options);
    if (!align_sample(&run->aligner, &options, &devices, command->output, &job->report, error) ||
        !commit_alignment(command, &options, &job->report, error))
        return false;
    summarise_alignment(command, &options, &job->report);
    return true;
}

/* Bad input is shown, and is no failure of the run. */
static bool run_sample(void *context, size_t item, int part, Error *error) {
    SampleRun *run = context;
    SampleJob *job = &run->jobs[item];
    SampleCommand own;
    OwnHeader header = {0};
    if (run->stopped) return true;
    current_sample = job->sample->name;
    const bool written =
        sample_command_start(&own, run->command, job->sample, error) &&
        append_lines_of_sample(run->options->header_lines, job->sample, &header.lines, error) &&
        append_words_of_sample(run->samples, run->command, job->sample, &header.words, error) &&
        write_sample(run, job, part, &own.command, &header, error);
    job->written = written;
    if (!written && error->status == STATUS_BAD_INPUT) {
        show_error(error);
        error->status = STATUS_OK;
    } else if (!written) {
        locate_error(error, "%.*s", printed_size(job->sample->name), job->sample->name.data);
        run->stopped = true;
    }
    current_sample = (Text){NULL, 0};
    command_close_outputs(&own.command);
    buffer_free(&header.lines);
    buffer_free(&header.words);
    return error->status == STATUS_OK;
}

static bool run_round(SampleRun *run, SampleJob *jobs, size_t count, int most_at_once, Error *error) {
    run->jobs = jobs;
    run->at_once = (int)smaller(count, (size_t)most_at_once);
    return count == 0 || pipeline_for_each(count, run->at_once, run_sample, run, error);
}

/* No device memory is set aside for the readers here: device_set_part() leaves some for each sample's. */
static bool prepare(SampleRun *run, DeviceSet *devices, AlignTimes *times, Error *error) {
    const AlignOptions *options = run->options;
    double clock = now();
    if (!aligner_load(&run->aligner, options, gunzip_device_for(devices->devices[0]), error) ||
        !aligner_share_memory(&run->aligner, options, devices, 0, error))
        return false;
    times->reference = lap(&clock);
    if (!aligner_index(&run->aligner, options, devices, error)) return false;
    times->index = lap(&clock);
    run->sort_memory = sort_memory_for(options);
    return true;
}

/* Names the samples that were not written, and returns how many those are. */
static size_t sum_up(const SampleJob *jobs, size_t count, AlignReport *total) {
    size_t missing = 0;
    for (const SampleJob *job = jobs; job < jobs + count; job++) {
        if (job->written) {
            add_report(total, &job->report);
            continue;
        }
        Error line;
        set_error(&line, STATUS_BAD_INPUT, "not written: %.*s", printed_size(job->sample->name),
                  job->sample->name.data);
        show_error(&line);
        missing++;
    }
    return missing;
}

static bool run_all(SampleRun *run, SampleJob *jobs, AlignReport *total, Error *error) {
    const SampleList *samples = run->samples;
    const size_t small = list_jobs(samples, jobs);
    const bool ran =
        run_round(run, jobs, small, min32(run->command->devices->traits.workers, MOST_AT_ONCE), error) &&
        run_round(run, jobs + small, samples->count - small, 1, error);
    const size_t missing = sum_up(jobs, samples->count, total);
    return ran && (missing == 0 ||
                   fail(error, STATUS_BAD_INPUT, "%zu of %zu samples had bad input; the others are written",
                        missing, samples->count));
}

bool align_samples(Command *command, const AlignOptions *options, const SampleList *samples, Error *error) {
    SampleRun run = {.command = command, .options = options, .samples = samples};
    AlignReport total = {0};
    SampleJob *jobs = calloc(samples->count, sizeof *jobs);
    if (!jobs) return fail_out_of_memory(error);
    const bool done = (has_sample_placeholder(command->stats_path) || command_open_stats(command, error)) &&
                      prepare(&run, command->devices, &total.times, error) &&
                      run_all(&run, jobs, &total, error) && commit_alignment(command, options, &total, error);
    aligner_close(&run.aligner);
    free(jobs);
    return done;
}
