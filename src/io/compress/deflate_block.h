/* The header of a deflate block (RFC 1951), and how to find one without reading all that comes before. */
#ifndef IO_COMPRESS_DEFLATE_BLOCK_H
#define IO_COMPRESS_DEFLATE_BLOCK_H

#include <htslib/hts_endian.h>
#include <stdbool.h>
#include <stddef.h>

/* Nothing that reads bits looks for their end, but nothing goes further past it than this. A header has at
 * most 563 bytes. */
enum { BITS_OVERRUN = 1024 };

typedef struct {
    const uint8_t *bytes;
    size_t at; /* in bits */
} Bits;

/* The next 57 or more. */
static inline uint64_t peek_bits(Bits bits) { return le_to_u64(bits.bytes + bits.at / 8) >> bits.at % 8; }

static inline uint64_t low_bits(uint64_t bits, unsigned count) { return bits & ((UINT64_C(1) << count) - 1); }

static inline uint32_t take_bits(Bits *bits, unsigned count) {
    const uint64_t taken = low_bits(peek_bits(*bits), count);
    bits->at += count;
    return (uint32_t)taken;
}

static inline void skip_to_byte(Bits *bits) { bits->at = (bits->at + 7) / 8 * 8; }

/* Tokens are the 256 literals, the end of the block, and the lengths of matches. */
enum { END_OF_BLOCK = 256, TOKENS = 286, DISTANCES = 30, LONGEST_WORD = 15 };

/* A canonical Huffman code. */
typedef struct {
    uint16_t words_of_length[LONGEST_WORD + 1];
    uint16_t meanings[TOKENS + 2]; /* in the order of their words */
} Code;

typedef struct {
    unsigned meaning, length; /* the length is 0 if the code has no such word */
} Word;

/* The word that the bits start with. Slow, but it needs no table. */
Word read_word(const Code *code, uint64_t bits);

typedef enum { BLOCK_STORED, BLOCK_FIXED, BLOCK_DYNAMIC } BlockKind;

typedef struct {
    bool last;
    BlockKind kind;
    uint32_t stored_size;
    Code tokens, distances;
} DeflateBlock;

/* Returns whether it is valid. */
bool read_block_header(Bits *bits, DeflateBlock *block);

/* A landmark is a block that can be told by its header: a dynamic one, unless it is a member's last and
 * starts inside a byte. BGZF's never do, and looking for them would double the search. */

/* Of a true block's start. */
bool is_landmark(Bits bits);

/* Moves to the first place before bit `end` that reads as one, if there is any. Only rarely is that chance.
 */
bool find_landmark(Bits *bits, size_t end);

#endif
