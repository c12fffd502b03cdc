#include "io/annotation/columns.h"

int split_columns(Text line, Text *columns, int most) {
    const char separator = memchr(line.data, '\t', line.size) ? '\t' : ' ';
    int count = 0;
    for (line = trimmed(line); line.size > 0 && count < most - 1; count++) {
        columns[count] = trimmed(take_until(&line, separator));
        if (separator == ' ') line = trimmed(line);
    }
    for (int i = count; i < most; i++) columns[i] = line;
    return count + (line.size > 0);
}

bool is_whole_number(Text text) {
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < '0' || text.data[i] > '9') return false;
    return text.size > 0;
}

bool parse_position(Text text, const char *what, int32_t *position, Error *error) {
    int64_t value = 0;
    if (!is_whole_number(text))
        return fail(error, STATUS_BAD_INPUT, "%s is '%.*s', not a whole number", what, printed_size(text),
                    text.data);
    for (size_t i = 0; i < text.size && value <= INT32_MAX; i++) value = 10 * value + (text.data[i] - '0');
    *position = (int32_t)min64(value, INT32_MAX);
    return value <= INT32_MAX || fail(error, STATUS_BAD_INPUT, "%s is over %d", what, INT32_MAX);
}

bool parse_strand(Text text, int8_t *strand, Error *error) {
    const int sign = text.size == 1 ? text.data[0] : 0;
    *strand = (int8_t)((sign == '+') - (sign == '-'));
    return *strand != 0 || sign == '.' || sign == '?' ||
           fail(error, STATUS_BAD_INPUT, "the strand is '%.*s', not +, - or .", printed_size(text),
                text.data);
}
