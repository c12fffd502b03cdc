/* A record's fields as text on the host, for commands that print them. */
#ifndef IO_READS_TEXT_RECORD_H
#define IO_READS_TEXT_RECORD_H

#include "io/reads/range_text.h"

/* Bases and qualities may have white space inside. A BAM record is spelled as FASTQ, with qualities of 1 if
 * it has none. */
typedef struct {
    Text header; /* its line, with the '@' or '>' */
    Text name, bases, qualities, query;
    bool has_qualities;
    int32_t mate_flags; /* BAM's, else 0 */
} TextRecord;

/* The most that spelling BAM records of this size takes. */
static inline size_t room_to_spell(size_t size) { return 2 * size; }

/* `text` is that of the record's list. BAM's fields are appended to `spelled`, and last until that grows. */
MUST_CHECK bool text_record(Text text, ListedRecord listed, Buffer *spelled, TextRecord *record,
                            Error *error);

/* Adds /1 or /2 to the name of a mate from BAM, as `samtools fastq` does. */
void add_mate_ending(TextRecord *record);

#endif
