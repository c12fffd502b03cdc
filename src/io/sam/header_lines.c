#include "io/sam/header_lines.h"

#include <ctype.h>

#include "io/sam/names.h"

enum {
    TYPE_SIZE = 3,             /* as in "@RG" */
    TAG_SIZE = 3,              /* with its colon */
    MOST_LINES_SIZE = 1 << 30, /* leaves room for the @SQ lines within BAM's limit of 2 GiB */
};

Text header_field(Text line, const char tag[2]) {
    for (take_until(&line, '\t'); line.size > 0;) {
        const Text field = take_until(&line, '\t');
        if (field.size >= TAG_SIZE && memcmp(field.data, tag, 2) == 0) return text_after(field, TAG_SIZE);
    }
    return line;
}

static bool check_fields(Text line, bool may_be_empty, Error *error) {
    for (Text rest = text_after(line, TYPE_SIZE + 1); rest.size > 0;) {
        const Text field = take_until(&rest, '\t');
        if (field.size < TAG_SIZE + (size_t)!may_be_empty || !isalpha((unsigned char)field.data[0]) ||
            !isalnum((unsigned char)field.data[1]) || field.data[2] != ':')
            return fail(error, STATUS_BAD_INPUT, "'%.*s' is not a tag with a value, such as SM:sample",
                        printed_size(field), field.data);
        if (header_field(line, field.data).data != field.data + TAG_SIZE)
            return fail(error, STATUS_BAD_INPUT, "the line has %.2s twice", field.data);
    }
    return true;
}

static bool has_field(Text line, const char *tag, Error *error) {
    return header_field(line, tag).size > 0 ||
           fail(error, STATUS_BAD_INPUT, "the %.3s line has no %s", line.data, tag);
}

static bool has_id(Text line) { return starts_with(line, "@RG") || starts_with(line, "@PG"); }

static bool check_line(Text line, bool inherited, Error *error) {
    if (!has_id(line) && !starts_with(line, "@HD") && !starts_with(line, "@SQ") && !starts_with(line, "@CO"))
        return fail(error, STATUS_BAD_INPUT, "'%.*s' starts with none of @HD, @SQ, @RG, @PG and @CO",
                    printed_size(line), line.data);
    if (line.size == TYPE_SIZE || line.data[TYPE_SIZE] != '\t')
        return fail(error, STATUS_BAD_INPUT,
                    "no tab follows %.3s; on the command line, write \\t and quote the whole line",
                    line.data);
    for (size_t i = 0; i < line.size; i++)
        if (is_control(line.data[i]) && line.data[i] != '\t')
            return fail_on_byte(error, "the line", line.data[i], "");
    if (starts_with(line, "@CO")) return true;
    if (!check_fields(line, inherited, error)) return false;
    if (starts_with(line, "@SQ"))
        return has_field(line, "SN", error) && has_field(line, "LN", error) &&
               check_contig_name(header_field(line, "SN"), error);
    return !has_id(line) || has_field(line, "ID", error);
}

static bool append_line(Buffer *lines, Text line, Error *error) {
    if (lines->size > MOST_LINES_SIZE)
        return fail(error, STATUS_BAD_INPUT, "the header lines are over 1 GiB in all");
    return buffer_append(lines, line.data, line.size, error) && buffer_append(lines, "\n", 1, error);
}

static bool add_line(Buffer *lines, Text line, Error *error) {
    line = trimmed(line);
    if (line.size == 0 || same_text(line, text_of("@CO"))) return true;
    return check_line(line, false, error) && append_line(lines, line, error);
}

bool header_lines_add_text(Buffer *lines, Text text, Error *error) {
    while (text.size > 0)
        if (!add_line(lines, take_until(&text, '\n'), error)) return false;
    return true;
}

/* Replaces \t, \n and \\ by their characters. Any other backslash stays as it is. */
static bool unescape(const char *typed, Buffer *text, Error *error) {
    if (!buffer_reserve(text, strlen(typed), error)) return false;
    for (const char *c = typed; *c; c++) {
        const bool escape = c[0] == '\\' && c[1] && strchr("tn\\", c[1]);
        c += escape;
        text->data[text->size++] = (char)(*c == '\r' || (escape && *c == 'n') ? '\n'
                                          : escape && *c == 't'               ? '\t'
                                                                              : *c);
    }
    while (text->size > 0 && text->data[text->size - 1] == '\n') text->size--;
    return true;
}

bool header_lines_add_typed(Buffer *lines, const char *typed, Error *error) {
    Buffer text = {0};
    const bool added =
        unescape(typed, &text, error) && header_lines_add_text(lines, text_in_buffer(&text), error);
    buffer_free(&text);
    return added;
}

static bool add_read_group(Buffer *lines, Text line, Buffer *id, Error *error) {
    if (!starts_with(line, "@RG") || count_newlines(line) > 0)
        return fail(error, STATUS_BAD_INPUT, "it must be one line, such as '@RG\\tID:lane1\\tSM:sample'");
    const Text own_id = header_field(line, "ID");
    return add_line(lines, line, error) && buffer_append(id, own_id.data, own_id.size, error);
}

bool header_lines_add_read_group(Buffer *lines, const char *typed, Buffer *id, Error *error) {
    Buffer text = {0};
    const bool added =
        unescape(typed, &text, error) && add_read_group(lines, trimmed(text_in_buffer(&text)), id, error);
    buffer_free(&text);
    return added;
}

/* Some programs leave tabs in their @PG line's CL. Such a line is no reason to refuse the reads. */
bool header_lines_inherit(Buffer *lines, Text header, const char *type, Error *error) {
    while (header.size > 0) {
        const Text line = trimmed(take_until(&header, '\n'));
        if (!starts_with(line, type)) continue;
        if (!check_line(line, true, error)) {
            if (starts_with(line, "@RG"))
                return advise(error, "-R replaces it"), fail_in(error, "a read group in its header");
            error->status = STATUS_OK;
        } else if (!append_line(lines, line, error)) {
            return false;
        }
    }
    return true;
}
