/* Hits, counts and file names as lines of text. Users' text is escaped, so that it stays in its column. */
#ifndef COMMANDS_SEARCH_HIT_TEXT_H
#define COMMANDS_SEARCH_HIT_TEXT_H

#include "commands/search/pattern_set.h"

/* A hit whose positions count from the start of its record, or of its file if that is plain text. */
typedef struct {
    wfagpu_hit hit;
    size_t part; /* the record's index in the batch */
} LocatedHit;

/* `file`, unless NULL, is added as a last column. */
typedef struct {
    const wfagpu_hit *hit;
    Text where, label;
    const char *letters; /* the hit's, for the columns of its alignment; or NULL */
    const char *file;
} BedLine;

MUST_CHECK bool append_bed(Buffer *out, const BedLine *line, Error *error);
MUST_CHECK bool append_count(Buffer *out, Text label, uint64_t count, const char *file, Error *error);
MUST_CHECK bool append_file_name(Buffer *out, const char *file, Error *error);

#endif
