#include "engine/map/pack_bases.h"

#include <endian.h>

#include "kernels/core/bases.h"

enum {
    STEP = 4096, /* letters that are encoded at a time, so that their codes stay in the first-level cache */
    NO_BASE = 0,
    WHITE = 0x10,
    RESPELLED = 0x20,
};

/* clang-format off */
static const uint8_t CODES[256] = {
    ['A'] = 1, ['C'] = 2, ['M'] = 3, ['G'] = 4, ['R'] = 5, ['S'] = 6, ['V'] = 7, ['T'] = 8,
    ['a'] = 1, ['c'] = 2, ['m'] = 3, ['g'] = 4, ['r'] = 5, ['s'] = 6, ['v'] = 7, ['t'] = 8,
    ['W'] = 9, ['Y'] = 10, ['H'] = 11, ['K'] = 12, ['D'] = 13, ['B'] = 14, ['N'] = 15,
    ['w'] = 9, ['y'] = 10, ['h'] = 11, ['k'] = 12, ['d'] = 13, ['b'] = 14, ['n'] = 15,
    ['U'] = 8 | RESPELLED, ['X'] = 15 | RESPELLED,
    ['u'] = 8 | RESPELLED, ['x'] = 15 | RESPELLED,
    [' '] = WHITE, ['\t'] = WHITE, ['\n'] = WHITE, ['\r'] = WHITE,
};
/* clang-format on */

/* Packs codes, a byte each, into words. */
static void join_codes(const uint8_t *restrict codes, size_t count, uint64_t *restrict words) {
    uint8_t *bytes = (uint8_t *)words;
    for (size_t i = 0; i < count * sizeof *words; i++)
        bytes[i] = (uint8_t)(codes[2 * i] << BITS_PER_BASE | (codes[2 * i + 1] & CODE_N));
    for (size_t i = 0; i < count; i++) words[i] = be64toh(words[i]);
}

static uint8_t code_if(uint8_t c, uint8_t letter) { return (uint8_t)(-(c == letter) & CODES[letter]); }

/* The usual text has only A, C, G, T, N and newlines, and needs no table, so the compiler can vectorise its
 * loop. Returns false if there is another byte. */
static bool encode_usual(Text letters, uint8_t *restrict codes, size_t *count) {
    uint8_t unusual = 0;
    for (size_t i = 0; i < letters.size; i++) {
        const uint8_t c = (uint8_t)letters.data[i], upper = c & (uint8_t) ~('a' - 'A');
        codes[i] = code_if(upper, 'A') | code_if(upper, 'C') | code_if(upper, 'G') | code_if(upper, 'T') |
                   code_if(upper, 'N');
        unusual |= (codes[i] == NO_BASE) & (c != '\n');
    }
    *count = 0;
    for (size_t line = 0, size = 0; !unusual && line < letters.size; line += size + 1, *count += size) {
        size = strnlen((const char *)codes + line, letters.size - line);
        memmove(codes + *count, codes + line, size);
    }
    return !unusual;
}

/* Writes a code for each letter up to the first bad byte, and returns how many it wrote. */
static size_t encode(Text letters, WhiteSpace white_space, uint8_t *codes, PackedBases *packed) {
    const uint8_t bad_code = white_space == WHITE_SPACE_IS_BAD ? WHITE : NO_BASE;
    size_t count = 0, i = 0;
    uint8_t seen = 0;
    if (white_space == WHITE_SPACE_IS_SKIPPED && encode_usual(letters, codes, &count)) return count;
    for (; i < letters.size; i++) {
        const uint8_t code = CODES[(uint8_t)letters.data[i]];
        if ((code & ~bad_code) == NO_BASE) break;
        seen |= code;
        codes[count] = code;
        count += code != WHITE;
    }
    packed->respelled |= (seen & RESPELLED) != 0;
    packed->has_bad_byte = i < letters.size;
    if (packed->has_bad_byte) packed->bad_byte = letters.data[i];
    return count;
}

bool pack_bases(Text letters, WhiteSpace white_space, Buffer *words, PackedBases *packed, Error *error) {
    *packed = (PackedBases){.first_word = words->size / sizeof(uint64_t)};
    if (!buffer_reserve(words, (letters.size / BASES_PER_WORD + 1) * sizeof(uint64_t), error)) return false;
    uint64_t *to = (uint64_t *)words->data + packed->first_word;
    uint8_t codes[BASES_PER_WORD + STEP];
    size_t waiting = 0; /* codes that do not yet fill a word */
    for (size_t at = 0; at < letters.size && !packed->has_bad_byte; at += STEP) {
        const Text step = {letters.data + at, smaller(STEP, letters.size - at)};
        const size_t count = encode(step, white_space, codes + waiting, packed);
        const size_t whole_words = (waiting + count) / BASES_PER_WORD;
        join_codes(codes, whole_words, to);
        to += whole_words;
        waiting = (waiting + count) % BASES_PER_WORD;
        memmove(codes, codes + whole_words * BASES_PER_WORD, waiting);
        packed->length += count;
    }
    memset(codes + waiting, 0, BASES_PER_WORD - waiting);
    join_codes(codes, 1, to);
    words->size += (packed->length / BASES_PER_WORD + 1) * sizeof(uint64_t);
    return true;
}
