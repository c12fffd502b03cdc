/* Finds the candidates of an assembly's contigs, which may be whole chromosomes.
 *
 * One team chains a long read, which would take seconds for a chromosome. So a contig is cut into overlapping
 * windows, and those are mapped as long reads. Their alignments are joined (window_join.h), and then compete
 * as the contig's candidates. */
#ifndef ENGINE_MAP_CONTIGS_H
#define ENGINE_MAP_CONTIGS_H

#include "engine/map/map.h"

/* Leaves the batch as find_long_candidates() does. */
MUST_CHECK bool find_contig_candidates(const MapWorker *worker, QueryBatch queries, Notebook notebook,
                                       Batch *batch, Error *error);

#endif
