/* What all commands share: the common options, the device, and outputs that a signal cleans up. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/options.h"
#include "device/device_set.h"
#include "io/file/output.h"
#include "wfagpu.h"

enum { COMMON_OPTION_COUNT = 11, MOST_SIDE_OUTPUTS = 11 };

/* A file that a command's own option asks for beside -o. It is checked, opened and committed with -o. */
typedef struct {
    const char *option; /* as typed, for messages */
    const char *path;   /* NULL unless it is asked for */
    bool is_fastq;      /* which may be compressed */
    Output *output;
} SideOutput;

/* What a pipeline records as the version of bwa or minimap2. It must be one word. */
#define VERSION_AS_PEER WFAGPU_VERSION "-wfagpu"

typedef struct {
    int argc; /* the whole command line, as typed */
    char *const *argv;

    const char *output_path, *format, *stats_path, *temp_dir;
    int threads, level, verbosity;
    DeviceChoice device_choice; /* empty for `auto` */
    size_t batch_size, gpu_memory;
    bool quiet, times_kernels;
    Option options[COMMON_OPTION_COUNT + 1]; /* the table that sets the fields above */

    bool copies_input; /* to the output, which may then be of any format */
    bool writes_index; /* beside the output */
    Output *output, *stats;
    SideOutput sides[MOST_SIDE_OUTPUTS];
    DeviceSet device_set;
    DeviceSet *devices; /* that set, once it is open */
    bool found_nothing; /* makes the exit status 1 */
} Command;

/* The command must stay where it is until command_end(). */
void command_begin(Command *command, int argc, char *const *argv);

/* Chooses among `names`, which end with NULL: by --format, else by the output's extension, else the first. */
MUST_CHECK bool command_choose_format(const Command *command, const char *const *names, int *format,
                                      Error *error);

/* Checks the inputs, then opens the outputs. */
MUST_CHECK bool command_open_files(Command *command, const char *const *inputs, int input_count,
                                   Error *error);

/* The parts of that, for a command that opens its outputs later or more than once. The first also sets the
 * verbosity. */
MUST_CHECK bool command_check_files(const Command *command, const char *const *inputs, int input_count,
                                    Error *error);
MUST_CHECK bool command_open_outputs(Command *command, Error *error);
MUST_CHECK bool command_open_stats(Command *command, Error *error);
void command_close_outputs(Command *command);

MUST_CHECK bool command_open_device(Command *command, Error *error);

OptionParser parse_launch; /* int, a wfagpu_launch */

/* Writes --stats, with the command's own lines of JSON as given, and makes the outputs final. */
__attribute__((format(printf, 3, 4))) MUST_CHECK bool command_commit(const Command *command, Error *error,
                                                                     const char *stats, ...);

void command_end(Command *command);

/* The commands. `argv[0]` is the command's name. */
bool run_align(Command *command, int argc, char **argv, Error *error);
bool run_bwa(Command *command, int argc, char **argv, Error *error);
bool run_minimap2(Command *command, int argc, char **argv, Error *error);
bool run_pairs(Command *command, int argc, char **argv, Error *error);
bool run_search(Command *command, int argc, char **argv, Error *error);
bool run_devices(Command *command, int argc, char **argv, Error *error);

#endif
