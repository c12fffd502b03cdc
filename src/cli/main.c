#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/messages.h"
#include "device/device.h"

static const struct {
    const char *name, *purpose;
    bool (*run)(Command *command, int argc, char **argv, Error *error);
} COMMANDS[] = {
    {"align", "Map reads to a reference", run_align},
    {"pairs", "Align pairs of sequences exactly", run_pairs},
    {"search", "Find many patterns in sequences, text or bytes", run_search},
    {"bwa", "Map reads with the command line of bwa mem", run_bwa},
    {"minimap2", "Map reads with the command line of minimap2", run_minimap2},
    {"devices", "List the GPUs", run_devices},
};

enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

static void print_help(void) {
    printf("Usage: wfagpu COMMAND [options]\n\nA read aligner for NVIDIA GPUs. It needs no index, and runs "
           "on the CPU if there is no GPU.\n\nCommands:\n");
    for (int i = 0; i < COMMAND_COUNT; i++) printf("  %-10s%s\n", COMMANDS[i].name, COMMANDS[i].purpose);
    printf(
        "\nExamples:\n  wfagpu align ref.fa reads.fq > out.sam\n  wfagpu align --help\n  wfagpu --version\n");
}

/* The command's own arguments start at `first`. It gets a copy, since parsing overwrites them. */
static bool run_command(int i, int first, int argc, char **argv, bool *found_nothing, Error *error) {
    char **copy = malloc((size_t)(argc - first + 1) * sizeof *copy);
    if (!copy) return fail_out_of_memory(error);
    memcpy(copy, argv + first, (size_t)(argc - first + 1) * sizeof *copy);
    Command command;
    command_begin(&command, argc, argv);
    const bool done = COMMANDS[i].run(&command, argc - first, copy, error);
    *found_nothing = command.found_nothing;
    command_end(&command);
    free(copy);
    return done;
}

static int command_named(const char *name) {
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(name, COMMANDS[i].name) == 0) return i;
    return -1;
}

/* Started through a link with a peer's name, the program is that peer. */
static int command_of_link(const char *path) {
    const char *name = basename(path);
    if (strcmp(name, "bwa") == 0 || strcmp(name, "bwa-mem2") == 0) return command_named("bwa");
    return strcmp(name, "minimap2") == 0 ? command_named(name) : -1;
}

static bool run(int argc, char **argv, bool *found_nothing, Error *error) {
    if (argc > 0 && command_of_link(argv[0]) >= 0)
        return run_command(command_of_link(argv[0]), 0, argc, argv, found_nothing, error);
    if (argc < 2) return fail(error, STATUS_BAD_INPUT, "a command is needed; see `wfagpu --help`");
    if (command_named(argv[1]) >= 0)
        return run_command(command_named(argv[1]), 1, argc, argv, found_nothing, error);
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) print_help();
    else if (strcmp(argv[1], "--version") == 0)
        printf("wfagpu %s (back ends: %s)\n", WFAGPU_VERSION, cuda_built_in() ? "cuda, cpu" : "cpu");
    else return fail(error, STATUS_BAD_INPUT, "there is no command '%s'; see `wfagpu --help`", argv[1]);
    return true;
}

/* Otherwise the first file opened would take a closed stream's number, and get its text. Opened the
 * wrong way round, the replacements still fail on use. */
static void fill_closed_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    Error error;
    bool found_nothing = false;
    fill_closed_streams();
    /* Without a path of its own, htslib would fetch a CRAM file's reference from the internet. */
    const char *references = getenv("REF_PATH");
    if (!references || !references[0]) setenv("REF_PATH", "/dev/null", 1);
    /* CUDA's usual 8 channels would let no more workers' kernels run side by side. Channels for copies are
     * slow to open. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "20", 0);
    setenv("CUDA_DEVICE_MAX_COPY_CONNECTIONS", "2", 0);
    if (run(argc, argv, &found_nothing, &error) &&
        (fflush(stdout) == 0 ||
         fail(&error, STATUS_SYSTEM, "standard output: cannot write: %s", strerror(errno))))
        return found_nothing ? STATUS_NOTHING_FOUND : STATUS_OK;
    show_error(&error);
    return (int)error.status;
}
