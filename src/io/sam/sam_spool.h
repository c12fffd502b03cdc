/* Writes SAM or BAM whose header is known only at the end. Records wait in a temporary file, which has no
 * name and so cannot be left behind. */
#ifndef IO_SAM_SAM_SPOOL_H
#define IO_SAM_SAM_SPOOL_H

#include "io/sam/sam_file.h"

/* An unpaired record without a mapping quality. */
typedef struct {
    Text name;
    uint16_t flags;
    int32_t contig, position; /* count from 0, and only if the record is mapped */
    const uint32_t *cigar;
    size_t cigar_ops;
    Text letters;          /* IUPAC codes */
    const char *qualities; /* Phred scores, or NULL */
    Text tags;             /* as in sam_tags.h */
} SamRecord;

typedef struct SamSpool SamSpool;

/* A NULL folder means TMPDIR. */
MUST_CHECK SamSpool *sam_spool_open(const char *folder, SamFileOptions options, Error *error);
void sam_spool_close(SamSpool *spool);

MUST_CHECK bool sam_spool_add(SamSpool *spool, const SamRecord *record, Error *error);

/* Writes the header, then the records. */
MUST_CHECK bool sam_spool_write(SamSpool *spool, sam_hdr_t *header, Output *output, Error *error);

#endif
