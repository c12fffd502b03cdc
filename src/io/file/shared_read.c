#include "io/file/shared_read.h"

#include "base/sizes.h"
#include "io/file/descriptor.h"
#include "pipeline/pipeline.h"

enum { MOST_THREADS = 8 }; /* copying is bound by memory bandwidth, which a few threads use up */

static bool read_piece(void *job, size_t piece, int worker, Error *error) {
    (void)worker;
    const SharedRead *read = job;
    const size_t first = piece * SHARED_READ_PIECE,
                 end = first + SHARED_READ_PIECE < read->size ? first + SHARED_READ_PIECE : read->size;
    return read_range(read->descriptor, read->start + (off_t)first, read->to + first, end - first, error);
}

bool shared_read(SharedRead read, int threads, Error *error) {
    return pipeline_for_each((read.size + SHARED_READ_PIECE - 1) / SHARED_READ_PIECE,
                             (int)within((size_t)threads, 1, MOST_THREADS), read_piece, &read, error);
}
