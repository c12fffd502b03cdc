/* Finds duplicates by Picard's rule.
 *
 * Fragments of one library are duplicates if their unclipped 5' ends and strands agree. The one with the
 * highest sum of qualities stays unmarked; in a tie, the first in the input. An unpaired read, which here
 * includes one with an unmapped mate, is also a duplicate of any pair that has the same 5' end.
 *
 * A fragment is identified by the number of its first read in the input. */
#ifndef SORT_DUPLICATES_H
#define SORT_DUPLICATES_H

#include "io/sam/bam_view.h"
#include "sort/sorter.h"

typedef struct Duplicates Duplicates;

typedef struct {
    uint64_t pairs, duplicate_pairs, unpaired_reads, duplicate_unpaired_reads; /* of mapped reads only */
} DuplicateCounts;

/* The header's text must outlast the result. */
MUST_CHECK Duplicates *duplicates_open(Text header, SortLimits limits, Error *error);
void duplicates_close(Duplicates *duplicates);

/* Takes a fragment's mapped primary records: one or two. Threads are as for sorter_add(). */
MUST_CHECK bool duplicates_add(Duplicates *duplicates, int thread, uint64_t fragment, const BamView *ends,
                               int end_count, Error *error);

/* Decides which fragments are duplicates. Call it once, after all are added; `reads` is how many reads the
 * input had. */
MUST_CHECK bool duplicates_find(Duplicates *duplicates, uint64_t reads, DuplicateCounts *counts,
                                SpillCounts *spills, Error *error);

bool is_duplicate(const Duplicates *duplicates, uint64_t fragment);

#endif
