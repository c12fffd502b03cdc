#include "io/file/shared_read.h"

#include "io/file/descriptor.h"
#include "pipeline/pipeline.h"

enum { SHARED_READ_THREADS = 5 }; /* copying is bound by memory bandwidth, which a few threads use up */

static bool read_piece(void *job, size_t piece, int worker, Error *error) {
    (void)worker;
    const SharedRead *read = job;
    const size_t first = piece * SHARED_READ_PIECE,
                 end = first + SHARED_READ_PIECE < read->size ? first + SHARED_READ_PIECE : read->size;
    if (!read_range(read->descriptor, read->start + (off_t)first, read->to + first, end - first, error))
        return false;
    read->finish_piece(read->to + first, end - first);
    return true;
}

bool shared_read(SharedRead read, Error *error) {
    return pipeline_for_each((read.size + SHARED_READ_PIECE - 1) / SHARED_READ_PIECE, SHARED_READ_THREADS,
                             read_piece, &read, error);
}
