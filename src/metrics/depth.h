/* Follows the depth of coverage along the genome, for mosdepth's summary and its global distribution. The
 * time goes with the number of records, and not with the genome's length. */
#ifndef METRICS_DEPTH_H
#define METRICS_DEPTH_H

#include "metrics/flag_counts.h"

/* All zero to begin with. */
typedef struct {
    uint64_t latest;       /* the last change applied, as depth_change() packs it */
    uint64_t depth;        /* from there on */
    Histogram bases;       /* the present contig's covered bases, by depth */
    Buffer waiting, spare; /* of changes that lie beyond the records so far */
    Buffer bins;           /* of Bin: the histograms of the contigs before, one after another */
    Buffer contigs;        /* of CoveredContig */
} Depths;

/* Takes the sorted changes of the next records. No later record has a change before `horizon`. */
MUST_CHECK bool depths_add(Depths *depths, U64View changes, uint64_t horizon, Error *error);

/* Call this after the last records. */
MUST_CHECK bool depths_finish(Depths *depths, Error *error);
void depths_free(Depths *depths);

/* As in mosdepth, a contig without records is left out, of the total too. */
void print_depth_summary(MetricsPage *page, const Depths *depths, const FlagCounts *counts,
                         const sam_hdr_t *header);
void print_depth_distribution(MetricsPage *page, const Depths *depths, const FlagCounts *counts,
                              const sam_hdr_t *header);

#endif
