/* Runs the kernels that kernels/map/long/long_batch.h describes. */
#ifndef ENGINE_MAP_LONG_READS_H
#define ENGINE_MAP_LONG_READS_H

#include "engine/map/upload.h"

/* Gives the long reads of an uploaded and packed batch their candidates, and sets its long alignments. */
MUST_CHECK bool find_long_candidates(const MapWorker *worker, QueryBatch queries, Batch *batch, Error *error);

#endif
