#include "io/reads/sequence_letters.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static bool ends_line(char c) { return c == '\n' || c == '\r'; }
static bool is_space(char c) { return ends_line(c) || is_blank(c); }
static bool is_letter(char c) { return (unsigned char)((c | 0x20) - 'a') < 26; }

/* A gap in an alignment, an uncalled base, or a protein's stop. */
static bool is_sign(char c) { return c == '-' || c == '.' || c == '*'; }

/* Copies the letters that the text starts with, and returns how many they are. */
static inline size_t copy_letters(char *to, Text text) {
    size_t count = 0;
#ifdef __SSE2__
    for (; count + LETTERS_SLACK <= text.size; count += LETTERS_SLACK) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(text.data + count));
        const __m128i from_least =
            _mm_add_epi8(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), _mm_set1_epi8(128 - 'a'));
        const int others = _mm_movemask_epi8(_mm_cmpgt_epi8(from_least, _mm_set1_epi8(-128 + 25)));
        _mm_storeu_si128((__m128i *)(to + count), bytes);
        if (others) return count + (size_t)__builtin_ctz((unsigned)others);
    }
#endif
    for (; count < text.size && is_letter(text.data[count]); count++) to[count] = text.data[count];
    return count;
}

/* Returns where it stopped: at the end, or at a byte that belongs in no sequence. */
static size_t gather_lines(SequenceLetters *run, Text text, size_t at) {
    char *to = run->letters + run->length;
    bool line_start = run->state == FASTA_LINE_START;
    for (; at < text.size; at++) {
        const size_t count = copy_letters(to, (Text){text.data + at, text.size - at});
        to += count;
        at += count;
        line_start &= count == 0;
        if (at == text.size) break;
        const char c = text.data[at];
        if (ends_line(c)) line_start = true;
        else if (is_sign(c)) *to++ = c, line_start = false;
        else if (!is_space(c)) break;
    }
    run->length = (size_t)(to - run->letters);
    run->state = line_start ? FASTA_LINE_START : FASTA_LETTERS;
    return at;
}

void sequence_letters_start(SequenceLetters *run, char *letters, FastaState state) {
    run->letters = letters;
    run->length = run->passages.size = run->names.size = 0;
    run->state = state;
    run->bad_byte = NO_BAD_BYTE;
}

void sequence_letters_free(SequenceLetters *run) {
    buffer_free(&run->passages);
    buffer_free(&run->names);
}

static bool start_passage(SequenceLetters *run, Text name, Error *error) {
    if (passage_count(run) > 0) run->letters[run->length++] = '\n';
    const Passage passage = {run->length, run->names.size, name.size};
    return buffer_append(&run->passages, &passage, sizeof passage, error) &&
           buffer_append(&run->names, name.data, name.size, error);
}

bool gather_record(SequenceLetters *run, Text name, Text lines, Error *error) {
    if (!start_passage(run, name, error)) return false;
    const size_t end = gather_lines(run, lines, 0);
    if (end < lines.size) run->bad_byte = (unsigned char)lines.data[end];
    return true;
}

/* Steps over what the text has of a header line, and keeps its first word. */
static bool gather_header(SequenceLetters *run, Text text, size_t *at, Error *error) {
    size_t i = *at;
    if (run->state == FASTA_BEFORE_NAME) {
        while (i < text.size && is_blank(text.data[i])) i++;
        if (i < text.size) run->state = FASTA_NAME;
    }
    if (run->state == FASTA_NAME) {
        const size_t first = i;
        while (i < text.size && !is_space(text.data[i])) i++;
        if (!buffer_append(&run->names, text.data + first, i - first, error)) return false;
        passage_at(run, passage_count(run) - 1)->name_size += i - first;
        if (i < text.size) run->state = FASTA_COMMENT;
    }
    while (i < text.size && !ends_line(text.data[i])) i++;
    if (i < text.size) run->state = FASTA_LINE_START;
    *at = i;
    return true;
}

bool gather_fasta(SequenceLetters *run, Text part, Error *error) {
    const Text nothing = {"", 0};
    if (passage_count(run) == 0 && !start_passage(run, nothing, error)) return false;
    for (size_t at = 0; at < part.size && run->bad_byte == NO_BAD_BYTE;) {
        if (run->state >= FASTA_BEFORE_NAME && !gather_header(run, part, &at, error)) return false;
        if (at < part.size) at = gather_lines(run, part, at);
        if (at == part.size) break;
        if (part.data[at] != '>' || run->state != FASTA_LINE_START)
            run->bad_byte = (unsigned char)part.data[at];
        else if (!start_passage(run, nothing, error)) return false;
        run->state = FASTA_BEFORE_NAME;
        at++;
    }
    return true;
}
