#include "io/reads/fasta_block.h"

#include "io/reads/wrong_format.h"

enum {
    BLOCK_SIZE = 1 << 20,       /* small enough to stay in the cache from being read to being packed */
    MAX_HEADER_SIZE = 16 << 20, /* bounds a block's memory, since a header is never cut */
    NEAR_LINE_END = 1 << 10,    /* wrapped lines are much shorter */
    FIRST_BYTES = 1 << 10,      /* more than any format's magic number */
};

bool fasta_cutter_start(FastaCutter *cutter, Source *source, Error *error) {
    Text start;
    if (!source_peek(source, FIRST_BYTES, &start, error) || !check_is_text(start, error)) return false;
    *cutter = (FastaCutter){.slicer = slicer_of(source), .state = FASTA_LINE_START};
    return true;
}

/* `offset` is the text's in the file. */
static FastaScanner scanner_of(Text text, uint64_t offset, FastaState state) {
    if (offset == 0 && starts_with(text, BYTE_ORDER_MARK)) text = text_after(text, strlen(BYTE_ORDER_MARK));
    return (FastaScanner){text, state, HEADERS_AT_LINE_START};
}

/* Where no LF is near a block's end, the block is scanned here. If it would end in a header, it is
 * lengthened to the header's end. */
static bool cut_long_line(FastaCutter *cutter, size_t *size, Error *error) {
    Text text;
    if (!slicer_look(&cutter->slicer, 0, *size, &text, error)) return false;
    FastaScanner scanner = scanner_of(text, cutter->slicer.offset, cutter->state);
    FastaPiece last = {0};
    while (scanner.rest.size > 0) last = fasta_next_piece(&scanner);
    cutter->state = fasta_in_header(scanner.state) ? FASTA_LINE_START : scanner.state;
    if (!fasta_in_header(scanner.state)) return true;

    const size_t header_start = (size_t)(last.header.data - text.data);
    if (!slicer_look(&cutter->slicer, header_start, MAX_HEADER_SIZE, &text, error)) return false;
    const Text header = fasta_next_piece(&(FastaScanner){.rest = text}).header;
    *size = header_start + header.size + 1;
    return header.size < MAX_HEADER_SIZE ||
           fail(error, STATUS_BAD_INPUT, "a header line is over %d MiB long", MAX_HEADER_SIZE >> 20);
}

bool fasta_cut(FastaCutter *cutter, FastaBlock *block, bool *ended, Error *error) {
    size_t size = BLOCK_SIZE;
    bool found = false;
    *ended = cutter->ended;
    if (*ended) return true;
    block->state = cutter->state;
    if (!slicer_find_line_end(&cutter->slicer, &size, NEAR_LINE_END, &found, error)) return false;
    if (found) cutter->state = FASTA_LINE_START;
    if ((!found && !cut_long_line(cutter, &size, error)) ||
        !slicer_take(&cutter->slicer, size, 0, &block->slice, error))
        return false;
    cutter->ended = block->slice.last;
    return true;
}

bool fasta_block_load(FastaBlock *block, FastaScanner *scanner, Error *error) {
    Slice *slice = &block->slice;
    if (slice->in_file && !buffer_reserve(&slice->bytes, slice->size, error)) return false;
    const char *text = slice_bytes(slice, 0, slice->size, slice->bytes.data, error);
    slice_release(slice);
    if (!text) return false;
    *scanner = scanner_of((Text){text, slice->size}, slice->offset, block->state);
    return true;
}

void fasta_block_free(FastaBlock *block) {
    slice_release(&block->slice);
    buffer_free(&block->slice.bytes);
}
