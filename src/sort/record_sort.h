/* Puts alignment records in the order of `samtools sort`, and marks duplicates on the way. */
#ifndef SORT_RECORD_SORT_H
#define SORT_RECORD_SORT_H

#include "device/device_set.h"
#include "engine/records/encoder.h"
#include "io/sam/sam_file.h"
#include "metrics/metrics.h"
#include "sort/duplicates.h"

typedef struct RecordSort RecordSort;

typedef struct {
    size_t memory; /* the limit that the sort was given */
    DuplicateCounts duplicates;
    SpillCounts spills;
    double marking, merging; /* in seconds */
} SortReport;

typedef struct {
    size_t memory;      /* of the host */
    const char *folder; /* for what does not fit in that */
    /* These must outlast the sort. Without `duplicates`, none are marked. */
    DuplicateMetrics *duplicates;
    DuplicateRules rules;
    Metrics *metrics; /* or NULL */
} SortOptions;

MUST_CHECK RecordSort *record_sort_open(const DeviceSet *devices, const SortOptions *options, Error *error);
void record_sort_close(RecordSort *sort);

/* If the records will not be written, this frees their device memory. Call it before the workers' queues are
 * closed. */
void record_sort_abandon(RecordSort *sort, Queue *const *queues);

/* How many bytes of records to give record_sort_add() at once: what an open run holds. */
size_t record_sort_part_size(const RecordSort *sort);

/* Takes the records of some reads. Batches may come in any order: the reads' numbers in the input settle
 * ties. Workers are as for sorter_make_room(), and a call that fails for want of device memory can be made
 * again. */
MUST_CHECK bool record_sort_add(RecordSort *sort, int worker, const Encoder *encoder, ReadInterval reads,
                                Error *error);

/* Marks duplicates, merges the records and writes them. Call it once, after the workers' queues are closed;
 * `reads` is how many reads the input had. Progress is counted in records. */
MUST_CHECK bool record_sort_write(RecordSort *sort, uint64_t reads, SamFile *file, ShowProgress *progress,
                                  SortReport *report, Error *error);

#endif
