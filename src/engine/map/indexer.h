/* Puts the reference on each device and builds its index there. */
#ifndef ENGINE_MAP_INDEXER_H
#define ENGINE_MAP_INDEXER_H

#include "device/device_set.h"
#include "engine/map/genome.h"
#include "kernels/map/mapper.h"

typedef enum {
    SAMPLING_USUAL,
    SAMPLING_FOR_TINY_READS, /* has samples up to each contig's end, for reads from SHORTEST_READ on */
    SAMPLING_FOR_BISULFITE,
} Sampling;

/* The device memory that the reference and its index will keep. */
size_t index_memory(const Genome *genome, Sampling sampling);

/* Its memory lasts until it is freed, or its device is closed. */
typedef struct {
    Reference reference;
    Index index;
} IndexedGenome;

/* Fills in `indexed` for each device, even if it fails. The genome's packed bases are freed on the way; its
 * contigs stay. */
MUST_CHECK bool index_genome(const DeviceSet *devices, int threads, Genome *genome, Sampling sampling,
                             IndexedGenome *indexed, Error *error);

void indexed_genome_free(const IndexedGenome *indexed, Queue *queue);

#endif
