/* Puts the reference on the device and builds its index there. */
#ifndef ALIGN_INDEXER_H
#define ALIGN_INDEXER_H

#include "align/genome.h"
#include "device/device.h"
#include "kernels/map/index.h"

/* Of the device, that the reference and its index will keep. */
size_t index_memory(const Genome *genome);

/* Both results last until the device is closed. The genome's words are freed on the way. */
MUST_CHECK bool index_genome(Device *device, int threads, Genome *genome, Reference *reference, Index *index,
                             Error *error);

#endif
