/* A first pass over a read set's leading pairs, to estimate its insert size. */
#ifndef COMMANDS_ALIGN_INSERT_PASS_H
#define COMMANDS_ALIGN_INSERT_PASS_H

#include "commands/align/read_input.h"
#include "commands/align/workers.h"

/* Gives every worker the insert size: the user's, or else the estimate. Leaves the reads at their start. */
MUST_CHECK bool set_insert_size(ReadInput *input, const Workers *workers, Error *error);

#endif
