#include "io/file/shared_read.h"

#include <unistd.h>

#include "io/file/descriptor.h"
#include "pipeline/pipeline.h"

enum {
    PIECE = 1 << 20,   /* takes longer to copy than a thread takes to start */
    MOST_THREADS = 16, /* which use up the memory's bandwidth */
};

typedef struct {
    SharedRead read;
    int descriptor;
    off_t start;
    size_t size, taken;
    size_t firsts[2 * MOST_THREADS]; /* of each slot's piece */
} Reading;

static size_t piece_size(const Reading *reading, int slot) {
    return smaller(PIECE, reading->size - reading->firsts[slot]);
}

static bool take_piece(void *job, int slot, bool *ended, Error *error) {
    (void)error;
    Reading *reading = job;
    *ended = reading->taken >= reading->size;
    reading->firsts[slot] = reading->taken;
    reading->taken += PIECE;
    return true;
}

static bool read_piece(void *job, int slot, int worker, Error *error) {
    (void)worker;
    const Reading *reading = job;
    const size_t first = reading->firsts[slot];
    return read_range(reading->descriptor, reading->start + (off_t)first, reading->read.to + first,
                      piece_size(reading, slot), error);
}

static bool announce_piece(void *job, int slot, Error *error) {
    (void)error;
    const Reading *reading = job;
    if (reading->read.arrived)
        reading->read.arrived(reading->read.job, reading->read.to + reading->firsts[slot],
                              piece_size(reading, slot));
    return true;
}

/* Reads as much as the file had when it was opened, and sets `*got`. */
static bool read_in_pieces(const StoredFile *file, SharedRead read, size_t *got, Error *error) {
    Reading reading = {.read = read, .descriptor = file->descriptor, .start = htell(file->file)};
    if (file->size > reading.start && file->from_start)
        reading.size = smaller(read.size, (size_t)(file->size - reading.start));
    const size_t threads = smaller(smaller((size_t)file->threads, MOST_THREADS), reading.size / PIECE);
    *got = threads > 1 ? reading.size : 0;
    return threads <= 1 || (pipeline_run(&(Pipeline){.job = &reading,
                                                     .workers = (int)threads,
                                                     .read = take_piece,
                                                     .work = read_piece,
                                                     .write = announce_piece},
                                         error) &&
                            (hseek(file->file, reading.start + (off_t)reading.size, SEEK_SET) >= 0 ||
                             fail_with_errno(error)));
}

bool shared_read(const StoredFile *file, SharedRead read, size_t *got, Error *error) {
    size_t rest = 0;
    if (!read_in_pieces(file, read, got, error) ||
        !stored_read(file, read.to + *got, read.size - *got, &rest, error))
        return false;
    if (read.arrived) read.arrived(read.job, read.to + *got, rest);
    *got += rest;
    return true;
}
