#include "base/histogram.h"

#include <stdlib.h>

enum { SMALL_VALUES = 1 << 16 }; /* their counts stay in a core's cache */

static int by_value(const void *first, const void *second) {
    const Bin *a = first, *b = second;
    return order_of((int64_t)a->value, (int64_t)b->value);
}

static void merge_large(Histogram *histogram) {
    Bin *bins = (Bin *)histogram->large.data;
    const size_t count = histogram->large.size / sizeof *bins;
    size_t kept = 0;
    if (count > 0) qsort(bins, count, sizeof *bins, by_value);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && bins[kept - 1].value == bins[i].value) bins[kept - 1].count += bins[i].count;
        else bins[kept++] = bins[i];
    }
    histogram->large.size = histogram->merged_size = kept * sizeof *bins;
}

bool histogram_add_slowly(Histogram *histogram, Bin bin, Error *error) {
    if (histogram->large.size > 2 * histogram->merged_size) merge_large(histogram);
    if (bin.value >= SMALL_VALUES) return buffer_append(&histogram->large, &bin, sizeof bin, error);
    Buffer *counts = &histogram->counts;
    const size_t gap = bin.value * sizeof bin.count - counts->size;
    if (!buffer_reserve(counts, gap, error)) return false;
    memset(counts->data + counts->size, 0, gap);
    counts->size += gap;
    return buffer_append(counts, &bin.count, sizeof bin.count, error);
}

uint64_t histogram_total(const Histogram *histogram) {
    const uint64_t *counts = (const uint64_t *)histogram->counts.data;
    const Bins large = bins_in(&histogram->large);
    uint64_t total = 0;
    for (size_t value = 0; value < histogram->counts.size / sizeof *counts; value++) total += counts[value];
    for (size_t i = 0; i < large.length; i++) total += large.items[i].count;
    return total;
}

bool histogram_drain(Histogram *histogram, Buffer *bins, Error *error) {
    const uint64_t *counts = (const uint64_t *)histogram->counts.data;
    for (size_t value = 0; value < histogram->counts.size / sizeof *counts; value++)
        if (counts[value] > 0 && !buffer_append(bins, &(Bin){value, counts[value]}, sizeof(Bin), error))
            return false;
    merge_large(histogram);
    if (!buffer_append(bins, histogram->large.data, histogram->large.size, error)) return false;
    histogram->counts.size = histogram->large.size = histogram->merged_size = 0;
    return true;
}

bool histogram_merge(Histogram *into, Histogram *from, Error *error) {
    Buffer drained = {0};
    bool merged = histogram_drain(from, &drained, error);
    const Bins bins = bins_in(&drained);
    for (size_t i = 0; merged && i < bins.length; i++) merged = histogram_add(into, bins.items[i], error);
    buffer_free(&drained);
    return merged;
}

void histogram_free(Histogram *histogram) {
    buffer_free(&histogram->counts);
    buffer_free(&histogram->large);
}

uint64_t lowest_value(const Bins *each, int count) {
    uint64_t lowest = NO_VALUE;
    for (int i = 0; i < count; i++)
        if (each[i].length > 0 && each[i].items[0].value < lowest) lowest = each[i].items[0].value;
    return lowest;
}

uint64_t take_count(Bins *bins, uint64_t value) {
    if (bins->length == 0 || bins->items[0].value != value) return 0;
    bins->length--;
    return bins->items++->count;
}
