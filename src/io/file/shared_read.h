/* Reads a regular file on several threads, as one thread copies only 1 to 8 GB/s out of the page cache. */
#ifndef IO_FILE_SHARED_READ_H
#define IO_FILE_SHARED_READ_H

#include "io/file/stored_file.h"

typedef struct {
    char *to;
    size_t size;
    /* Is told of each part of `to` once that is filled, in order and by one thread at a time. May be NULL. */
    void (*arrived)(void *job, const char *part, size_t size);
    void *job;
} SharedRead;

/* As stored_read(), which does the work if the file is a pipe or the read is small. */
MUST_CHECK bool shared_read(const StoredFile *file, SharedRead read, size_t *got, Error *error);

#endif
