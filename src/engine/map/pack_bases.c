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

/* Packs 16 codes, a byte each, into one word. */
static uint64_t join_codes(const uint8_t *codes) {
    uint64_t word = 0;
    for (size_t half = 0; half < 2; half++) {
        uint64_t x = 0;
        memcpy(&x, codes + 8 * half, sizeof x);
        x = be64toh(x) & 0x0f0f0f0f0f0f0f0fU;
        x = (x | x >> 4) & 0x00ff00ff00ff00ffU;
        x = (x | x >> 8) & 0x0000ffff0000ffffU;
        word = word << 32 | (uint32_t)(x | x >> 16);
    }
    return word;
}

/* Writes a code for each letter up to the first bad byte, and returns how many it wrote. */
static size_t encode(Text letters, WhiteSpace white_space, uint8_t *codes, PackedBases *packed) {
    const uint8_t bad_code = white_space == WHITE_SPACE_IS_BAD ? WHITE : NO_BASE;
    size_t count = 0, i = 0;
    uint8_t seen = 0;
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
        for (size_t w = 0; w < whole_words; w++) *to++ = join_codes(codes + w * BASES_PER_WORD);
        waiting = (waiting + count) % BASES_PER_WORD;
        memmove(codes, codes + whole_words * BASES_PER_WORD, waiting);
        packed->length += count;
    }
    memset(codes + waiting, 0, BASES_PER_WORD - waiting);
    *to = join_codes(codes);
    words->size += (packed->length / BASES_PER_WORD + 1) * sizeof(uint64_t);
    return true;
}
