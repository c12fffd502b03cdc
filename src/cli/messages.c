#include "cli/messages.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system.h"
#include "pipeline/pipeline.h"

static const double TERMINAL_INTERVAL = 0.25, LOG_INTERVAL = 30; /* in seconds */

static Verbosity verbosity = SHOW_NOTICES;
static _Atomic bool progress_on_screen;

void set_verbosity(Verbosity wanted) { verbosity = wanted; }

void end_progress(void) {
    if (progress_on_screen) fputs("\r\033[K", stderr);
    progress_on_screen = false;
}

static void show_line(const char *line, const char *ending) {
    end_progress();
    const Text sample = current_sample;
    if (sample.size == 0) fprintf(stderr, "wfagpu: %s%s\n", line, ending);
    else fprintf(stderr, "wfagpu: %.*s: %s%s\n", printed_size(sample), sample.data, line, ending);
}

void show_text(Text lines) {
    end_progress();
    fwrite(lines.data, 1, lines.size, stderr);
}

void show_error(const Error *error) {
    static const char *const REMEDIES[] = {
        [REMEDY_NONE] = "",
        [REMEDY_LIST_GPUS] = "; `wfagpu devices` lists them",
        [REMEDY_USE_CPU] = "; --device cpu needs none",
        [REMEDY_RAISE_GPU_MEMORY] = " by --gpu-memory; --device cpu needs none",
    };
    show_line(error->message, REMEDIES[error->remedy]);
}

void notice(const char *format, ...) {
    Error line;
    va_list values;
    va_start(values, format);
    format_line(line.message, sizeof line.message, format, values);
    va_end(values);
    if (verbosity >= (starts_with(text_of(format), "warning:") ? SHOW_WARNINGS : SHOW_NOTICES))
        show_line(line.message, "");
}

typedef struct {
    double time, share;
    uint64_t done;
} Moment;

static void describe_rest(char *text, size_t size, Moment first, Moment latest) {
    text[0] = '\0';
    if (latest.share <= first.share || latest.share > 1) return;
    const long left = (long)((latest.time - first.time) * (1 - latest.share) / (latest.share - first.share));
    snprintf(text, size, ", %d%% done, %ld:%02ld:%02ld left", (int)(100 * latest.share), left / 3600,
             left / 60 % 60, left % 60);
}

void show_progress(uint64_t done, const char *things, double share_of_input) {
    static Moment first, shown;
    static uint64_t latest_done; /* the count falls where the next sample starts */
    static const char *counted;
    static bool terminal;
    const Moment latest = {now(), share_of_input, done};
    char rest[96];
    if (counted != things || done < latest_done) {
        counted = things;
        first = shown = latest;
        terminal = isatty(STDERR_FILENO);
    }
    latest_done = done;
    if (verbosity < SHOW_NOTICES || latest.time - shown.time < (terminal ? TERMINAL_INTERVAL : LOG_INTERVAL))
        return;
    shown = latest;
    describe_rest(rest, sizeof rest, first, latest);
    fprintf(stderr, "%swfagpu: %" PRIu64 " %s, %.0f a second%s%s", terminal ? "\r" : "", done, things,
            (double)(done - first.done) / (latest.time - first.time), rest, terminal ? "\033[K" : "\n");
    progress_on_screen = terminal;
}
