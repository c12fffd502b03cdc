/* Adds a slice of sorted and marked records to the metrics. */
#ifndef SORT_SLICE_METRICS_H
#define SORT_SLICE_METRICS_H

#include "device/device.h"
#include "kernels/sort/records.h"
#include "metrics/metrics.h"
#include "pipeline/pipeline.h"

/* Call this once finish_records has been launched. It passes through an ordered section of the pipeline. */
MUST_CHECK bool add_slice_to_metrics(Metrics *metrics, Queue *queue, const FinishArgs *finished,
                                     PipelineState *pipeline, int slot, Error *error);

#endif
