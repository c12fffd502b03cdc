/* The header of a SAM, BAM or CRAM file, which htslib keeps. */
#ifndef IO_SAM_SAM_HEADER_H
#define IO_SAM_SAM_HEADER_H

#include <htslib/sam.h>

#include "base/error.h"

/* Returns a header with only its @HD line, for records grouped by read, or NULL on an error. */
MUST_CHECK sam_hdr_t *sam_header_start(Error *error);
MUST_CHECK bool sam_header_set_sorted(sam_hdr_t *header, Error *error);
MUST_CHECK bool sam_header_add_contig(sam_hdr_t *header, const char *name, int64_t length, Error *error);

/* Adds wfagpu's @PG line, whose PP names the last @PG line that the header already has. */
MUST_CHECK bool sam_header_add_program(sam_hdr_t *header, int argc, char *const *argv, Error *error);

#endif
