/* Takes one batch of reads through the mapping kernels. Results lie in the queue's borrowed
 * memory, and last until its next batch. */
#ifndef ALIGN_MAP_BATCH_H
#define ALIGN_MAP_BATCH_H

#include "device/device.h"
#include "io/read_batch.h"
#include "kernels/map/batch.h"

typedef struct {
    const Mapping *mappings; /* one for each read */
    const uint32_t *details;
} MappedBatch;

/* `teams` is the device's. */
MUST_CHECK bool map_batch(Queue *queue, uint32_t teams, const Mapper *mapper, const ReadBatch *reads,
                          MappedBatch *mapped, Error *error);

/* One number for each read, as measure_inserts() in kernels/map/pair.h gives them. NULL on an error. */
MUST_CHECK const int32_t *measure_batch(Queue *queue, const Mapper *mapper, const ReadBatch *reads,
                                        Error *error);

#endif
