/* Takes a batch's long reads from their windows' anchors to their places: see kernels/long/long_batch.h. */
#ifndef ALIGN_LONG_READS_H
#define ALIGN_LONG_READS_H

#include "align/upload.h"

/* Also sets the batch's parts. */
MUST_CHECK bool find_long_places(const MapJob *job, LongBatch *batch, Error *error);

#endif
