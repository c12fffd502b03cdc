/* Compressed files: the size of the reads changes nothing, nor does inflating gzip by the kernels. */
#include "fuzz.h"
#include "io/reads/source.h"

/* Sets `*too_long` and stops if there is more than a large batch. */
static Outcome unpack(const char *path, size_t step, GunzipDevice device, bool *too_long) {
    Outcome outcome = {0};
    Buffer bytes = {0};
    Source *source = source_open(path, DECODE_COMPRESSION, &outcome.error);
    bool good = source != NULL, ended = false;
    if (good) source_speed_up(source, device, 1);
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
    const Outcome at_once = unpack(path, LARGE_BATCH, (GunzipDevice){0}, &too_long),
                  in_steps = unpack(path, small_batch(choice), (GunzipDevice){0}, &too_long);
    if (!too_long) assert_alike(at_once, in_steps);
    if (!starts_with(input, "\x1f\x8b")) return;
    /* A library may refuse distances with unused codewords, which the kernels accept if the checksum is
     * right. */
    const Outcome by_kernels = unpack(
        path, LARGE_BATCH, (GunzipDevice){fuzz_device(), 64 + (size_t)choice % 32 * input.size}, &too_long);
    if (!too_long && at_once.error.status == STATUS_OK) assert_alike(at_once, by_kernels);
}
