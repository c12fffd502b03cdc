/* What marking counts, and the tables of Picard's MarkDuplicates. */
#ifndef METRICS_DUPLICATE_METRICS_H
#define METRICS_DUPLICATE_METRICS_H

#include "io/sam/read_groups.h"
#include "metrics/page.h"

typedef struct {
    uint64_t pairs, duplicate_pairs, optical_pairs;    /* the last are among the duplicates */
    uint64_t unpaired_reads, duplicate_unpaired_reads; /* mapped, and with no mapped mate */
    uint64_t unmapped_reads, non_primary_records;
} DuplicateCounts;

void add_duplicate_counts(DuplicateCounts *total, const DuplicateCounts *part);

enum { ALL_SETS, OPTICAL_SETS, NON_OPTICAL_SETS, SET_KINDS };

typedef struct {
    DuplicateCounts *libraries;
    size_t library_count;
    Histogram set_sizes[SET_KINDS]; /* of the sets of two or more pairs */
} DuplicateMetrics;

/* Free the metrics even if this fails. */
MUST_CHECK bool duplicate_metrics_start(DuplicateMetrics *metrics, size_t libraries, Error *error);
void duplicate_metrics_free(DuplicateMetrics *metrics);

/* Counts a set of pairs that are duplicates of each other, of which so many are optical. */
MUST_CHECK bool count_duplicate_set(DuplicateMetrics *metrics, uint64_t pairs, uint64_t optical,
                                    Error *error);

/* Leaves the part's histograms empty. */
MUST_CHECK bool duplicate_metrics_merge(DuplicateMetrics *total, DuplicateMetrics *part, Error *error);
DuplicateCounts counts_of_all_libraries(const DuplicateMetrics *metrics);

/* Leaves the histograms empty. */
void print_duplicate_metrics(MetricsPage *page, DuplicateMetrics *metrics, const ReadGroups *groups,
                             Text sample);

#endif
