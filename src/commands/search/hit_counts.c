#include "commands/search/hit_counts.h"

#include <stdlib.h>

#include "commands/search/hit_text.h"

enum {
    CHEAP_COUNTS = 1 << 20,    /* extra copies take at most 8 MiB */
    COUNTS_PER_CACHE_LINE = 8, /* the padding between copies */
    WRITE_SIZE = 1 << 20,      /* bounds the text held, and keeps writes few */
};

static size_t copy_length(const HitCounts *counts) { return counts->patterns + COUNTS_PER_CACHE_LINE; }

bool hit_counts_open(HitCounts *counts, const DeviceSet *devices, size_t patterns, Error *error) {
    const int workers_each = (devices->traits.workers - 1) / devices->count + 1;
    *counts = (HitCounts){.devices = devices,
                          .patterns = patterns,
                          .copies = smaller((size_t)workers_each, CHEAP_COUNTS / patterns + 1)};
    if (!queue_set_open(&counts->queues, devices, devices->count, error)) return false;
    for (int i = 0; i < devices->count; i++) {
        Queue *queue = counts->queues.queues[i];
        counts->per_device[i] = BORROW(U64, queue, counts->copies * copy_length(counts));
        queue_clear(queue, MEMORY_OF(counts->per_device[i]));
        if (!queue_wait(queue, error)) return false;
    }
    return true;
}

void hit_counts_close(HitCounts *counts) { queue_set_close(&counts->queues); }

U64Span hit_counts_of_worker(const HitCounts *counts, int worker) {
    const size_t copy = (size_t)(worker / counts->devices->count) % counts->copies;
    return SUBSPAN(U64, counts->per_device[device_of_worker(counts->devices, worker)],
                   copy * copy_length(counts), counts->patterns);
}

static bool move_to_totals(const HitCounts *counts, int device, uint64_t *totals, Error *error) {
    Queue *queue = counts->queues.queues[device];
    const QueueMark mark = queue_mark(queue);
    const uint64_t *fetched = queue_fetch(queue, MEMORY_OF(counts->per_device[device]), error);
    if (!fetched) return false;
    for (size_t copy = 0; copy < counts->copies; copy++)
        for (size_t i = 0; i < counts->patterns; i++) totals[i] += fetched[copy * copy_length(counts) + i];
    queue_recycle_since(queue, mark);
    queue_clear(queue, MEMORY_OF(counts->per_device[device]));
    return queue_wait(queue, error);
}

static bool write_counts(const HitCounts *counts, const uint64_t *totals, const PatternSet *set,
                         const char *file, Output *output, Error *error) {
    Buffer text = {0};
    bool written = true;
    for (size_t i = 0; written && i < counts->patterns; i++) {
        written = set->patterns[i].length == 0 ||
                  append_count(&text, pattern_label(set, i), totals[i], file, error);
        if (text.size < WRITE_SIZE && i + 1 < counts->patterns) continue;
        written = written && output_write(output, text.data, text.size, error);
        text.size = 0;
    }
    buffer_free(&text);
    return written;
}

bool hit_counts_write(const HitCounts *counts, const PatternSet *set, const char *file, Output *output,
                      Error *error) {
    uint64_t *totals = calloc(counts->patterns, sizeof *totals);
    bool written = totals || fail_out_of_memory(error);
    for (int i = 0; written && i < counts->devices->count; i++)
        written = move_to_totals(counts, i, totals, error);
    written = written && write_counts(counts, totals, set, file, output, error);
    free(totals);
    return written;
}
