/* Counts whole numbers of any size, of which most are small. */
#ifndef BASE_HISTOGRAM_H
#define BASE_HISTOGRAM_H

#include "base/buffer.h"

typedef struct {
    uint64_t value, count;
} Bin;

/* All zero is an empty histogram. */
typedef struct {
    Buffer counts;      /* of uint64_t, for each small value up to the highest so far */
    Buffer large;       /* of Bin, in any order; a value may have several */
    size_t merged_size; /* of that, when it last had only one for each */
} Histogram;

MUST_CHECK bool histogram_add_slowly(Histogram *histogram, Bin bin, Error *error);

MUST_CHECK static inline bool histogram_add(Histogram *histogram, Bin bin, Error *error) {
    if (bin.value >= histogram->counts.size / sizeof(uint64_t))
        return histogram_add_slowly(histogram, bin, error);
    ((uint64_t *)histogram->counts.data)[bin.value] += bin.count;
    return true;
}

/* The sum of all counts. */
uint64_t histogram_total(const Histogram *histogram);

/* Empties the histogram onto the end of `bins`: one Bin for each value that it had, in rising order. */
MUST_CHECK bool histogram_drain(Histogram *histogram, Buffer *bins, Error *error);

/* Empties one histogram into another. */
MUST_CHECK bool histogram_merge(Histogram *into, Histogram *from, Error *error);
void histogram_free(Histogram *histogram);

/* What histogram_drain() gives. */
typedef struct {
    const Bin *items;
    size_t length;
} Bins;

static inline Bins bins_in(const Buffer *buffer) {
    return (Bins){(const Bin *)buffer->data, buffer->size / sizeof(Bin)};
}

/* The next two functions step through several histograms side by side. */

#define NO_VALUE UINT64_MAX

/* Returns NO_VALUE if none has any bins left. */
uint64_t lowest_value(const Bins *each, int count);

/* Takes off the first bin if it has the value, and returns its count; else returns 0. */
uint64_t take_count(Bins *bins, uint64_t value);

#endif
