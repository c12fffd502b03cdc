/* Where results go. A regular file is written under a temporary name and renamed once whole, so it
 * appears complete or not at all, and an older one survives a failed run. */
#ifndef IO_FILE_OUTPUT_H
#define IO_FILE_OUTPUT_H

#include "io/file/index_file.h"
#include "io/file/path.h"

typedef struct Output Output;

/* NULL or "-" is standard output. */
MUST_CHECK Output *output_open(const char *path, Error *error);

/* Gives a regular file an index, named as it is with that ending, and committed with it. */
MUST_CHECK bool output_add_index(Output *output, IndexKind kind, Error *error);

/* Where a library should write that index, or NULL if there is none; and the error for its failure. */
const char *output_index_path(const Output *output);
bool fail_to_write_index(const Output *output, Error *error);

/* Of a regular file: warns of each older index of this kind that readers may take for the new file's. */
void warn_of_stale_indexes(const Output *output, IndexKind kind, Notify *notify);

/* Passes the bytes on at once. */
MUST_CHECK bool output_write(Output *output, const void *data, size_t size, Error *error);

/* For a library that writes by itself, to a duplicate; and the error for its failure, from errno. */
int output_descriptor(const Output *output);
bool fail_to_write(const Output *output, Error *error);

/* Call these two once everything is written. The first may yet find the disk full. Without the second,
 * closing discards a regular file. */
MUST_CHECK bool output_finish(Output *output, Error *error);
MUST_CHECK bool output_commit(Output *output, Error *error);
void output_close(Output *output);

#endif
