/* Lines for a SAM header that come from the user. They are checked, and gathered in a buffer, each with its
 * newline. */
#ifndef IO_SAM_HEADER_LINES_H
#define IO_SAM_HEADER_LINES_H

#include "base/buffer.h"
#include "base/text.h"

/* Adds each line of the text. Blank lines are skipped. */
MUST_CHECK bool header_lines_add_text(Buffer *lines, Text text, Error *error);

/* Adds lines from the command line, where \t, \n and \\ are escapes. */
MUST_CHECK bool header_lines_add_typed(Buffer *lines, const char *typed, Error *error);

/* Adds a single @RG line, as typed, and appends its ID to `id`. */
MUST_CHECK bool header_lines_add_read_group(Buffer *lines, const char *typed, Buffer *id, Error *error);

/* Adds the lines of one type, such as "@PG", from another file's header. */
MUST_CHECK bool header_lines_inherit(Buffer *lines, Text header, const char *type, Error *error);

/* Returns the value of a line's field, or empty text if the line has no such field. */
Text header_field(Text line, const char tag[2]);

#endif
