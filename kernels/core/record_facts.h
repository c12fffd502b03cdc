/* What the metrics take from a record. The host adds these up (src/metrics/metrics.h). */
#ifndef KERNELS_CORE_RECORD_FACTS_H
#define KERNELS_CORE_RECORD_FACTS_H

#include "kernels/core/bam_layout.h"

typedef struct {
    int32_t contig, position; /* both -1 if it has no locus */
    int32_t template_length;
    uint16_t flags;
    uint8_t mapq;
    bool mate_is_elsewhere; /* on another contig */
} RecordFacts;
DEFINE_SPAN(RecordFacts, RecordFacts);

#endif
