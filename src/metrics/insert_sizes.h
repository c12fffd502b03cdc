/* Counts insert sizes, for the tables of Picard's CollectInsertSizeMetrics with its default options. */
#ifndef METRICS_INSERT_SIZES_H
#define METRICS_INSERT_SIZES_H

#include "base/histogram.h"
#include "kernels/core/record_facts.h"
#include "metrics/page.h"

typedef enum { FACING_INWARDS, FACING_OUTWARDS, IN_TANDEM, ORIENTATIONS } Orientation;

/* All zero to begin with. */
typedef struct {
    Histogram sizes[ORIENTATIONS];
} InsertSizes;

/* A pair counts by its second mate, if both are on one contig and it is no duplicate. */
MUST_CHECK static inline bool count_insert(InsertSizes *inserts, const RecordFacts *record, Error *error) {
    const int32_t length = record->template_length;
    if (length == 0 ||
        record->flags & (FLAG_FIRST_MATE | FLAG_SECONDARY | FLAG_SUPPLEMENTARY | FLAG_DUPLICATE))
        return true;
    const bool reverse = record->flags & FLAG_REVERSE, mate_reverse = record->flags & FLAG_MATE_REVERSE,
               inwards = reverse ? length < -1 : length > 0;
    const Orientation orientation = reverse == mate_reverse ? IN_TANDEM
                                    : inwards               ? FACING_INWARDS
                                                            : FACING_OUTWARDS;
    return histogram_add(&inserts->sizes[orientation], (Bin){(uint64_t)abs64(length), 1}, error);
}

/* Leaves the histograms empty. */
void print_insert_sizes(MetricsPage *page, InsertSizes *inserts, Text sample);
void insert_sizes_free(InsertSizes *inserts);

#endif
