#include "io/annotation/lines.h"

#include <inttypes.h>

enum {
    BLOCK_SIZE = 256 << 10,  /* stays in the cache between being read and being parsed */
    LONGEST_LINE = 16 << 20, /* a thousand times that of a transcript with very many exons */
};

static Text untaken(const Lines *lines) {
    return lines->started ? text_after(text_in_buffer(&lines->text), lines->taken) : text_of("");
}

/* A CR at the very end is left until the next block shows what follows it. */
static void replace_lone_returns(Buffer *text) {
    const char *end = text->data + text->size;
    for (char *at = text->data; (at = memchr(at, '\r', (size_t)(end - at))) && ++at < end;)
        if (*at != '\n') at[-1] = '\n';
}

static bool read_block(Lines *lines, Error *error) {
    Buffer *text = &lines->text;
    const Text rest = untaken(lines);
    if (rest.size > LONGEST_LINE)
        return fail(error, STATUS_BAD_INPUT, "line %" PRIu64 ": it has over %d bytes", lines->number + 1,
                    LONGEST_LINE);
    if (rest.size > 0) memmove(text->data, rest.data, rest.size);
    text->size = rest.size;
    if (!source_read(lines->source, text, BLOCK_SIZE, &lines->ended, error) ||
        (!lines->started && !check_is_text(text_in_buffer(text), error)))
        return false;
    lines->taken = 0;
    lines->started = true;
    replace_lone_returns(text);
    return true;
}

/* Files that were joined with `cat` may have a byte-order mark on any line. */
static Text without_marks(Text line) {
    if (line.size > 0 && line.data[line.size - 1] == '\r') line.size--;
    return starts_with(line, BYTE_ORDER_MARK) ? text_after(line, strlen(BYTE_ORDER_MARK)) : line;
}

bool lines_take(Lines *lines, Text *line, Error *error) {
    for (;;) {
        const Text all = untaken(lines);
        Text rest = all;
        const Text first = take_until(&rest, '\n');
        if (first.size < all.size || lines->ended) {
            *line = all.size > 0 ? without_marks(first) : (Text){0};
            lines->taken += all.size - rest.size;
            lines->number++;
            return true;
        }
        if (!read_block(lines, error)) return false;
    }
}

void lines_free(Lines *lines) { buffer_free(&lines->text); }
