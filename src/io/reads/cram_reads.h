/* A CRAM file, decoded by htslib into an uncompressed BAM file of unaligned records. */
#ifndef IO_READS_CRAM_READS_H
#define IO_READS_CRAM_READS_H

#include <htslib/hfile.h>

#include "base/buffer.h"

typedef struct CramReads CramReads;

/* `start` is a file's first few bytes. */
bool starts_as_cram(Text start);

/* If this succeeds, the reads own the file, and close it. */
MUST_CHECK CramReads *cram_reads_open(hFILE *file, Error *error);
void cram_reads_close(CramReads *reads);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool cram_reads_as_bam(CramReads *reads, char *to, size_t size, size_t *got, Error *error);

#endif
