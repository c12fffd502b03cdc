/* The reference as CRAM output needs it.
 *
 * htslib reads it from an indexed file, trusts a stale index, writes one beside the file if there is none,
 * and takes neither a pipe nor gzip. So it gets a temporary copy of the bases that the reads were mapped
 * to. */
#ifndef COMMANDS_ALIGN_CRAM_REFERENCE_H
#define COMMANDS_ALIGN_CRAM_REFERENCE_H

#include "commands/align/header.h"
#include "io/file/temporary.h"

/* All zero to begin with. */
typedef struct {
    Temporary bases, index;
} CramReference;

/* Also gives each @SQ line its M5, and the user's file as its UR. Remove the copy even if this fails. */
MUST_CHECK bool cram_reference_write(CramReference *copy, const Genome *genome, const AlignHeader *header,
                                     const AlignOptions *options, Error *error);

/* htslib may go on reading a copy that it has opened. */
void cram_reference_remove(CramReference *copy);

#endif
