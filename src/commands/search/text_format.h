/* Tells from its first bytes and the options whether a file is searched as sequence or as plain text. */
#ifndef COMMANDS_SEARCH_TEXT_FORMAT_H
#define COMMANDS_SEARCH_TEXT_FORMAT_H

#include "commands/search/batch.h"

typedef struct {
    TextKind kind;
    Cut cut;
} TextFormat;

/* Warns if the file seems not to be what the user meant, and fails if the options rule its format out. */
MUST_CHECK bool recognise_text(const char *path, Text start, const SearchOptions *options, TextFormat *format,
                               Error *error);

#endif
