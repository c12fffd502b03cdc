#include "io/reads/fasta.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Returns the offset of the first byte that is `a` or `b`, or the text's size if there is none. */
static inline size_t find_either(Text text, char a, char b) {
    size_t at = 0;
#ifdef __SSE2__
    for (; at + sizeof(__m128i) <= text.size; at += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(text.data + at));
        const int found = _mm_movemask_epi8(
            _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b))));
        if (found) return at + (size_t)__builtin_ctz((unsigned)found);
    }
#endif
    while (at < text.size && text.data[at] != a && text.data[at] != b) at++;
    return at;
}

Text fasta_name(const FastaPiece *piece) {
    const Text header = piece->header;
    if (piece->header_state != FASTA_BEFORE_NAME && piece->header_state != FASTA_IN_NAME)
        return (Text){header.data, 0};
    size_t start = piece->starts_record;
    if (piece->header_state == FASTA_BEFORE_NAME)
        while (start < header.size && is_blank(header.data[start])) start++;
    return (Text){header.data + start, find_either(text_after(header, start), ' ', '\t')};
}

/* The state after a piece whose header goes on in the next part. */
static FastaState state_in_cut_header(const FastaPiece *piece) {
    const Text name = fasta_name(piece);
    if (name.data + name.size < piece->header.data + piece->header.size) return FASTA_IN_COMMENT;
    return name.size > 0 ? FASTA_IN_NAME : piece->header_state;
}

/* Whether a '>' at this offset in the scanner's text would start a header. No header may lie before it. */
static inline bool header_may_start(const FastaScanner *scanner, size_t at) {
    const char *text = scanner->rest.data;
    if (scanner->rule == HEADERS_ANYWHERE) return true;
    if (scanner->rule == HEADERS_AFTER_BLANKS)
        while (at > 0 && is_blank(text[at - 1])) at--;
    return at > 0 ? is_line_end(text[at - 1]) : scanner->state == FASTA_LINE_START;
}

static void take_header(FastaScanner *scanner, FastaPiece *piece) {
    piece->header.size = find_either(scanner->rest, '\n', '\r');
    const bool line_ends = piece->header.size < scanner->rest.size;
    scanner->state = line_ends ? FASTA_LINE_START : state_in_cut_header(piece);
    scanner->rest = text_after(scanner->rest, piece->header.size + line_ends);
}

static Text take_sequence(FastaScanner *scanner) {
    const Text text = scanner->rest;
    size_t end = 0;
    for (;; end++) {
        const char *marker = memchr(text.data + end, FASTA_MARKER, text.size - end);
        end = marker ? (size_t)(marker - text.data) : text.size;
        if (!marker || header_may_start(scanner, end)) break;
    }
    scanner->state = end < text.size || header_may_start(scanner, end) ? FASTA_LINE_START : FASTA_IN_SEQUENCE;
    scanner->rest = text_after(text, end);
    return (Text){text.data, end};
}

FastaPiece fasta_next_piece(FastaScanner *scanner) {
    const bool starts_record = !fasta_in_header(scanner->state) && fasta_starts_with_header(scanner->rest) &&
                               header_may_start(scanner, 0);
    FastaPiece piece = {.starts_record = starts_record,
                        .header_state = starts_record ? FASTA_BEFORE_NAME : scanner->state,
                        .header = {scanner->rest.data, 0}};
    if (fasta_in_header(piece.header_state)) take_header(scanner, &piece);
    piece.sequence = fasta_in_header(scanner->state) ? scanner->rest : take_sequence(scanner);
    return piece;
}
