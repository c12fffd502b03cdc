/* Writes the junctions as STAR's SJ.out.tab. */
#ifndef RNA_JUNCTION_TABLE_H
#define RNA_JUNCTION_TABLE_H

#include "kernels/records/batch.h"
#include "rna/junction_counts.h"

/* What the table says of a junction beside its counts. */
typedef struct {
    const Annotation *annotation; /* placed, or empty */
    const Genome *genome;
    const ContigLabel *contigs;
    const char *contig_names;
    /* The motifs are fetched from the packed reference on this queue's device, as the host keeps no copy. */
    Queue *queue;
    U64Span bases;
} JunctionContext;

/* Leaves out the unannotated junctions that have too little support. */
MUST_CHECK bool append_junction_table(const JunctionCounts *counts, const JunctionContext *context,
                                      Buffer *table, Error *error);

#endif
