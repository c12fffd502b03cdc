/* Takes a batch's long reads from their windows' anchors to their places: see kernels/map/long/long_batch.h.
 */
#ifndef ENGINE_MAP_LONG_READS_H
#define ENGINE_MAP_LONG_READS_H

#include "engine/map/upload.h"

/* Also sets the batch's parts. */
MUST_CHECK bool find_long_places(const MapJob *job, LongBatch *batch, Error *error);

#endif
