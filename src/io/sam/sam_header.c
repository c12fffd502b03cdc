#include "io/sam/sam_header.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/buffer.h"
#include "wfagpu.h"

sam_hdr_t *sam_header_start(Error *error) {
    hts_set_log_level(HTS_LOG_OFF); /* wfagpu prints its own messages */
    sam_hdr_t *header = sam_hdr_init();
    if (header && sam_hdr_add_line(header, "HD", "VN", "1.6", "SO", "unsorted", "GO", "query", NULL) == 0)
        return header;
    sam_hdr_destroy(header);
    return fail_out_of_memory(error), NULL;
}

bool sam_header_set_sorted(sam_hdr_t *header, Error *error) {
    return (sam_hdr_update_hd(header, "SO", "coordinate") == 0 && sam_hdr_remove_tag_hd(header, "GO") >= 0) ||
           fail_out_of_memory(error);
}

bool sam_header_add_contig(sam_hdr_t *header, const char *name, int64_t length, Error *error) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, length);
    return sam_hdr_add_line(header, "SQ", "SN", name, "LN", digits, NULL) == 0 || fail_out_of_memory(error);
}

/* Anything but printable ASCII is escaped: a tab or newline would break the header, and a path
 * need not be UTF-8. */
static bool append_argument(Buffer *line, const char *argument, Error *error) {
    for (const char *c = argument; *c; c++) {
        char escaped[8];
        const int size =
            snprintf(escaped, sizeof escaped, *c >= ' ' && *c <= '~' ? "%c" : "\\x%02x", (unsigned char)*c);
        if (!buffer_append(line, escaped, (size_t)size, error)) return false;
    }
    return true;
}

/* This avoids sam_hdr_add_pg(), which crashes if the earlier lines' PP fields form a cycle. */
static bool add_program_line(sam_hdr_t *header, const char *command_line, Error *error) {
    const int earlier = sam_hdr_count_lines(header, "PG");
    const char *id = sam_hdr_pg_id(header, "wfagpu"),
               *previous = earlier > 0 ? sam_hdr_line_name(header, "PG", earlier - 1) : NULL;
    return (id && earlier >= 0 &&
            sam_hdr_add_line(header, "PG", "ID", id, "PN", "wfagpu", "VN", WFAGPU_VERSION, "CL", command_line,
                             previous ? "PP" : NULL, previous, NULL) == 0) ||
           fail_out_of_memory(error);
}

bool sam_header_add_program(sam_hdr_t *header, int argc, char *const *argv, Error *error) {
    Buffer line = {0};
    bool added = true;
    for (int i = 0; added && i < argc; i++)
        added =
            append_argument(&line, argv[i], error) && buffer_append(&line, i + 1 < argc ? " " : "", 1, error);
    added = added && add_program_line(header, line.data, error);
    buffer_free(&line);
    return added;
}
