/* Puts alignment records in the order of `samtools sort`, and marks duplicates on the way. */
#ifndef SORT_RECORD_SORT_H
#define SORT_RECORD_SORT_H

#include "io/sam/sam_file.h"
#include "sort/duplicates.h"

typedef struct RecordSort RecordSort;

typedef struct {
    size_t memory; /* the limit that the sort was given */
    DuplicateCounts duplicates;
    SpillCounts spills;
    double marking, merging; /* in seconds */
} SortReport;

/* The header must outlast the sort, unchanged. */
MUST_CHECK RecordSort *record_sort_open(sam_hdr_t *header, bool marks_duplicates, SortLimits limits,
                                        Error *error);
void record_sort_close(RecordSort *sort);

/* Takes BAM records, grouped by fragment, each read's primary first. Batches may come in any order: the
 * number of their first read in the input settles ties. Threads are as for sorter_add(). */
MUST_CHECK bool record_sort_add(RecordSort *sort, int thread, uint64_t first_read, Text records,
                                Error *error);

/* Marks duplicates, merges the records and writes them. Call it once, after all are added; `reads` is how
 * many reads the input had. Progress is counted in records. */
MUST_CHECK bool record_sort_write(RecordSort *sort, uint64_t reads, SamFile *file, ShowProgress *progress,
                                  SortReport *report, Error *error);

#endif
