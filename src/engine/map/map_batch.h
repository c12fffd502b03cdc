/* Takes one batch of reads through the mapping kernels. Results lie in the queue's borrowed
 * memory, and last until its next batch. */
#ifndef ENGINE_MAP_MAP_BATCH_H
#define ENGINE_MAP_MAP_BATCH_H

#include "device/device.h"
#include "io/reads/read_batch.h"
#include "kernels/map/batch.h"

/* One for each worker. */
typedef struct {
    Mapper mapper; /* with the reference and index of the queue's device */
    Queue *queue;

    PoolUse room; /* that earlier batches have needed; zero at first */
} MapJob;

typedef struct {
    const Mapping *mappings; /* each read's primary, then the rest of their lists */
    const uint32_t *details;
} MappedBatch;

MUST_CHECK bool map_batch(MapJob *job, const ReadBatch *reads, MappedBatch *mapped, Error *error);

/* One number for each read, as measure_inserts() in kernels/map/select/pairing.h gives them. NULL on an
 * error. */
MUST_CHECK const int32_t *measure_batch(MapJob *job, const ReadBatch *reads, Error *error);

/* It follows from the read alone, so a file may mix lengths. */
static inline bool is_long_read(const Mapper *mapper, const ParsedRead *read) {
    return read->length > (uint32_t)(read->mate ? MAX_SHORT_READ : mapper->longest_short_read);
}

#endif
