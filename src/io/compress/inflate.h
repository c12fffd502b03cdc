/* Inflates deflate blocks without knowing the text before them, which their matches may copy from.
 *
 * Neither zlib nor ISA-L can, and it is what lets threads share one gzip file. The output is symbols: a byte,
 * or a stand-in for a byte of the window, the 32 KiB before the start. Matches copy both alike. */
#ifndef IO_COMPRESS_INFLATE_H
#define IO_COMPRESS_INFLATE_H

#include "io/compress/deflate_block.h"

typedef uint16_t Symbol;

enum {
    WINDOW_SIZE = 32 << 10,
    FIRST_STAND_IN = 256,
    SYMBOLS_OVERRUN = 512, /* no more than this are written past a limit */
};

/* A word of a code, and the extra bits after it, which are added to its value. */
typedef struct {
    uint8_t bits, word_bits; /* with and without those; 0 if there is no such word */
    uint16_t value;
} CodeEntry;

/* Longer words are rare, and larger tables take longer to fill. */
enum { TOKEN_TABLE_BITS = 11, DISTANCE_TABLE_BITS = 9 };

typedef struct {
    DeflateBlock block;
    CodeEntry tokens[1 << TOKEN_TABLE_BITS], distances[1 << DISTANCE_TABLE_BITS]; /* by the next bits */
} Inflater;

/* Reads a block's header. Returns whether it is valid. */
bool inflate_start(Inflater *inflater, Bits *bits);

typedef enum { INFLATE_PAUSED, INFLATE_BLOCK_ENDED, INFLATE_CORRUPT } InflateResult;

/* Pauses once it has passed byte `end` or reached symbol `limit`. A window's worth of symbols must lie before
 * `*out`. */
InflateResult inflate_more(Inflater *inflater, Bits *bits, size_t end, Symbol **out, const Symbol *limit);

#endif
