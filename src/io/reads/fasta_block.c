#include "io/reads/fasta_block.h"

#include <string.h>

enum {
    BLOCK_SIZE = 1 << 20, /* stays in the cache from the read to the packing */
    MAX_HEADER_SIZE = 16 << 20,
    NEAR_LINE_END = 1 << 10,
};

bool fasta_start(FastaCutter *cutter, Source *source, Error *error) {
    Text start;
    if (!source_peek(source, NEAR_LINE_END, &start, error) || !check_is_text(start, error)) return false;
    *cutter = (FastaCutter){.slicer = slicer_of(source)};
    return true;
}

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/* Where no newline is near, the block has to be looked at, to learn whether it would end in a header. */
static bool cut_long_line(FastaCutter *cutter, size_t *size, Error *error) {
    Text text;
    if (!slicer_look(&cutter->slicer, 0, *size, &text, error)) return false;
    size_t line = text.size;
    if (!memchr(text.data, '\n', text.size) && !memchr(text.data, '\r', text.size)) line = 0;
    while (line > 0 && !is_line_end(text.data[line - 1])) line--;
    if (line == 0 && cutter->slicer.offset == 0 && starts_with(text, BYTE_ORDER_MARK))
        line = strlen(BYTE_ORDER_MARK);
    const bool in_header = line < text.size && text.data[line] == '>' && (line > 0 || !cutter->inside_line);
    cutter->inside_line = line < text.size && !in_header;
    if (!in_header) return true;
    if (!slicer_look(&cutter->slicer, line, MAX_HEADER_SIZE, &text, error)) return false;
    size_t end = 0;
    while (end < text.size && !is_line_end(text.data[end])) end++;
    *size = line + end + 1;
    return end < MAX_HEADER_SIZE ||
           fail(error, STATUS_BAD_INPUT, "a header line is over %d MiB long", MAX_HEADER_SIZE >> 20);
}

bool fasta_cut(FastaCutter *cutter, FastaBlock *block, bool *ended, Error *error) {
    size_t size = BLOCK_SIZE;
    bool found = false;
    *ended = cutter->ended;
    if (*ended) return true;
    block->starts_line = !cutter->inside_line;
    if (!slicer_find_line_end(&cutter->slicer, &size, NEAR_LINE_END, &found, error)) return false;
    if (found) cutter->inside_line = false;
    if ((!found && !cut_long_line(cutter, &size, error)) ||
        !slicer_take(&cutter->slicer, size, 0, &block->slice, error))
        return false;
    cutter->ended = block->slice.last;
    return true;
}

/* Leaves the block's text in its slice's buffer, as source_read_text() would give it. */
static bool load_text(Slice *slice, Error *error) {
    Buffer *text = &slice->bytes;
    text->size = slice->in_file ? 0 : slice->size;
    if (!buffer_reserve(text, slice->size + 1 - text->size, error) ||
        !slice_bytes(slice, 0, slice->size, text->data, error))
        return false;
    text->size = slice->size;
    slice_release(slice);
    unify_newlines(text->data, text->size);
    if (slice->offset == 0 && starts_with(text_in_buffer(text), BYTE_ORDER_MARK))
        memset(text->data, '\n', strlen(BYTE_ORDER_MARK));
    if (slice->last) text->data[text->size++] = '\n';
    return true;
}

/* A '>' inside a line is left to be reported as no base. */
static char *next_header(char *from, char *end, bool starts_line) {
    char *mark = memchr(from, '>', (size_t)(end - from));
    return mark && (mark == from ? starts_line : mark[-1] == '\n') ? mark : end;
}

bool fasta_load(FastaBlock *block, Error *error) {
    if (!load_text(&block->slice, error)) return false;
    block->pieces.size = 0;
    char *at = block->slice.bytes.data, *const end = at + block->slice.bytes.size;
    for (Text header = {NULL, 0};;) {
        char *next = next_header(at, end, block->starts_line || header.size > 0);
        const FastaPiece piece = {header, {at, (size_t)(next - at)}};
        if (!buffer_append(&block->pieces, &piece, sizeof piece, error)) return false;
        if (next == end) return true;
        at = (char *)memchr(next, '\n', (size_t)(end - next)) + 1;
        header = (Text){next, (size_t)(at - 1 - next)};
    }
}

void fasta_block_free(FastaBlock *block) {
    slice_release(&block->slice);
    buffer_free(&block->slice.bytes);
    buffer_free(&block->pieces);
}
