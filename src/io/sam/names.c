#include "io/sam/names.h"

#include <string.h>

static bool is_graphic(char c) { return c >= '!' && c <= '~'; }

bool check_read_name(Text name, Error *error) {
    if (name.size == 0) return fail(error, STATUS_BAD_INPUT, "the read has no name");
    if (name.size > MAX_READ_NAME)
        return fail(error, STATUS_BAD_INPUT, "the name has %zu characters; SAM allows %d", name.size,
                    MAX_READ_NAME);
    for (size_t i = 0; i < name.size; i++)
        if (is_illegal_in_read_name((uint8_t)name.data[i]))
            return fail_on_byte(error, "the name", name.data[i], ", which SAM does not allow");
    return true;
}

bool check_contig_name(Text name, Error *error) {
    if (name.size == 0) return fail(error, STATUS_BAD_INPUT, "the contig has no name");
    for (size_t i = 0; i < name.size; i++) {
        const char c = name.data[i];
        if (!is_graphic(c) || (i == 0 && (c == '*' || c == '=')))
            return fail_on_byte(error, "the name", c, ", which SAM does not allow there");
    }
    return true;
}

void warn_of_contig_name(Text name, Notify *notify, bool *warned) {
    for (size_t i = 0; i < name.size && !*warned; i++) {
        if (!strchr("\\,\"`'()[]{}<>", name.data[i])) continue;
        notify("warning: the SAM specification forbids the %c in '%.*s'; such names are kept, and samtools "
               "takes them, but other tools may not",
               name.data[i], printed_size(name), name.data);
        *warned = true;
    }
}
