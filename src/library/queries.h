/* Turns a caller's reads into the mapper's queries. */
#ifndef LIBRARY_QUERIES_H
#define LIBRARY_QUERIES_H

#include "engine/map/map.h"
#include "wfagpu.h"

static inline size_t reads_in_fragment(const wfagpu_batch *batch) { return batch->mates ? 2 : 1; }

/* Checks all but the reads' letters. */
MUST_CHECK bool check_batch(const wfagpu_batch *batch, const Mapper *mapper, Error *error);

/* The fragments from `first` on that make about so many bases: at least one. */
wfagpu_batch part_of_batch(const wfagpu_batch *batch, size_t first, size_t bases);

/* Mates become neighbours. Memory is borrowed from the worker's queue. Errors count the reads from `first`.
 */
MUST_CHECK bool queries_from(const wfagpu_batch *part, size_t first, const MapWorker *worker,
                             QueryBatch *queries, Error *error);

#endif
