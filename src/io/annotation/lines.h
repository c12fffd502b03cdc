/* The lines of a text file, numbered as an editor numbers them. They may end in LF, CRLF or CR. */
#ifndef IO_ANNOTATION_LINES_H
#define IO_ANNOTATION_LINES_H

#include "io/reads/source.h"

/* Set `source`, and zero the rest. */
typedef struct {
    Source *source;
    uint64_t number; /* of the line that was last taken, from 1 */
    Buffer text;
    size_t taken;
    bool started, ended;
} Lines;

/* The line comes without its end, and lasts until the next call. After the last line, its `data` is NULL. */
MUST_CHECK bool lines_take(Lines *lines, Text *line, Error *error);

/* Leaves the source open. */
void lines_free(Lines *lines);

#endif
