/* Inflates deflate blocks without knowing the text before them, which their matches may copy from.
 *
 * That lets threads share one gzip file, and neither zlib nor ISA-L can do it. The output is 16-bit symbols.
 * Each is a byte, or an unresolved back-reference to a byte of the history, which is the 32 KiB of text
 * before the start. Matches copy both kinds alike. */
#ifndef IO_COMPRESS_INFLATE_H
#define IO_COMPRESS_INFLATE_H

#include "io/compress/deflate_block.h"

typedef uint16_t Symbol;

enum {
    HISTORY_SIZE = 32 << 10,
    FIRST_UNRESOLVED = 256, /* this plus i stands for byte i of the history */
    SYMBOLS_OVERRUN = 512,  /* at most this many symbols are written past a limit */
};

/* A decoding table's entry for a codeword. The extra bits that follow the codeword are added to `value`. */
typedef struct {
    uint8_t bits, codeword_bits; /* with and without the extra bits; 0 if there is no such codeword */
    uint16_t value;
} CodeEntry;

/* Longer codewords are rare, and larger tables take longer to fill. */
enum { LITLEN_TABLE_BITS = 11, DISTANCE_TABLE_BITS = 9 };

typedef struct {
    DeflateBlock block;
    CodeEntry litlens[1 << LITLEN_TABLE_BITS],
        distances[1 << DISTANCE_TABLE_BITS]; /* indexed by the next bits */
} Inflater;

/* Reads a block's header. Returns whether it is valid. */
bool inflate_start(Inflater *inflater, Bits *bits);

typedef enum { INFLATE_PAUSED, INFLATE_BLOCK_ENDED, INFLATE_CORRUPT } InflateResult;

/* Inflates until the block ends, the input has passed byte `end`, or the output has reached `limit`.
 * HISTORY_SIZE symbols must lie before
 * `*out`. */
InflateResult inflate_more(Inflater *inflater, Bits *bits, size_t end, Symbol **out, const Symbol *limit);

#endif
