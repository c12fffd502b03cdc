/* Moves records between the bytes of a BAM file and htslib, which by itself does that only through a stream.
 * The bytes are trusted, and need not be aligned. */
#ifndef IO_SAM_BAM_RECORDS_H
#define IO_SAM_BAM_RECORDS_H

#include <htslib/sam.h>

#include "base/buffer.h"
#include "base/text.h"

/* Takes the first record off the bytes, and copies it. */
MUST_CHECK bool take_bam_record(Text *bytes, bam1_t *record, Error *error);

/* The record's reference span must be at most LONGEST_OP. */
MUST_CHECK bool append_bam_record(const bam1_t *record, Buffer *out, Error *error);

/* Appends a line of SAM for each record. */
MUST_CHECK bool append_bam_as_sam(const sam_hdr_t *header, Text records, Buffer *out, Error *error);

#endif
