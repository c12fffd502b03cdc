/* Unpacks BAM records for the text encoder of sam_record.h. Sorted SAM needs this, as the sort holds BAM. */
#ifndef IO_SAM_BAM_TO_SAM_H
#define IO_SAM_BAM_TO_SAM_H

#include <htslib/sam.h>

#include "base/buffer.h"

/* Appends a line of SAM for each BAM record that append_record() made. */
MUST_CHECK bool append_bam_as_sam(const sam_hdr_t *header, Text records, Buffer *out, Error *error);

#endif
