/* Puts the reference on each device and builds its index there. */
#ifndef ENGINE_MAP_INDEXER_H
#define ENGINE_MAP_INDEXER_H

#include "device/device_set.h"
#include "engine/map/genome.h"
#include "kernels/index/index.h"

/* Of the device, that the reference and its index will keep. */
size_t index_memory(const Genome *genome);

/* It lasts until its device is closed. */
typedef struct {
    Reference reference;
    Index index;
} IndexedGenome;

/* Gives one for each device. The genome's words are freed on the way. */
MUST_CHECK bool index_genome(const DeviceSet *devices, Genome *genome, IndexedGenome *indexed, Error *error);

#endif
