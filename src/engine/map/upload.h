/* Puts a batch of reads on the device, each long one with its windows. */
#ifndef ENGINE_MAP_UPLOAD_H
#define ENGINE_MAP_UPLOAD_H

#include "engine/map/map_batch.h"
#include "kernels/map/extend/gapped.h"
#include "kernels/map/long/long_batch.h"

/* Sets the batch's spans up to its places, and the long reads. */
MUST_CHECK bool upload_batch(const MapJob *job, const ReadBatch *reads, LongBatch *uploaded, Error *error);

/* For as many teams as there is work for, with queries up to a length. */
TraceRoom borrow_trace_room(const MapJob *job, size_t pieces_of_work, const Scoring *scoring, int32_t length);

#endif
