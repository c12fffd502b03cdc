/* Puts a batch of reads on the device, each long one with its windows. */
#ifndef ALIGN_UPLOAD_H
#define ALIGN_UPLOAD_H

#include "align/map_batch.h"
#include "kernels/long/long_batch.h"
#include "kernels/map/align.h"

/* Sets the batch's spans up to its places, and the long reads. */
MUST_CHECK bool upload_batch(const MapJob *job, const ReadBatch *reads, LongBatch *uploaded, Error *error);

/* For as many teams as there is work for, with queries up to a length. */
TraceRoom borrow_trace_room(const MapJob *job, size_t pieces_of_work, const Scoring *scoring, int32_t length);

#endif
