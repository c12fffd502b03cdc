/* Compressed files: the size of the reads changes nothing. */
#include "fuzz.h"
#include "io/source.h"

/* Sets `*too_long` and stops if there is more than a large batch. */
static Outcome unpack(const char *path, size_t step, bool *too_long) {
    Outcome outcome = {0};
    Buffer bytes = {0};
    Source *source = source_open(path, DECODE_COMPRESSION, &outcome.error);
    bool good = source != NULL, ended = false;
    while (good && !ended && bytes.size < LARGE_BATCH)
        good = source_read(source, &bytes, step, &ended, &outcome.error);
    *too_long |= good && !ended;
    add_bytes(&outcome, bytes.data, bytes.size);
    source_close(source);
    buffer_free(&bytes);
    return finished(outcome, good);
}

void fuzz(uint8_t choice, Text input) {
    const char *path = numbered_file(0, input);
    bool too_long = false;
    const Outcome at_once = unpack(path, LARGE_BATCH, &too_long),
                  in_steps = unpack(path, small_batch(choice), &too_long);
    if (!too_long) assert_alike(at_once, in_steps);
}
