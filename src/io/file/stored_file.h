/* A file or pipe that is being read, front to back. Another thread can interrupt a wait for a pipe. */
#ifndef IO_FILE_STORED_FILE_H
#define IO_FILE_STORED_FILE_H

#include <htslib/hfile.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/text.h"

typedef struct {
    hFILE *file;
    int descriptor;     /* of the same file */
    int64_t size;       /* when it was opened; -1 for anything but a regular file */
    bool from_start;    /* standard input may be opened part of the way in, which htslib would not know */
    atomic_int threads; /* that a shared read may use */
    atomic_bool interrupted;
} StoredFile;

/* The path "-" is standard input. Does not wait for a FIFO's writer. The caller closes `file`. */
MUST_CHECK bool stored_open(StoredFile *stored, const char *path, Error *error);

int64_t stored_size_now(const StoredFile *stored);

/* Waits a short time at most, and sets `*ready` to how many bytes can be asked for without a wait. That is at
 * least one at the file's end. */
MUST_CHECK bool stored_poll(const StoredFile *stored, size_t *ready, Error *error);

/* These give fewer than `size` bytes only at the end. A peek leaves them to be read. */
MUST_CHECK bool stored_peek(const StoredFile *stored, char *to, size_t size, size_t *got, Error *error);
MUST_CHECK bool stored_read(const StoredFile *stored, char *to, size_t size, size_t *got, Error *error);

#endif
