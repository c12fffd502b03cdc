/* Writes SAM or BAM whose header is known only at the end. Records wait in a temporary file, which has no
 * name and so cannot be left behind. */
#ifndef IO_SAM_SAM_SPOOL_H
#define IO_SAM_SAM_SPOOL_H

#include "io/sam/sam_file.h"

typedef struct SamSpool SamSpool;

/* A NULL folder means TMPDIR. */
MUST_CHECK SamSpool *sam_spool_open(const char *folder, SamFileOptions options, Error *error);
void sam_spool_close(SamSpool *spool);

MUST_CHECK bool sam_spool_add(SamSpool *spool, const SamRecord *record, Error *error);

/* Writes the header, then the records. */
MUST_CHECK bool sam_spool_write(SamSpool *spool, sam_hdr_t *header, Output *output, Error *error);

#endif
