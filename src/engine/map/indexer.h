/* Puts the reference on each device and builds its index there. */
#ifndef ENGINE_MAP_INDEXER_H
#define ENGINE_MAP_INDEXER_H

#include "device/device_set.h"
#include "engine/map/genome.h"
#include "kernels/index/index.h"

/* The device memory that the reference and its index will keep. */
size_t index_memory(const Genome *genome);

/* Its memory lasts until its device is closed. */
typedef struct {
    Reference reference;
    Index index;
} IndexedGenome;

/* Fills in `indexed` for each device. The genome's packed bases are freed on the way; its contigs stay. */
MUST_CHECK bool index_genome(const DeviceSet *devices, Genome *genome, IndexedGenome *indexed, Error *error);

#endif
