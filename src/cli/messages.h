/* What the user sees on standard error. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <stdint.h>

#include "base/error.h"

/* Leaves only errors. */
void be_quiet(void);

__attribute__((format(printf, 1, 2))) void notice(const char *format, ...);

/* On a terminal, one line that is rewritten; in a log, a line now and then. */
void show_progress(uint64_t done, const char *things);

void show_error(const Error *error);

#endif
