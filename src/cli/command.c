#include "cli/command.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/resources.h"
#include "base/system.h"
#include "cli/file_checks.h"
#include "cli/messages.h"
#include "cli/signals.h"
#include "device/kernel_times.h"
#include "io/sam/sam_file.h"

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
        .level = DEFAULT_LEVEL,
        .verbosity = SHOW_NOTICES,
        .gpu_memory = SIZE_MAX,
        .options =
            {
                {"output", 'o', "FILE", parse_path, &command->output_path,
                 "Write to FILE (default: standard output)"},
                {"format", 0, "NAME", parse_word, &command->format,
                 "Output format (default: by -o's extension, else sam for align, tsv for pairs and bed for "
                 "search)"},
                {"level", 0, "N", parse_level, &command->level,
                 "Compression level of BAM, or of align's CRAM: 0 to 9 (default for BAM: 1)"},
                {"threads", 't', "N", parse_threads, &command->threads,
                 "CPU threads (default: all that this process may use)"},
                {"device", 0, "NAME", parse_device, &command->device_choice,
                 "Where to compute. gpu is GPU 0, and auto is GPU 0 or else the CPU. One of auto (default), "
                 "gpu, cpu, or GPU numbers such as 0,1"},
                {"gpu-memory", 0, "SIZE", parse_memory, &command->gpu_memory,
                 "Most memory to use on each GPU, such as 12G (default: what is free)"},
                {"batch-size", 'K', "SIZE", parse_count, &command->batch_size,
                 "Bases of input in a batch (default: chosen for the device); never changes the output"},
                {"temp-dir", 0, "DIR", parse_path, &command->temp_dir,
                 "Folder for temporary files (default: $TMPDIR, else /tmp)"},
                {"stats", 0, "FILE", parse_path, &command->stats_path,
                 "Write counts, times and peak memory to FILE as JSON"},
                {"time-kernels", 0, NULL, parse_flag, &command->times_kernels,
                 "With --stats, add each kernel's time to it; this slows a GPU run"},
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

static const char *const COMPRESSED[] = {"gz", "bgz", "bz2", "xz", "zst", NULL};

/* Returns "" if there is no path, or it has none. */
static const char *extension_of(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot ? dot + 1 : "";
}

/* A name that promises a format which the command lacks must not get another. */
bool command_choose_format(const Command *command, const char *const *names, int *format, Error *error) {
    static const char *const FORMATS[] = {"sam", "bam", "cram", "paf", "bed", NULL};
    const char *extension = extension_of(command->output_path);
    *format = 0;
    if (is_among(extension, COMPRESSED))
        return fail(error, STATUS_BAD_INPUT,
                    "%s: text is written uncompressed; leave out -o and pipe it through a compressor",
                    command->output_path);
    if (command->format)
        return parse_choice(command->format, names, format, error) || fail_in(error, "--format");
    return parse_choice(extension, names, format, error) || !is_among(extension, FORMATS) ||
           fail_in(error, "%s: cannot write this format", command->output_path);
}

/* Refuses a name that promises a well-known format which no --format gives. */
static bool check_foreign_format(const Command *command, Error *error) {
    static const char *const FOREIGN[] = {
        "fq",  "fastq", "fa",  "fasta", "fna",      "faa", "fas",  "vcf",    "gvcf", "bcf",
        "gff", "gff3",  "gtf", "bedpe", "bedgraph", "wig", "bw",   "bigwig", "bb",   "bigbed",
        "maf", "psl",   "gaf", "gfa",   "bai",      "csi", "crai", "mmi",    NULL};
    return command->format || command->copies_input ||
           !is_among(extension_of(command->output_path), FOREIGN) ||
           fail(error, STATUS_BAD_INPUT,
                "%s: cannot write this format; change the name, or say what to write with --format",
                command->output_path);
}

static void explain_cpu(const Error *why_not) {
    if (gpu_is_present()) notice("warning: using the CPU, which is much slower (%s)", why_not->message);
    else notice("using the CPU (%s)", why_not->message);
}

bool command_open_device(Command *command, Error *error) {
    DeviceChoice *choice = &command->device_choice;
    if (choice->count > command->threads) {
        notice("warning: each GPU needs a thread, so only %d of the %d are used", command->threads,
               choice->count);
        choice->count = command->threads;
    }
    Error why_not = {0};
    DeviceSet *set = &command->device_set;
    const bool opened =
        choice->count > 0 ? device_set_open(set, choice, error) : device_set_open_auto(set, &why_not, error);
    if (why_not.status != STATUS_OK) explain_cpu(&why_not);
    if (!opened) return false;
    device_set_limit_memory(set, command->gpu_memory);
    if (command->times_kernels) device_set_time_kernels(set);
    command->devices = set;
    return true;
}

/* A side output has one format, whatever its name. */
static bool check_side_format(const SideOutput *side, Error *error) {
    static const char *const FORMATS[] = {"sam", "cram", "paf", NULL}, *const NOT_FASTQ[] = {"bam", "fa",
                                                                                             "fasta", NULL};
    const char *extension = extension_of(side->path);
    char uncompressed[PATH_MAX];
    if (side->is_fastq && is_among(extension, COMPRESSED)) {
        snprintf(uncompressed, sizeof uncompressed, "%.*s", (int)(extension - 1 - side->path), side->path);
        extension = extension_of(uncompressed);
    }
    return !(is_among(extension, FORMATS) || is_among(extension, side->is_fastq ? NOT_FASTQ : COMPRESSED)) ||
           fail(error, STATUS_BAD_INPUT, "%s: %s cannot write this format; change the name", side->path,
                side->option);
}

bool command_check_files(const Command *command, const char *const *inputs, int input_count, Error *error) {
    set_verbosity(command->quiet ? SHOW_ERRORS : (Verbosity)command->verbosity);
    if (command->times_kernels && !command->stats_path)
        return fail(error, STATUS_BAD_INPUT,
                    "--time-kernels needs --stats FILE, where the times are written");
    if (!check_files(command, inputs, input_count, error) || !check_foreign_format(command, error))
        return false;
    for (const SideOutput *side = command->sides; side < command->sides + MOST_SIDE_OUTPUTS; side++)
        if (!check_side_format(side, error)) return false;
    return true;
}

bool command_open_stats(Command *command, Error *error) {
    if (command->stats_path) command->stats = output_open(command->stats_path, error);
    return !command->stats_path || command->stats;
}

bool command_open_outputs(Command *command, Error *error) {
    for (SideOutput *side = command->sides; side < command->sides + MOST_SIDE_OUTPUTS; side++) {
        if (side->path) side->output = output_open(side->path, error);
        if (side->path && !side->output) return false;
    }
    command->output = output_open(command->output_path, error);
    return command->output && command_open_stats(command, error);
}

bool command_open_files(Command *command, const char *const *inputs, int input_count, Error *error) {
    return command_check_files(command, inputs, input_count, error) && command_open_outputs(command, error);
}

__attribute__((format(printf, 3, 4))) static bool print_stats(const Command *command, Error *error,
                                                              const char *format, ...) {
    char json[2 * STATS_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(json, sizeof json, format, values);
    va_end(values);
    return output_write(command->stats, json, strlen(json), error);
}

static bool write_kernel_times(const Command *command, Error *error) {
    const KernelTimes times = device_set_kernel_times(command->devices);
    bool written = print_stats(command, error, "  \"kernels\": {");
    for (int i = 0; written && i < times.count; i++)
        written = print_stats(
            command, error, "%s\n    \"%s\": {\"launches\": %" PRIu64 ", \"seconds\": %.6f}",
            i > 0 ? "," : "", times.items[i].name, times.items[i].launches, times.items[i].seconds);
    return written && print_stats(command, error, "\n  },\n");
}

static bool write_stats(const Command *command, const char *own_lines, Error *error) {
    return print_stats(command, error, "{\n  \"device\": \"%s\",\n  \"threads\": %d,\n%s",
                       command->devices->traits.name, command->threads, own_lines) &&
           (!command->times_kernels || write_kernel_times(command, error)) &&
           print_stats(command, error, "  \"peak_host_bytes\": %zu,\n  \"peak_device_bytes\": %zu\n}\n",
                       peak_host_memory(), device_set_peak_memory(command->devices));
}

/* -o comes last, so that it appears only once the others have. */
static bool for_each_output(const Command *command, bool step(Output *, Error *), Error *error) {
    if (command->stats && !step(command->stats, error)) return false;
    for (const SideOutput *side = command->sides; side < command->sides + MOST_SIDE_OUTPUTS; side++)
        if (side->output && !step(side->output, error)) return false;
    return !command->output || step(command->output, error);
}

/* A signal between two renames could leave a file with another's index. */
static bool commit_outputs(const Command *command, Error *error) {
    hold_signals();
    const bool committed = for_each_output(command, output_commit, error);
    release_signals();
    return committed;
}

bool command_commit(const Command *command, Error *error, const char *stats, ...) {
    char own_lines[STATS_SIZE];
    va_list values;
    va_start(values, stats);
    vsnprintf(own_lines, sizeof own_lines, stats, values);
    va_end(values);
    return (!command->stats || write_stats(command, own_lines, error)) &&
           for_each_output(command, output_finish, error) && commit_outputs(command, error);
}

void command_close_outputs(Command *command) {
    output_close(command->output);
    output_close(command->stats);
    for (int i = 0; i < MOST_SIDE_OUTPUTS; i++) output_close(command->sides[i].output);
}

void command_end(Command *command) {
    end_progress();
    command_close_outputs(command);
    device_set_close(&command->device_set);
}
