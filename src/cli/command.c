#include "cli/command.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/resources.h"
#include "base/system.h"
#include "cli/file_checks.h"
#include "cli/messages.h"
#include "cli/signals.h"
#include "io/sam/sam_file.h"
#include "library/handle.h"

enum { MAX_GPU_NUMBER = 1023, STATS_SIZE = 2048 };

static bool parse_gpu_numbers(const char *text, DeviceChoice *choice, Error *error) {
    for (const char *at = text; isdigit((unsigned char)*at);) {
        char *end = NULL;
        const long number = strtol(at, &end, 10);
        if (number > MAX_GPU_NUMBER) break;
        if (choice->count == MOST_DEVICES)
            return fail(error, STATUS_BAD_INPUT, "it takes at most %d GPUs", MOST_DEVICES);
        choice->numbers[choice->count++] = (int)number;
        if (!*end) return true;
        if (*end != ',') break;
        at = end + 1;
    }
    return fail(error, STATUS_BAD_INPUT, "'%s' is not auto, gpu, cpu or GPUs' numbers such as 0,1", text);
}

static bool parse_device(const char *text, void *value, Error *error) {
    DeviceChoice *choice = value;
    const bool cpu = strcmp(text, "cpu") == 0;
    *choice = (DeviceChoice){{cpu ? DEVICE_CPU : 0}, cpu || strcmp(text, "gpu") == 0};
    return choice->count > 0 || strcmp(text, "auto") == 0 || parse_gpu_numbers(text, choice, error);
}

bool parse_launch(const char *text, void *value, Error *error) {
    static const char *const LAUNCHES[] = {"child", "host", "cooperative", NULL};
    return parse_choice(text, LAUNCHES, value, error);
}

void command_begin(Command *command, int argc, char *const *argv) {
    *command = (Command){
        .argc = argc,
        .argv = argv,
        .threads = usable_cpus(),
        .level = USUAL_LEVEL,
        .verbosity = SHOW_NOTICES,
        .gpu_memory = SIZE_MAX,
        .options =
            {
                {"output", 'o', "FILE", parse_path, &command->output_path,
                 "Write here, not to standard output"},
                {"format", 0, "NAME", parse_word, &command->format,
                 "Default: by the output's extension, else the first"},
                {"level", 0, "N", parse_level, &command->level,
                 "Of compression, 0 to 9 (default for BAM: 1)"},
                {"threads", 't', "N", parse_threads, &command->threads,
                 "Host threads (default: the usable CPUs)"},
                {"device", 0, "NAME", parse_device, &command->device_choice,
                 "auto (default), gpu, cpu, or GPUs' numbers such as 0,1"},
                {"gpu-memory", 0, "SIZE", parse_memory, &command->gpu_memory,
                 "The most to take of each, such as 12G (default: what is free)"},
                {"batch-size", 'K', "SIZE", parse_count, &command->batch_size,
                 "Bases in a batch; never changes the result"},
                {"temp-dir", 0, "DIR", parse_path, &command->temp_dir,
                 "For temporary files (default: TMPDIR)"},
                {"stats", 0, "FILE", parse_path, &command->stats_path,
                 "Write counts, times and peak memory as JSON"},
                {"quiet", 0, NULL, parse_flag, &command->quiet, "Print nothing but errors"},
            },
    };

    handle_signals();
}

static bool is_among(const char *word, const char *const *names) {
    Error unused;
    int choice = 0;
    return parse_choice(word, names, &choice, &unused);
}

/* A name that promises a format which the command lacks must not get another. */
bool command_choose_format(const Command *command, const char *const *names, int *format, Error *error) {
    static const char *const FORMATS[] = {"sam", "bam", "cram", "paf", NULL};
    static const char *const COMPRESSED[] = {"gz", "bgz", "bz2", "xz", "zst", NULL};
    const char *dot = command->output_path ? strrchr(command->output_path, '.') : NULL;
    *format = 0;
    if (dot && is_among(dot + 1, COMPRESSED))
        return fail(error, STATUS_BAD_INPUT,
                    "%s: text is written uncompressed; leave out -o and pipe it through a compressor",
                    command->output_path);
    if (command->format)
        return parse_choice(command->format, names, format, error) || fail_in(error, "--format");
    return !dot || parse_choice(dot + 1, names, format, error) || !is_among(dot + 1, FORMATS) ||
           fail_in(error, "%s: cannot write this format", command->output_path);
}

bool command_open_device(Command *command, Error *error) {
    DeviceChoice *choice = &command->device_choice;
    if (choice->count > command->threads) {
        notice("warning: each GPU needs a thread, so only %d of the %d are used", command->threads,
               choice->count);
        choice->count = command->threads;
    }
    Error why_not = {0};
    command->device = choice->count > 0 ? open_handle(choice, error) : open_gpu_or_cpu(&why_not, error);
    if (why_not.status != STATUS_OK) notice("using the CPU (%s)", why_not.message);
    if (command->device) command->devices = devices_behind(command->device);
    if (command->device) device_set_limit_memory(devices_behind(command->device), command->gpu_memory);
    return command->device != NULL;
}

bool command_open_files(Command *command, const char *const *inputs, int input_count, Error *error) {
    set_verbosity(command->quiet ? SHOW_ERRORS : (Verbosity)command->verbosity);
    if (!check_files(command, inputs, input_count, error)) return false;
    command->output = output_open(command->output_path, error);
    if (command->output && command->stats_path) command->stats = output_open(command->stats_path, error);
    return command->output && (!command->stats_path || command->stats);
}

static bool write_stats(const Command *command, const char *own_lines, Error *error) {
    char json[2 * STATS_SIZE];
    const int size = snprintf(json, sizeof json,
                              "{\n  \"device\": \"%s\",\n  \"threads\": %d,\n%s  \"peak_host_bytes\": %zu,\n "
                              " \"peak_device_bytes\": %zu\n}\n",
                              wfagpu_device_name(command->device), command->threads, own_lines,
                              peak_host_memory(), device_set_peak_memory(devices_behind(command->device)));
    return output_write(command->stats, json, (size_t)size, error);
}

/* A signal between two renames could leave a file with another's index. */
static bool commit_outputs(const Command *command, Error *error) {
    hold_signals();
    const bool committed =
        (!command->stats || output_commit(command->stats, error)) && output_commit(command->output, error);
    release_signals();
    return committed;
}

bool command_commit(const Command *command, Error *error, const char *stats, ...) {
    char own_lines[STATS_SIZE];
    va_list values;
    va_start(values, stats);
    vsnprintf(own_lines, sizeof own_lines, stats, values);
    va_end(values);
    return (!command->stats ||
            (write_stats(command, own_lines, error) && output_finish(command->stats, error))) &&
           output_finish(command->output, error) && commit_outputs(command, error);
}

void command_end(Command *command) {
    end_progress();
    output_close(command->output);
    output_close(command->stats);
    wfagpu_device_close(command->device);
}
