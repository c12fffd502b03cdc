/* What lies behind wfagpu.h's mappings. */
#ifndef LIBRARY_MAPPINGS_H
#define LIBRARY_MAPPINGS_H

#include "engine/map/map.h"
#include "wfagpu.h"

struct wfagpu_mappings {
    bool paired;
    Buffer primaries; /* a pointer for each read so far, with mates as neighbours */
    Buffer blocks;    /* pointers to the memory of the alignments and their CIGARs */
};

/* Copies the results of the next reads. */
MUST_CHECK bool mappings_add(wfagpu_mappings *mappings, QueryBatch queries, MappedBatch mapped, Error *error);

#endif
