/* Reads part of a regular file on several threads, as one thread copies only 3 to 8 GB/s out of the
 * page cache. */
#ifndef IO_FILE_SHARED_READ_H
#define IO_FILE_SHARED_READ_H

#include <sys/types.h>

#include "base/error.h"

enum { SHARED_READ_PIECE = 1 << 20 }; /* small enough to stay in a core's cache until it is finished */

/* The thread that read a piece calls this on it, while the piece is still in its cache. */
typedef void FinishPiece(char *bytes, size_t size);

typedef struct {
    int descriptor;
    off_t start;
    char *to;
    size_t size;
    FinishPiece *finish_piece;
} SharedRead;

/* The bytes must all lie inside the file. */
MUST_CHECK bool shared_read(SharedRead read, Error *error);

#endif
