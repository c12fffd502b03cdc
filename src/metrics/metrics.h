/* The QC of one output file, counted as its records go by, and written as samtools, Picard and mosdepth would
 * from that file. */
#ifndef METRICS_METRICS_H
#define METRICS_METRICS_H

#include <pthread.h>

#include "io/file/output.h"
#include "metrics/depth.h"
#include "metrics/duplicate_metrics.h"
#include "metrics/insert_sizes.h"

typedef enum {
    METRICS_FLAGSTAT,
    METRICS_IDXSTATS,
    METRICS_INSERT_SIZES,
    METRICS_DEPTH_SUMMARY, /* these two need sorted records */
    METRICS_DEPTH_DISTRIBUTION,
    METRICS_DUPLICATES, /* needs marking */
    METRICS_FILES
} MetricsFile;

/* What follows the prefix in a file's name. */
const char *metrics_ending(MetricsFile file);

typedef struct {
    pthread_mutex_t lock; /* guards the next two */
    FlagCounts flags;
    InsertSizes inserts;
    Depths depths;
} Metrics;

MUST_CHECK Metrics *metrics_open(size_t contigs, Error *error);
void metrics_close(Metrics *metrics);

/* Any thread may call this, with records in any order. */
MUST_CHECK bool metrics_add(Metrics *metrics, RecordFactsView records, Error *error);

/* Each is NULL unless it is asked for. The first is, if any is. */
typedef struct {
    Output *files[METRICS_FILES];
    Text sample;
} MetricsOutputs;

typedef struct {
    const MetricsOutputs *outputs;
    const sam_hdr_t *header;
    const ReadGroups *groups;
    DuplicateMetrics *duplicates;
} MetricsContext;

/* Call this once, after the last records. */
MUST_CHECK bool metrics_write(Metrics *metrics, const MetricsContext *context, Error *error);

#endif
