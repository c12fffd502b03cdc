/* Carries a BAM record's flags and tags, which FASTQ has no field for, in a FASTQ header line.
 *
 * After the name come a tab, the flags in decimal, '+' if the record has qualities or '-' if not, and the
 * tags' bytes. */
#ifndef IO_READS_BAM_FIELDS_H
#define IO_READS_BAM_FIELDS_H

#include <htslib/sam.h>

#include "base/buffer.h"

typedef struct {
    Text name;
    int flags;
    bool has_qualities;
    Text escaped_tags;
} BamFields;

bool bam_has_qualities(const bam1_t *record);

/* Writes what follows the name, and returns its end. Each byte of the tags may take two. */
char *put_bam_fields(char *to, const bam1_t *record);

/* Parses a header line that put_bam_fields() has ended. */
BamFields bam_fields_in(Text header);

/* Appends the tags as the BAM file had them. They are not checked. */
MUST_CHECK bool append_bam_tags(const BamFields *fields, Buffer *tags, Error *error);

#endif
