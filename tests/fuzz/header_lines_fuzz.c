/* Header lines from -R, -H or another file. htslib must take whatever is accepted, and lines from the user
 * must read back unchanged. */
#include <htslib/sam.h>
#include <stdlib.h>

#include "commands/align/header_file.h"
#include "fuzz.h"
#include "io/sam/header_lines.h"

static bool add(Buffer *lines, uint8_t choice, Text input, Error *error) {
    Buffer id = {0};
    char *typed = strndup(input.data, input.size);
    const bool added = choice % 4 == 0   ? header_lines_add_typed(lines, typed, error)
                       : choice % 4 == 1 ? header_lines_add_read_group(lines, typed, &id, error)
                       : choice % 4 == 2
                           ? header_lines_add_file(lines, numbered_file(0, input), error)
                           : header_lines_inherit(lines, text_of(typed), choice & 4 ? "@RG" : "@PG", error);
    buffer_free(&id);
    free(typed);
    return added;
}

static void assert_reads_back(Text lines) {
    Error error;
    Buffer again = {0};
    const bool read = header_lines_add_file(&again, numbered_file(1, lines), &error);
    assert(read && same_text(lines, text_in_buffer(&again)));
    buffer_free(&again);
}

/* Input with @SQ lines is skipped: htslib gets those only after they are checked against the reference. */
static void assert_htslib_takes(Text lines) {
    if (memmem(lines.data, lines.size, "@SQ", 3)) return;
    hts_set_log_level(HTS_LOG_OFF);
    sam_hdr_t *header = sam_hdr_init();
    const int result = sam_hdr_add_lines(header, lines.data, lines.size);
    assert(result == 0);
    sam_hdr_destroy(header);
}

void fuzz(uint8_t choice, Text input) {
    Outcome outcome = {0};
    Buffer lines = {0};
    const bool added = add(&lines, choice, input, &outcome.error);
    if (added && lines.size > 0) {
        if (choice % 4 != 3) assert_reads_back(text_in_buffer(&lines));
        assert_htslib_takes(text_in_buffer(&lines));
    }
    finished(outcome, added);
    buffer_free(&lines);
}
