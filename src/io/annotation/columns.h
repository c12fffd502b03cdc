/* The columns of a line of GTF, GFF3 or BED, and the values that those formats share. */
#ifndef IO_ANNOTATION_COLUMNS_H
#define IO_ANNOTATION_COLUMNS_H

#include "base/error.h"
#include "base/text.h"

/* Splits a line at its tabs, or at its spaces if it has no tab. The last of `most` columns takes the rest
 * of the line, and any that the line lacks are left empty. Returns how many it has. */
int split_columns(Text line, Text *columns, int most);

bool is_whole_number(Text text);

/* `what` names the value in an error. */
MUST_CHECK bool parse_position(Text text, const char *what, int32_t *position, Error *error);

/* Gives 1, -1, or 0 for a strand that is not known. */
MUST_CHECK bool parse_strand(Text text, int8_t *strand, Error *error);

#endif
