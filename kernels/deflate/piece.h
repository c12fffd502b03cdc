/* A piece of a gzip stream is a deflate block, and those after it up to the next dynamic one or the member's
 * end. Pieces can be inflated side by side. */
#ifndef KERNELS_DEFLATE_PIECE_H
#define KERNELS_DEFLATE_PIECE_H

#include "kernels/core/span.h"
#include "kernels/deflate/format.h"

typedef struct {
    int32_t start, end; /* in bits of the input */
    int32_t size;       /* of its text */
    bool ends_member;
} GzipPiece;
DEFINE_SPAN(GzipPiece, GzipPiece);

typedef struct {
    uint32_t own;    /* of the piece's text */
    uint32_t factor; /* by which that text multiplies the CRC of what comes before: see crc.h */
} PieceCrc;
DEFINE_SPAN(PieceCrc, PieceCrc);

typedef struct {
    U64Span words; /* with INPUT_OVERRUN bytes to spare */
    int32_t bits;
} GzipInput;

#endif
