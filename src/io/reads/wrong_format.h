/* Errors that tell the user what a file is, when it is not in the expected format. */
#ifndef IO_READS_WRONG_FORMAT_H
#define IO_READS_WRONG_FORMAT_H

#include "base/error.h"
#include "base/text.h"

/* Fails if a file's first bytes are those of a known format that is not text, and names that format. */
MUST_CHECK bool check_is_text(Text start, Error *error);

/* Fails with "not EXPECTED", and shows the file's first byte. Returns false. */
bool fail_on_format(Error *error, const char *expected, char first);

#endif
