/* The reads in a BAM or CRAM file, as FASTQ text: each primary record, on the strand that was sequenced.
 * So one reader serves every format. What FASTQ has no place for can follow the name, as a note. */
#ifndef IO_READS_BAM_READS_H
#define IO_READS_BAM_READS_H

#include <htslib/hfile.h>

#include "base/buffer.h"

typedef struct BamReads BamReads;

/* Only looks ahead. `start` is the first few bytes. */
MUST_CHECK bool detect_bam_or_cram(hFILE *file, Text start, bool *found, Error *error);

/* If this succeeds, the file goes with the reads. */
MUST_CHECK BamReads *bam_reads_open(hFILE *file, bool with_notes, Error *error);
void bam_reads_close(BamReads *reads);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool bam_reads_text(BamReads *reads, char *to, size_t size, size_t *got, Error *error);

/* The header's text, once something has been read. */
Text bam_reads_header(const BamReads *reads);

typedef struct {
    Text name;
    int flags;
    bool has_qualities;
    Text escaped_tags;
} BamNote;

/* Of a FASTQ header line that was written with a note. */
BamNote bam_note_in(Text header);

/* As they were in the file, unchecked. */
MUST_CHECK bool append_noted_tags(const BamNote *note, Buffer *tags, Error *error);

#endif
