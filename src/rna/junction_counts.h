/* Counts the fragments that cross each splice junction. */
#ifndef RNA_JUNCTION_COUNTS_H
#define RNA_JUNCTION_COUNTS_H

#include "rna/fragment.h"

typedef struct {
    int32_t contig;
    BaseRange intron;
    int32_t overhang; /* the most that any alignment has in the shorter of the two blocks beside it */
    uint64_t unique, multimapping;
    uint64_t last_fragment; /* to cross it, which counts once however many of its alignments do */
} SpliceJunction;

/* One for each thread. All zero is an empty one. */
typedef struct {
    struct kh_junctions_s *table;
    uint64_t fragments;
} JunctionCounts;

MUST_CHECK bool junction_counts_add(JunctionCounts *counts, const Fragment *fragment, Error *error);
MUST_CHECK bool junction_counts_merge(JunctionCounts *total, const JunctionCounts *part, Error *error);

/* Fills an empty buffer with every SpliceJunction, in the order of compare_junctions(). */
MUST_CHECK bool list_junctions(const JunctionCounts *counts, Buffer *junctions, Error *error);

/* For qsort() and bsearch(): by contig, start and end. */
int compare_junctions(const void *first, const void *second);

void junction_counts_free(JunctionCounts *counts);

#endif
