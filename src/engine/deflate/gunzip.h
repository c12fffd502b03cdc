/* Inflates part of a gzip stream on a device: first finds its pieces (kernels/deflate/piece.h), and then
 * inflates those that the caller has chosen. Results lie in memory that the queue has borrowed. */
#ifndef ENGINE_DEFLATE_GUNZIP_H
#define ENGINE_DEFLATE_GUNZIP_H

#include "device/device.h"
#include "kernels/deflate/piece.h"

typedef struct {
    int32_t known_start;          /* a bit of the input at which a block starts */
    int32_t most_bits, most_text; /* of one piece */
} PieceLimits;

typedef struct {
    GzipInput input;
    const GzipPiece *pieces; /* by their starts */
    size_t count;
} FoundPieces;

/* The input must be under 128 MiB, and may be changed once this returns. */
MUST_CHECK bool find_pieces(Queue *queue, HostBuffer input, PieceLimits limits, FoundPieces *found,
                            Error *error);

/* Returns NULL if no piece starts at the bit. */
const GzipPiece *piece_at(const FoundPieces *found, int32_t start);

typedef struct {
    const GzipPiece *pieces; /* at least one, each following the one before in the stream */
    size_t count;
    const uint8_t *history; /* the HISTORY bytes of text before the first */
    ByteSpan text;          /* room for exactly their text */
} ChosenPieces;

/* Does not wait. The text and `*crcs`, one for each piece, stay on the device. */
MUST_CHECK bool start_gunzip(Queue *queue, const FoundPieces *found, ChosenPieces chosen, PieceCrcSpan *crcs,
                             Error *error);

#endif
