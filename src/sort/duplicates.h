/* Finds duplicates by Picard's rule.
 *
 * Fragments of one library are duplicates if their unclipped 5' ends and strands agree. The one with the
 * highest sum of qualities stays, and of equals the first in the input. A lone read, which has no mapped
 * mate, also yields to any pair with an end where its own is.
 *
 * A fragment goes by the number of its first read in the input. */
#ifndef SORT_DUPLICATES_H
#define SORT_DUPLICATES_H

#include "io/sam/bam_view.h"
#include "sort/sorter.h"

typedef struct Duplicates Duplicates;

typedef struct {
    uint64_t pairs, duplicate_pairs, unpaired_reads, duplicate_unpaired_reads; /* that are mapped */
} DuplicateCounts;

/* The header's text must outlast them. */
MUST_CHECK Duplicates *duplicates_open(Text header, SortLimits limits, Error *error);
void duplicates_close(Duplicates *duplicates);

/* Takes a fragment's mapped primary records: one or two. Threads are as for sorter_add(). */
MUST_CHECK bool duplicates_add(Duplicates *duplicates, int thread, uint64_t fragment, const BamView *ends,
                               int end_count, Error *error);

/* Once, after all fragments of so many reads are added. */
MUST_CHECK bool duplicates_find(Duplicates *duplicates, uint64_t reads, DuplicateCounts *counts,
                                SpillCounts *spills, Error *error);

bool is_duplicate(const Duplicates *duplicates, uint64_t fragment);

#endif
