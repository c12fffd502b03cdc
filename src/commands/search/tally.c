#include "commands/search/tally.h"

#include <stdlib.h>

#include "commands/search/hit_text.h"

enum {
    CHEAP_COUNTS = 1 << 20,
    COUNTS_PER_CACHE_LINE = 8,
    WRITE_SIZE = 1 << 20,
};

static size_t copy_length(const Tally *tally) { return tally->patterns + COUNTS_PER_CACHE_LINE; }

bool tally_open(Tally *tally, const DeviceSet *devices, size_t patterns, Error *error) {
    const int workers_each = (devices->traits.workers - 1) / devices->count + 1;
    *tally = (Tally){.devices = devices,
                     .patterns = patterns,
                     .copies = smaller((size_t)workers_each, CHEAP_COUNTS / patterns + 1)};
    if (!queue_set_open(&tally->queues, devices, devices->count, error)) return false;
    for (int i = 0; i < devices->count; i++) {
        Queue *queue = tally->queues.queues[i];
        tally->counts[i] = BORROW(U64, queue, tally->copies * copy_length(tally));
        queue_clear(queue, MEMORY_OF(tally->counts[i]));
        if (!queue_wait(queue, error)) return false;
    }
    return true;
}

void tally_close(Tally *tally) { queue_set_close(&tally->queues); }

U64Span tally_of_worker(const Tally *tally, int worker) {
    const size_t copy = (size_t)(worker / tally->devices->count) % tally->copies;
    return SUBSPAN(U64, tally->counts[device_of_worker(tally->devices, worker)], copy * copy_length(tally),
                   tally->patterns);
}

static bool move_to_totals(const Tally *tally, int device, uint64_t *totals, Error *error) {
    Queue *queue = tally->queues.queues[device];
    const QueueMark mark = queue_mark(queue);
    const uint64_t *counts = queue_fetch(queue, MEMORY_OF(tally->counts[device]), error);
    if (!counts) return false;
    for (size_t copy = 0; copy < tally->copies; copy++)
        for (size_t i = 0; i < tally->patterns; i++) totals[i] += counts[copy * copy_length(tally) + i];
    queue_recycle_since(queue, mark);
    queue_clear(queue, MEMORY_OF(tally->counts[device]));
    return queue_wait(queue, error);
}

static bool write_counts(const Tally *tally, const uint64_t *totals, const PatternSet *set, const char *file,
                         Output *output, Error *error) {
    Buffer text = {0};
    bool written = true;
    for (size_t i = 0; written && i < tally->patterns; i++) {
        written = set->patterns[i].length == 0 ||
                  append_count(&text, pattern_label(set, i), totals[i], file, error);
        if (text.size < WRITE_SIZE && i + 1 < tally->patterns) continue;
        written = written && output_write(output, text.data, text.size, error);
        text.size = 0;
    }
    buffer_free(&text);
    return written;
}

bool tally_write(const Tally *tally, const PatternSet *set, const char *file, Output *output, Error *error) {
    uint64_t *totals = calloc(tally->patterns, sizeof *totals);
    bool written = totals || fail_out_of_memory(error);
    for (int i = 0; written && i < tally->devices->count; i++)
        written = move_to_totals(tally, i, totals, error);
    written = written && write_counts(tally, totals, set, file, output, error);
    free(totals);
    return written;
}
