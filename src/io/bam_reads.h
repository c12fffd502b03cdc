/* The reads in a BAM or CRAM file, as FASTQ text: each primary record, on the strand that was sequenced. */
#ifndef IO_BAM_READS_H
#define IO_BAM_READS_H

#include <htslib/hfile.h>

#include "base/error.h"

typedef struct BamReads BamReads;

/* Only looks ahead. */
bool is_bam_or_cram(hFILE *file);

/* If this succeeds, the file goes with the reads. */
MUST_CHECK BamReads *bam_reads_open(hFILE *file, Error *error);
void bam_reads_close(BamReads *reads);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool bam_reads_text(BamReads *reads, char *to, size_t size, size_t *got, Error *error);

#endif
