/* Picks a batch's lines or records by the marks of scan_for_marks(). */
#ifndef COMMANDS_SEARCH_SELECT_H
#define COMMANDS_SEARCH_SELECT_H

#include "commands/search/batch.h"

/* Sets `batch->found`, and adds the selected lines or records to the batch's output if they are to be
 * printed. */
MUST_CHECK bool select_marked(SearchBatch *batch, const uint32_t *marks, const SearchOptions *options,
                              Error *error);

#endif
