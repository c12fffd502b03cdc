/* The counts and times of `wfagpu align`. */
#ifndef COMMANDS_ALIGN_REPORT_H
#define COMMANDS_ALIGN_REPORT_H

#include "sort/record_sort.h"

typedef struct {
    uint64_t reads, long_reads, mapped, paired, properly_paired;
    uint64_t mapped_with_mate;
    uint64_t breaks, breaks_at_donors; /* as in Mapping */
    uint64_t orphans;                  /* reads that lack the mate which -p or their flags promise */
    uint64_t incomplete;               /* reads with more supplementary alignments than are reported */
    uint64_t explained;                /* reads that have the name given to --explain */
} ReadCounts;

/* In seconds. */
typedef struct {
    double reference, index, insert_size, mapping; /* one after another */
    double read, parse, device, encode, write;     /* the parts of mapping, summed over threads */
} AlignTimes;

typedef struct {
    ReadCounts counts;
    AlignTimes times;
    SortReport sort;
} AlignReport;

#endif
