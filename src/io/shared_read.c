#include "io/shared_read.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "pipeline/pipeline.h"

enum { SHARED_READ_THREADS = 5 };

bool fail_with_errno(Error *error) {
    return fail(error, errno == ENOMEM ? STATUS_SYSTEM : STATUS_BAD_INPUT, "%s", strerror(errno));
}

bool read_stretch(int descriptor, off_t start, char *to, size_t size, Error *error) {
    for (size_t at = 0; at < size;) {
        const ssize_t got = pread(descriptor, to + at, size - at, start + (off_t)at);
        if (got <= 0)
            return got < 0 ? fail_with_errno(error)
                           : fail(error, STATUS_BAD_INPUT, "the file shrank while it was read");
        at += (size_t)got;
    }
    return true;
}

static bool read_piece(void *job, size_t piece, int worker, Error *error) {
    (void)worker;
    const SharedRead *read = job;
    const size_t first = piece * SHARED_READ_PIECE,
                 end = first + SHARED_READ_PIECE < read->size ? first + SHARED_READ_PIECE : read->size;
    if (!read_stretch(read->descriptor, read->start + (off_t)first, read->to + first, end - first, error))
        return false;
    read->finish_piece(read->to + first, end - first);
    return true;
}

bool shared_read(SharedRead read, Error *error) {
    return pipeline_for_each((read.size + SHARED_READ_PIECE - 1) / SHARED_READ_PIECE, SHARED_READ_THREADS,
                             read_piece, &read, error);
}
