/* SAM, through htslib. Records are formatted by the workers, each into its batch's buffer. */
#ifndef IO_SAM_WRITER_H
#define IO_SAM_WRITER_H

#include <htslib/sam.h>

#include "base/buffer.h"
#include "io/output.h"

/* A header with only its @HD line, for records grouped by read. NULL on an error. */
MUST_CHECK sam_hdr_t *sam_header_start(Error *error);
MUST_CHECK bool sam_header_add_contig(sam_hdr_t *header, const char *name, int64_t length, Error *error);
MUST_CHECK bool sam_header_add_program(sam_hdr_t *header, int argc, char *const *argv, Error *error);

/* After this, threads may share the header. */
MUST_CHECK bool sam_header_write(sam_hdr_t *header, Output *output, Error *error);

/* One for each thread; all zero to begin with. */
typedef struct {
    bam1_t *record;
    kstring_t line;
} SamEncoder;

/* The record to fill in; NULL on an error. */
MUST_CHECK bam1_t *sam_encoder_record(SamEncoder *encoder, Error *error);
MUST_CHECK bool sam_encoder_append(SamEncoder *encoder, const sam_hdr_t *header, Buffer *out, Error *error);
void sam_encoder_free(SamEncoder *encoder);

#endif
