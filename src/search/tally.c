#include "search/tally.h"

#include "search/hit_text.h"

enum {
    CHEAP_COUNTS = 1 << 20,
    COUNTS_PER_CACHE_LINE = 8,
    WRITE_SIZE = 1 << 20,
};

static size_t copy_length(const Tally *tally) { return tally->patterns + COUNTS_PER_CACHE_LINE; }

bool tally_open(Tally *tally, Device *device, size_t patterns, int workers, Error *error) {
    *tally = (Tally){.queue = queue_open(device, error), .patterns = patterns};
    if (!tally->queue) return false;
    tally->copies = (size_t)min64(workers, CHEAP_COUNTS / (int64_t)patterns + 1);
    tally->counts = BORROW(U64, tally->queue, tally->copies * copy_length(tally));
    queue_clear(tally->queue, MEMORY_OF(tally->counts));
    return queue_wait(tally->queue, error);
}

void tally_close(Tally *tally) { queue_close(tally->queue); }

U64Span tally_of_worker(const Tally *tally, int worker) {
    return SUBSPAN(U64, tally->counts, (size_t)worker % tally->copies * copy_length(tally), tally->patterns);
}

static bool write_counts(const Tally *tally, const uint64_t *counts, const PatternSet *set, const char *file,
                         Output *output, Error *error) {
    Buffer text = {0};
    bool written = true;
    for (size_t i = 0; written && i < tally->patterns; i++) {
        uint64_t count = 0;
        for (size_t copy = 0; copy < tally->copies; copy++) count += counts[copy * copy_length(tally) + i];
        written =
            set->patterns[i].length == 0 || append_count(&text, pattern_label(set, i), count, file, error);
        if (text.size < WRITE_SIZE && i + 1 < tally->patterns) continue;
        written = written && output_write(output, text.data, text.size, error);
        text.size = 0;
    }
    buffer_free(&text);
    return written;
}

bool tally_write(const Tally *tally, const PatternSet *set, const char *file, Output *output, Error *error) {
    const QueueMark mark = queue_mark(tally->queue);
    const uint64_t *counts = queue_fetch(tally->queue, MEMORY_OF(tally->counts), error);
    queue_clear(tally->queue, MEMORY_OF(tally->counts));
    const bool written =
        counts && write_counts(tally, counts, set, file, output, error) && queue_wait(tally->queue, error);
    queue_recycle_since(tally->queue, mark);
    return written;
}
