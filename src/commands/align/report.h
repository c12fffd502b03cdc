/* The counts and times of `wfagpu align`. */
#ifndef COMMANDS_ALIGN_REPORT_H
#define COMMANDS_ALIGN_REPORT_H

#include "sort/record_sort.h"

/* Only uint64_t fields, so that add_report() can take them in turn. */
typedef struct {
    uint64_t reads, long_reads, mapped, paired, properly_paired;
    uint64_t mapped_with_mate;
    uint64_t breaks, breaks_at_donors; /* as in Mapping */
    /* Reads that fit poorly and look converted: as in a directional bisulfite library, and as in a PBAT one.
     */
    uint64_t directional, pbat;
    uint64_t tiny, tiny_unmapped; /* reads too short for the usual presets to map them all */
    uint64_t like_mirna;          /* of those, too short even for -x ancient */
    uint64_t orphans;             /* reads that lack the mate which -p or their flags promise */
    uint64_t incomplete;          /* reads with more supplementary alignments than are reported */
    uint64_t explained;           /* reads that have the name given to --explain */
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

/* Of a batch or a sample. The times to load and index the reference are not added. */
void add_report(AlignReport *total, const AlignReport *part);

#endif
