/* What all commands share: the common options, the device, and outputs that a signal cleans up. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/options.h"
#include "device/device.h"
#include "io/output.h"

enum { COMMON_OPTION_COUNT = 6 };

typedef struct {
    int argc; /* the whole command line, as typed */
    char *const *argv;

    const char *output_path, *stats_path;
    int threads, device_choice;
    size_t batch_size;
    bool quiet;
    Option options[COMMON_OPTION_COUNT + 1]; /* which set those */

    Output *output, *stats;
    Device *device;
} Command;

/* The command must stay where it is until command_end(). */
void command_begin(Command *command, int argc, char *const *argv);

/* Checks the inputs, then opens the outputs and the device. */
MUST_CHECK bool command_open(Command *command, const char *const *inputs, int input_count, Error *error);

/* Makes the outputs final. */
MUST_CHECK bool command_commit(const Command *command, Error *error);

void command_end(Command *command);

/* The commands. `argv[0]` is the command's name. */
bool run_align(Command *command, int argc, char **argv, Error *error);
bool run_devices(Command *command, int argc, char **argv, Error *error);

#endif
