#include "base/error.h"

#include <stdio.h>

#include "base/text.h"

void format_line(char *line, size_t size, const char *format, va_list values) {
    vsnprintf(line, size, format, values);
    for (char *c = line; *c; c++)
        if (is_control(*c)) *c = '?';
}

void set_error(Error *error, Status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    format_line(error->message, sizeof error->message, format, values);
    va_end(values);
    error->status = status;
    error->remedy = REMEDY_NONE;
}

void locate_error(Error *error, const char *format, ...) {
    const Error cause = *error;
    char where[sizeof error->message / 2];
    va_list values;
    va_start(values, format);
    vsnprintf(where, sizeof where, format, values);
    va_end(values);
    set_error(error, cause.status, "%s: %s", where, cause.message);
    error->remedy = cause.remedy;
}

bool fail_on_byte(Error *error, const char *what, char byte, const char *advice) {
    if (byte >= '!' && byte <= '~') return fail(error, STATUS_BAD_INPUT, "%s has '%c'%s", what, byte, advice);
    return fail(error, STATUS_BAD_INPUT, "%s has byte 0x%02x%s", what, (unsigned char)byte, advice);
}

bool advise(Error *error, const char *advice) {
    const Error cause = *error;
    return cause.status == STATUS_BAD_INPUT && fail(error, cause.status, "%s; %s", cause.message, advice);
}
