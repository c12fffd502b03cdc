/* Checks a command's file names before any work starts. */
#ifndef CLI_FILE_CHECKS_H
#define CLI_FILE_CHECKS_H

#include "cli/command.h"

/* Fails if an input cannot be opened, or an output would overwrite another file of the command. */
MUST_CHECK bool check_files(const Command *command, const char *const *inputs, int input_count, Error *error);

#endif
