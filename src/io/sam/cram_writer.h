/* The part of sam_file.h that is CRAM, which htslib compresses on threads of its own and writes by itself. */
#ifndef IO_SAM_CRAM_WRITER_H
#define IO_SAM_CRAM_WRITER_H

#include "io/sam/sam_file.h"

typedef struct CramWriter CramWriter;

/* If there is a reference, each @SQ line must have its M5. If the output has an index, the records must be
 * sorted. */
MUST_CHECK CramWriter *cram_writer_open(Output *output, sam_hdr_t *header, const SamFileOptions *options,
                                        Error *error);
MUST_CHECK bool cram_writer_add(CramWriter *writer, Text bam_bytes, Error *error);
MUST_CHECK bool cram_writer_finish(CramWriter *writer, Error *error);
void cram_writer_close(CramWriter *writer);

#endif
