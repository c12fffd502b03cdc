/* Reads part of a regular file on several threads, as one thread copies only 3 to 8 GB/s out of the
 * page cache. */
#ifndef IO_FILE_SHARED_READ_H
#define IO_FILE_SHARED_READ_H

#include <sys/types.h>

#include "base/error.h"

enum { SHARED_READ_PIECE = 1 << 20 }; /* takes longer to copy than a thread takes to start */

typedef struct {
    int descriptor;
    off_t start;
    char *to;
    size_t size;
} SharedRead;

/* The bytes must all lie inside the file. */
MUST_CHECK bool shared_read(SharedRead read, int threads, Error *error);

#endif
