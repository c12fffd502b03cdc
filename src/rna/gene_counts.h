/* Counts the fragments of each gene, as htseq-count's union mode does, and writes them as STAR's
 * ReadsPerGene.out.tab. */
#ifndef RNA_GENE_COUNTS_H
#define RNA_GENE_COUNTS_H

#include "rna/exon_index.h"
#include "rna/fragment.h"

/* What a library's protocol says of the first read's strand. Each has a column. */
typedef enum { UNSTRANDED, FIRST_READ_IS_SENSE, FIRST_READ_IS_ANTISENSE, STRANDEDNESSES } Strandedness;

/* One for each thread. */
typedef struct {
    const ExonIndex *index;
    uint64_t (*rows)[STRANDEDNESSES];
} GeneCounts;

MUST_CHECK bool gene_counts_start(GeneCounts *counts, const ExonIndex *index, Error *error);
void gene_counts_free(GeneCounts *counts);

void gene_counts_add(GeneCounts *counts, const Fragment *fragment);
void gene_counts_merge(GeneCounts *total, const GeneCounts *part);
MUST_CHECK bool append_gene_counts(const GeneCounts *counts, Buffer *table, Error *error);

#endif
