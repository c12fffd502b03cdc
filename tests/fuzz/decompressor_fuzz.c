/* Compressed files: the size of the reads changes nothing, nor does sharing a gzip file among threads. */
#include <fcntl.h>
#include <unistd.h>

#include "fuzz.h"
#include "io/compress/parallel_gunzip.h"
#include "io/reads/source.h"

/* Sets `*too_long` and stops if there is more than a large batch. */
static Outcome unpack(const char *path, size_t step, bool *too_long) {
    Outcome outcome = {0};
    Buffer bytes = {0};
    Source *source = source_open(path, DECODE_COMPRESSION, 1, &outcome.error);
    bool good = source != NULL, ended = false;
    while (good && !ended && bytes.size < LARGE_BATCH)
        good = source_read(source, &bytes, step, &ended, &outcome.error);
    *too_long |= good && !ended;
    add_bytes(&outcome, bytes.data, bytes.size);
    source_close(source);
    buffer_free(&bytes);
    return finished(outcome, good);
}

static Outcome unpack_in_pieces(const char *path, size_t size, size_t piece_size) {
    static char bytes[LARGE_BATCH];
    Outcome outcome = {0};
    const SeekableFile file = {open(path, O_RDONLY), size, 2};
    ParallelGunzip *gunzip =
        parallel_gunzip_open(file, (PieceSize){piece_size, 10 * piece_size}, &outcome.error);
    size_t got = 0;
    const bool good = gunzip && parallel_gunzip_read(gunzip, bytes, sizeof bytes, &got, &outcome.error);
    add_bytes(&outcome, bytes, got);
    parallel_gunzip_close(gunzip);
    close(file.descriptor);
    return finished(outcome, good);
}

void fuzz(uint8_t choice, Text input) {
    const char *path = numbered_file(0, input);
    bool too_long = false;
    const Outcome at_once = unpack(path, LARGE_BATCH, &too_long),
                  in_steps = unpack(path, small_batch(choice), &too_long);
    if (!too_long) assert_alike(at_once, in_steps);
    if (!starts_with(input, "\x1f\x8b")) return;
    /* A library may refuse a code with unused codewords, which the threads accept if the checksum is
     * right. */
    const Outcome in_pieces = unpack_in_pieces(path, input.size, 4 * small_batch(choice));
    if (!too_long && at_once.error.status == STATUS_OK) assert_alike(at_once, in_pieces);
}
