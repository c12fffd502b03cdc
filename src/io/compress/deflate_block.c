#include "io/compress/deflate_block.h"

#include <string.h>

/* A header gives the words' lengths in a code of its own, the length code. Meanings above LONGEST_WORD there
 * stand for runs. */
enum { REPEAT_LAST = 16, FEW_ZEROS, MANY_ZEROS, LENGTH_MEANINGS };
enum { LENGTH_BITS = 3 };
enum { CODES_AT = 3, COUNT_AT = 13, LENGTH_CODE_AT = 17 }; /* in bits, from the header's start */

/* A word of n bits takes up one part in 2^n of a code. */
enum { WHOLE_CODE = 1 << LONGEST_WORD };

static uint32_t share_of_code(unsigned length) { return length > 0 ? WHOLE_CODE >> length : 0; }

static uint32_t share_used(const Code *code) {
    uint32_t used = 0;
    for (unsigned length = 1; length <= LONGEST_WORD; length++)
        used += code->words_of_length[length] * share_of_code(length);
    return used;
}

static bool make_code(Code *code, const uint8_t *lengths, unsigned meanings) {
    unsigned next[LONGEST_WORD + 1] = {0};
    memset(code->words_of_length, 0, sizeof code->words_of_length);
    for (unsigned i = 0; i < meanings; i++) code->words_of_length[lengths[i]]++;
    for (unsigned length = 2; length <= LONGEST_WORD; length++)
        next[length] = next[length - 1] + code->words_of_length[length - 1];
    for (unsigned i = 0; i < meanings; i++)
        if (lengths[i] > 0) code->meanings[next[lengths[i]]++] = (uint16_t)i;
    return share_used(code) <= WHOLE_CODE;
}

/* `rank` counts the words, or beginnings of longer words, that are as long as the bits so far and come before
 * them. */
Word read_word(const Code *code, uint64_t bits) {
    for (unsigned length = 1, rank = 0, shorter = 0; length <= LONGEST_WORD; length++, bits >>= 1) {
        const unsigned words = code->words_of_length[length];
        rank = 2 * rank + (bits & 1);
        if (rank < words) return (Word){code->meanings[shorter + rank], length};
        rank -= words;
        shorter += words;
    }
    return (Word){0, 0};
}

