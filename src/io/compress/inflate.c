#include "io/compress/inflate.h"

#include <string.h>

#include "kernels/core/portable.h"

/* A token's value is a literal, or END_OF_BLOCK plus the length of a match. So a missing word is met where
 * the block's end is. */
static const CodeEntry NO_ENTRY = {0, 0, END_OF_BLOCK};

enum { SHORTEST_MATCH = 3, LONGEST_MATCH = 258, COPIED_AT_ONCE = 16 };

#define RARELY(condition) __builtin_expect(condition, 0)

/* Lengths and distances are coded like floating-point numbers: the word has the exponent and `kept` leading
 * bits, and the extra bits are the rest. */
static CodeEntry entry_for_number(Word word, unsigned kept, unsigned least) {
    const unsigned exponent = word.meaning >> kept, extra = exponent > 0 ? exponent - 1 : 0;
    return (CodeEntry){(uint8_t)(word.length + extra), (uint8_t)word.length,
                       (uint16_t)(least + ((word.meaning - (extra << kept)) << extra))};
}

static CodeEntry token_entry(Word word) {
    const uint8_t bits = (uint8_t)word.length;
    if (word.length == 0 || word.meaning >= TOKENS) return NO_ENTRY;
    if (word.meaning <= END_OF_BLOCK) return (CodeEntry){bits, bits, (uint16_t)word.meaning};
    if (word.meaning == TOKENS - 1) return (CodeEntry){bits, bits, END_OF_BLOCK + LONGEST_MATCH};
    word.meaning -= END_OF_BLOCK + 1;
    return entry_for_number(word, 2, END_OF_BLOCK + SHORTEST_MATCH);
}

static CodeEntry distance_entry(Word word) {
    return word.length > 0 ? entry_for_number(word, 1, 1) : NO_ENTRY;
}

/* Words are stored with their first bit lowest, so they count up from the high end. */
static unsigned next_word(unsigned word, unsigned length) {
    unsigned bit = 1U << (length - 1);
    for (; word & bit; bit >>= 1) word ^= bit;
    return word | bit;
}

/* The table for one more bit is two copies of the table so far, and the words of that length. */
static void fill_table(CodeEntry *table, unsigned table_bits, const Code *code, CodeEntry entry_for(Word)) {
    const uint16_t *meaning = code->meanings;
    table[0] = NO_ENTRY;
    for (unsigned length = 1, word = 0; length <= table_bits; length++) {
        memcpy(table + (1U << (length - 1)), table, sizeof *table << (length - 1));
        for (unsigned i = 0; i < code->words_of_length[length]; i++, word = next_word(word, length))
            table[word] = entry_for((Word){*meaning++, length});
    }
}

bool inflate_start(Inflater *inflater, Bits *bits) {
    if (!read_block_header(bits, &inflater->block)) return false;
    if (inflater->block.kind == BLOCK_STORED) return true;
    fill_table(inflater->tokens, TOKEN_TABLE_BITS, &inflater->block.tokens, token_entry);
    fill_table(inflater->distances, DISTANCE_TABLE_BITS, &inflater->block.distances, distance_entry);
    return true;
}

/* Bits that wait in a register, which takes a load out of the way from one word to the next. */
typedef struct {
    const uint8_t *next;
    uint64_t bits;
    unsigned count;
} BitQueue;

/* To 56 bits or more. A match has at most 48, and those past `count` are right too, so the next word can be
 * looked up before this is done. */
static inline void top_up(BitQueue *queue) {
    queue->bits |= le_to_u64(queue->next) << queue->count;
    queue->next += (63 - queue->count) / 8;
    queue->count |= 56;
}

static inline void drop_bits(BitQueue *queue, unsigned count) {
    queue->bits >>= count;
    queue->count -= count;
}

static inline size_t take_value(BitQueue *queue, CodeEntry entry) {
    const size_t extra = low_bits(queue->bits, entry.bits) >> entry.word_bits;
    drop_bits(queue, entry.bits);
    return entry.value + extra;
}

static inline void copy_some(Symbol *to, const Symbol *from) {
    Symbol some[COPIED_AT_ONCE];
    memcpy(some, from, sizeof some);
    memcpy(to, some, sizeof some);
}

/* Writes beyond the match. One that overlaps itself is most often a run of one quality. */
static inline void copy_match(Symbol *to, size_t length, size_t distance) {
    const Symbol *from = to - distance;
    if (distance >= length || distance >= COPIED_AT_ONCE) {
        copy_some(to, from);
        for (size_t i = COPIED_AT_ONCE; i < length; i += COPIED_AT_ONCE) copy_some(to + i, from + i);
    } else if (distance == 1) {
        const Symbol repeated = *from;
        for (size_t i = 0; i < length; i += COPIED_AT_ONCE)
            for (size_t k = 0; k < COPIED_AT_ONCE; k++) to[i + k] = repeated;
    } else {
        for (size_t i = 0; i < length; i++) to[i] = from[i];
    }
}

/* Takes a literal, a match or the block's end. */
static inline InflateResult inflate_token(const Inflater *inflater, BitQueue *queue, Symbol **out) {
    CodeEntry token = inflater->tokens[low_bits(queue->bits, TOKEN_TABLE_BITS)];
    top_up(queue);
    if (RARELY(token.bits == 0)) token = token_entry(read_word(&inflater->block.tokens, queue->bits));
    if (token.value < END_OF_BLOCK) {
        *(*out)++ = token.value;
        drop_bits(queue, token.bits);
        return INFLATE_PAUSED;
    }
    const size_t length = take_value(queue, token) - END_OF_BLOCK;
    if (RARELY(length == 0)) return token.bits > 0 ? INFLATE_BLOCK_ENDED : INFLATE_CORRUPT;

    CodeEntry distance = inflater->distances[low_bits(queue->bits, DISTANCE_TABLE_BITS)];
    if (RARELY(distance.bits == 0)) {
        distance = distance_entry(read_word(&inflater->block.distances, queue->bits));
        if (distance.bits == 0) return INFLATE_CORRUPT;
    }
    copy_match(*out, length, take_value(queue, distance));
    *out += length;
    return INFLATE_PAUSED;
}

static InflateResult copy_stored(DeflateBlock *block, Bits *bits, size_t end, Symbol **out,
                                 const Symbol *limit) {
    const uint8_t *from = bits->bytes + bits->at / 8;
    const int64_t count = min64(block->stored_size, min64(bits->bytes + end + 1 - from, limit - *out));
    for (int64_t i = 0; i < count; i++) (*out)[i] = from[i];
    *out += count;
    bits->at += 8 * (size_t)count;
    block->stored_size -= (uint32_t)count;
    return block->stored_size > 0 ? INFLATE_PAUSED : INFLATE_BLOCK_ENDED;
}

InflateResult inflate_more(Inflater *inflater, Bits *bits, size_t end, Symbol **out, const Symbol *limit) {
    if (inflater->block.kind == BLOCK_STORED) return copy_stored(&inflater->block, bits, end, out, limit);
    BitQueue queue = {bits->bytes + bits->at / 8, 0, 0};
    const uint8_t *const last = bits->bytes + end + sizeof queue.bits;
    Symbol *to = *out;
    InflateResult result = INFLATE_PAUSED;
    top_up(&queue);
    drop_bits(&queue, bits->at % 8);
    while (result == INFLATE_PAUSED && to < limit && queue.next <= last)
        result = inflate_token(inflater, &queue, &to);
    bits->at = 8 * (size_t)(queue.next - bits->bytes) - queue.count;
    *out = to;
    return result;
}
