#include "cli/messages.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system.h"

static const double TERMINAL_INTERVAL = 0.25, LOG_INTERVAL = 30; /* in seconds */

static bool quiet, progress_on_screen;

void be_quiet(void) { quiet = true; }

static void show_line(const char *line) {
    fprintf(stderr, "%swfagpu: %s\n", progress_on_screen ? "\r\033[K" : "", line);
    progress_on_screen = false;
}

void show_error(const Error *error) { show_line(error->message); }

void notice(const char *format, ...) {
    Error line;
    va_list values;
    va_start(values, format);
    format_line(line.message, sizeof line.message, format, values);
    va_end(values);
    if (!quiet) show_line(line.message);
}

void show_progress(uint64_t done, const char *things) {
    static double start, last_shown;
    static uint64_t done_at_start;
    static bool terminal;
    const double time = now();
    if (start == 0) {
        start = last_shown = time;
        done_at_start = done;
        terminal = isatty(STDERR_FILENO);
    }
    if (quiet || time - last_shown < (terminal ? TERMINAL_INTERVAL : LOG_INTERVAL)) return;
    last_shown = time;
    fprintf(stderr, "%swfagpu: %" PRIu64 " %s, %.0f a second%s", terminal ? "\r" : "", done, things,
            (double)(done - done_at_start) / (time - start), terminal ? "\033[K" : "\n");
    progress_on_screen = terminal;
}
