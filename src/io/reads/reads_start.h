/* Tells the format of a file of reads, and takes off what comes before its first record. */
#ifndef IO_READS_READS_START_H
#define IO_READS_READS_START_H

#include "io/reads/source.h"
#include "kernels/reads/fields.h"

/* A .seq file cannot be told from FASTA, so `syntax` must say so already. For BAM, appends the header's text
 * to `bam_header`. */
MUST_CHECK bool take_reads_start(Source *source, ReadsSyntax *syntax, Buffer *bam_header, Error *error);

#endif