static bool make_fixed_codes(DeflateBlock *block) {
    uint8_t tokens[TOKENS + 2], distances[DISTANCES];
    for (size_t i = 0; i < sizeof tokens; i++) tokens[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : 8;
    memset(distances, 5, sizeof distances);
    return make_code(&block->tokens, tokens, sizeof tokens) &&
           make_code(&block->distances, distances, sizeof distances);
}

static bool read_length_code(Bits *bits, Code *code) {
    static const uint8_t ORDER[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[LENGTH_MEANINGS] = {0};
    const unsigned count = 4 + take_bits(bits, 4);
    for (unsigned i = 0; i < count; i++) lengths[ORDER[i]] = (uint8_t)take_bits(bits, LENGTH_BITS);
    return make_code(code, lengths, LENGTH_MEANINGS);
}

static unsigned take_run(Bits *bits, unsigned meaning) {
    if (meaning == REPEAT_LAST) return 3 + take_bits(bits, 2);
    if (meaning == FEW_ZEROS) return 3 + take_bits(bits, 3);
    return meaning == MANY_ZEROS ? 11 + take_bits(bits, 7) : 1;
}

/* Bits that are no header soon overfill the two codes, so that is looked for all along. */
static bool read_lengths(Bits *bits, uint8_t *lengths, unsigned count) {
    Code code;
    if (!read_length_code(bits, &code)) return false;
    for (unsigned i = 0, length = 0, used = 0; i < count;) {
        const Word word = read_word(&code, peek_bits(*bits));
        bits->at += word.length;
        if (word.length == 0 || (word.meaning == REPEAT_LAST && i == 0)) return false;
        if (word.meaning != REPEAT_LAST) length = word.meaning < REPEAT_LAST ? word.meaning : 0;
        const unsigned run = take_run(bits, word.meaning);
        used += run * share_of_code(length);
        if (run > count - i || used > 2 * WHOLE_CODE) return false;
        memset(lengths + i, (int)length, run);
        i += run;
    }
    return true;
}

static bool read_dynamic_codes(Bits *bits, DeflateBlock *block) {
    uint8_t lengths[TOKENS + DISTANCES] = {0};
    const unsigned tokens = END_OF_BLOCK + 1 + take_bits(bits, 5), distances = 1 + take_bits(bits, 5);
    return tokens <= TOKENS && distances <= DISTANCES && read_lengths(bits, lengths, tokens + distances) &&
           lengths[END_OF_BLOCK] > 0 && make_code(&block->tokens, lengths, tokens) &&
           make_code(&block->distances, lengths + tokens, distances);
}

static bool read_stored_size(Bits *bits, DeflateBlock *block) {
    skip_to_byte(bits);
    block->stored_size = take_bits(bits, 16);
    return take_bits(bits, 16) == (block->stored_size ^ UINT16_MAX);
}

bool read_block_header(Bits *bits, DeflateBlock *block) {
    block->last = take_bits(bits, 1);
    block->kind = (BlockKind)take_bits(bits, 2);
    if (block->kind == BLOCK_STORED) return read_stored_size(bits, block);
    if (block->kind == BLOCK_FIXED) return make_fixed_codes(block);
    return block->kind == BLOCK_DYNAMIC && read_dynamic_codes(bits, block);
}

/* The shares of a code that each four lengths of the length code take. */
enum { FOUR_LENGTHS = 4 * LENGTH_BITS, WHOLE_LENGTH_CODE = 1 << 7 };
static uint16_t shares_of_four[1 << FOUR_LENGTHS];

__attribute__((constructor)) static void add_up_shares(void) {
    for (unsigned lengths = 1; lengths < 1 << FOUR_LENGTHS; lengths++)
        shares_of_four[lengths] = (uint16_t)(shares_of_four[lengths >> LENGTH_BITS] +
                                             share_of_code((unsigned)low_bits(lengths, LENGTH_BITS)) /
                                                 (WHOLE_CODE / WHOLE_LENGTH_CODE));
}

/* Compressors leave no part of a code unused. Chance nearly always does, or overfills it. */
static bool length_code_is_whole(Bits bits) {
    const unsigned count = 4 + (unsigned)low_bits(peek_bits(bits) >> COUNT_AT, 4);
    const uint64_t lengths =
        low_bits(peek_bits((Bits){bits.bytes, bits.at + LENGTH_CODE_AT}), LENGTH_BITS * count);
    unsigned used = 0;
    for (unsigned first = 0; first < LENGTH_BITS * LENGTH_MEANINGS; first += FOUR_LENGTHS)
        used += shares_of_four[low_bits(lengths >> first, FOUR_LENGTHS)];
    return used == WHOLE_LENGTH_CODE;
}

static bool is_likely_header(Bits bits) {
    DeflateBlock block;
    return length_code_is_whole(bits) &&
           read_dynamic_codes(&(Bits){bits.bytes, bits.at + CODES_AT}, &block) &&
           share_used(&block.tokens) == WHOLE_CODE;
}

/* A bit for each of the next places whose three bits are right: not last or at a whole byte, then
 * BLOCK_DYNAMIC. */
static uint64_t possible_starts(Bits bits, unsigned count) {
    const uint64_t next = peek_bits(bits), whole_bytes = UINT64_C(0x0101010101010101) << -bits.at % 8;
    return low_bits((~next | whole_bytes) & ~next >> 1 & next >> 2, count);
}

bool is_landmark(Bits bits) { return possible_starts(bits, 1); }

bool find_landmark(Bits *bits, size_t end) {
    enum { AT_ONCE = 54 };
    for (Bits from = *bits; from.at < end; from.at += AT_ONCE) {
        const unsigned count = end - from.at < AT_ONCE ? (unsigned)(end - from.at) : AT_ONCE;
        for (uint64_t starts = possible_starts(from, count); starts; starts &= starts - 1) {
            bits->at = from.at + (size_t)__builtin_ctzll(starts);
            if (is_likely_header(*bits)) return true;
        }
    }
    return false;
}
