/* What the user sees on standard error. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "base/error.h"
#include "base/text.h"

/* Numbered as bwa's -v. Each includes those before. */
typedef enum { SHOW_ERRORS = 1, SHOW_WARNINGS, SHOW_NOTICES } Verbosity;

void set_verbosity(Verbosity wanted);

/* Shows a line. A line that starts with "warning:" counts as a warning. */
__attribute__((format(printf, 1, 2))) void notice(const char *format, ...);

/* On a terminal, one line that is rewritten; in a log, a line now and then. */
void show_progress(uint64_t done, const char *things, double share_of_input);
void end_progress(void);

/* Shows whole lines as they are, whatever the verbosity. */
void show_text(Text lines);

void show_error(const Error *error);

#endif
