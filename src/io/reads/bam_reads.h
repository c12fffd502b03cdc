/* The reads in a BAM or CRAM file, as FASTQ text: each primary record, on the strand that was sequenced.
 * So one reader serves every format. Flags and tags can follow the name, as bam_fields.h describes. */
#ifndef IO_READS_BAM_READS_H
#define IO_READS_BAM_READS_H

#include <htslib/hfile.h>

#include "base/buffer.h"
#include "io/reads/bam_fields.h"

typedef struct BamReads BamReads;

/* Consumes nothing of the file. `start` is its first few bytes. */
MUST_CHECK bool detect_bam_or_cram(hFILE *file, Text start, bool *found, Error *error);

/* If this succeeds, the reads own the file, and close it. */
MUST_CHECK BamReads *bam_reads_open(hFILE *file, bool with_fields, Error *error);
void bam_reads_close(BamReads *reads);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool bam_reads_text(BamReads *reads, char *to, size_t size, size_t *got, Error *error);

/* Returns the SAM header's text. Call this only after bam_reads_text(). */
Text bam_reads_header(const BamReads *reads);

#endif
