/* The CPU back end. Every step runs at once on the calling thread; more queues use more cores. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/radix_sort.h"
#include "base/system.h"
#include "device/backend.h"
#include "device/lanes.h"

enum {
    CPU_BATCH_BASES = 200000, /* small enough for a core's own cache */
};

struct Stream {
    Buffer scratch;
};

static bool open_device(int number, DeviceTraits *traits, Error *error) {
    (void)number, (void)error;
    *traits = (DeviceTraits){.name = "CPU",
                             .is_host = true,
                             .batch_bases = CPU_BATCH_BASES,
                             .batch_bytes = CPU_BATCH_BASES,
                             .teams = 1,
                             .queues = INT_MAX};
    return true;
}

static bool open_stream(int number, bool urgent, Stream **stream, Error *error) {
    (void)number, (void)urgent;
    *stream = calloc(1, sizeof **stream);
    return *stream || fail_out_of_memory(error);
}

static void close_stream(Stream *stream) {
    buffer_free(&stream->scratch);
    free(stream);
}

/* "Device" memory is apart from the host's here too, so that a missed copy fails on any machine. */
static bool allocate(Stream *stream, bool on_host, size_t size, void **address, Error *error) {
    (void)stream, (void)on_host;
    if (posix_memalign(address, size >= LARGE_MEMORY ? HUGE_PAGE : 64, size) != 0)
        return fail_out_of_memory(error);
    prefer_huge_pages(*address, size);
    poison(*address, size);
    return true;
}

static void release(int number, bool on_host, DeviceMemory memory) {
    (void)number, (void)on_host;
    free(memory.address);
}

static bool copy(Stream *stream, void *to, const void *from, size_t size, Error *error) {
    (void)stream, (void)error;
    memcpy(to, from, size);
    return true;
}

static bool clear(Stream *stream, DeviceMemory memory, Error *error) {
    (void)stream, (void)error;
    memset(memory.address, 0, memory.size);
    return true;
}

static bool launch(Stream *stream, const Kernel *kernel, Grid grid, const void *args, Error *error) {
    if (grid.scratch_size * teams_per_block(kernel) > MOST_SCRATCH)
        return fail(error, STATUS_SYSTEM, "%zu bytes of scratch memory are more than a GPU has",
                    grid.scratch_size);
    grid.scratch_size = grid.scratch_size * sizeof(Scratch16) / sizeof(int16_t);
    if (!buffer_reserve(&stream->scratch, grid.scratch_size, error)) return false;
    return run_teams(kernel, grid.items, (ByteView){(uint8_t *)stream->scratch.data, grid.scratch_size}, args,
                     error);
}

static void exclusive_sums(uint32_t *numbers, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = numbers[i];
        numbers[i] = sum;
        sum += number;
    }
}

static bool scan(Stream *stream, U32Span numbers, DeviceMemory *workspace, Error *error) {
    (void)stream, (void)error;
    if (workspace->address) exclusive_sums(numbers.items, numbers.length);
    return true;
}

static bool sort(Stream *stream, const SortJob *job, DeviceMemory *workspace, Error *error) {
    (void)stream, (void)error;
    if (workspace->address)
        radix_sort((KeysAndValues){job->keys.items, job->values.items},
                   (KeysAndValues){job->spare_keys.items, job->spare_values.items}, job->keys.length,
                   job->key_bits);
    return true;
}

static bool wait_for(Stream *stream, Error *error) {
    (void)stream, (void)error;
    return true;
}

const Backend CPU_BACKEND = {.open_device = open_device,
                             .open_stream = open_stream,
                             .close_stream = close_stream,
                             .allocate = allocate,
                             .release = release,
                             .copy = copy,
                             .clear = clear,
                             .launch = launch,
                             .scan = scan,
                             .sort = sort,
                             .wait = wait_for};
