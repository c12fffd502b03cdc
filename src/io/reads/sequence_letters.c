#include "io/reads/sequence_letters.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "kernels/reads/letters.h"

static bool is_space(char c) { return is_line_end(c) || is_blank(c); }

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
    for (; count < text.size && is_latin_letter(text.data[count]); count++) to[count] = text.data[count];
    return count;
}

/* Adds the letters of a record's sequence lines, up to any byte that belongs in no sequence. `following` more
 * bytes may be read, if the first is no letter: with them even a short record is copied by vectors alone. */
static void gather_lines(SequenceLetters *gathered, Text text, size_t following) {
    char *to = gathered->letters + gathered->length;
    for (size_t at = 0; at < text.size; at++) {
        const size_t count = copy_letters(to, (Text){text.data + at, text.size - at + following});
        to += count;
        at += count;
        if (at == text.size || is_space(text.data[at])) continue;
        if (!is_sequence_sign(text.data[at])) {
            gathered->bad_byte = (unsigned char)text.data[at];
            break;
        }
        *to++ = text.data[at];
    }
    gathered->length = (size_t)(to - gathered->letters);
}

void sequence_letters_start(SequenceLetters *gathered, char *letters, FastaState state) {
    gathered->letters = letters;
    gathered->length = gathered->parts.size = gathered->names.size = 0;
    gathered->state = state;
    gathered->bad_byte = NO_BAD_BYTE;
}

void sequence_letters_free(SequenceLetters *gathered) {
    buffer_free(&gathered->parts);
    buffer_free(&gathered->names);
}

static bool start_part(SequenceLetters *gathered, Text name, Error *error) {
    if (part_count(gathered) > 0) gathered->letters[gathered->length++] = '\n';
    const RecordPart part = {gathered->length, gathered->names.size, name.size};
    return buffer_append(&gathered->parts, &part, sizeof part, error) &&
           buffer_append(&gathered->names, name.data, name.size, error);
}

static bool lengthen_name(SequenceLetters *gathered, Text more, Error *error) {
    part_at(gathered, part_count(gathered) - 1)->name_size += more.size;
    return buffer_append(&gathered->names, more.data, more.size, error);
}

bool gather_fasta(SequenceLetters *gathered, Text part, Error *error) {
    FastaScanner scanner = {part, gathered->state, HEADERS_AFTER_BLANKS};
    if (part_count(gathered) == 0 && !start_part(gathered, text_of(""), error)) return false;
    while (scanner.rest.size > 0 && gathered->bad_byte == NO_BAD_BYTE) {
        const FastaPiece piece = fasta_next_piece(&scanner);
        if (!(piece.starts_record ? start_part : lengthen_name)(gathered, fasta_name(&piece), error))
            return false;
        gather_lines(gathered, piece.sequence, scanner.rest.size);
    }
    gathered->state = scanner.state;
    return true;
}
