/* Where results go. A regular file is written under a temporary name and renamed once whole, so it
 * appears complete or not at all, and an older one survives a failed run. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include <stddef.h>

#include "base/error.h"

typedef struct Output Output;

/* NULL or "-" is standard output. */
MUST_CHECK Output *output_open(const char *path, Error *error);

/* Passes the bytes on at once. */
MUST_CHECK bool output_write(Output *output, const void *data, size_t size, Error *error);

/* For a library that writes by itself, to a duplicate; and the error for its failure, from errno. */
int output_descriptor(const Output *output);
bool fail_to_write(const Output *output, Error *error);

/* Call once everything is written. Without it, closing discards a regular file. */
MUST_CHECK bool output_commit(Output *output, Error *error);
void output_close(Output *output);

/* Removes the temporary file, if there is one. Safe in a signal handler. */
void output_abandon(const Output *output);

/* Whether writing `path` would overwrite the regular file `input`. */
bool output_would_replace(const char *path, const char *input);

/* Whether two outputs are one file or pipe. */
bool outputs_collide(const char *first, const char *second);

#endif
