/* Reads a stretch of a regular file on several threads, as one copies only 3 to 8 GB/s out of the
 * page cache. */
#ifndef IO_SHARED_READ_H
#define IO_SHARED_READ_H

#include <sys/types.h>

#include "base/error.h"

enum { SHARED_READ_PIECE = 1 << 20 };

typedef struct {
    int descriptor;
    off_t start;
    char *to;
    size_t size;
    void (*finish_piece)(char *bytes, size_t size); /* called while the piece is in that thread's cache */
} SharedRead;

/* The stretch must lie wholly inside the file. */
MUST_CHECK bool shared_read(SharedRead read, Error *error);

/* The error of a failed read or open. Returns false. */
bool fail_with_errno(Error *error);

#endif
