/* A place between two deflate blocks of a gzip file, and how the pieces that a device has found lead on from
 * it. */
#ifndef IO_COMPRESS_GZIP_POSITION_H
#define IO_COMPRESS_GZIP_POSITION_H

#include "base/buffer.h"
#include "engine/deflate/gunzip.h"
#include "io/compress/gzip_member.h"

/* All zero at the file's start. */
typedef struct {
    int32_t bit;        /* in the input at hand */
    bool inside_member; /* otherwise a member's header comes next */
    GzipHeader last_header;
} GzipPosition;

/* Returns the bit at which the next block starts, or -1 if no sound header comes first. */
int32_t next_block_start(GzipPosition position, Text input, GzipHeader *header);

/* What a member's trailer states, or what its text has so far. */
typedef struct {
    uint32_t crc, size;
} MemberSum;

typedef struct {
    Buffer pieces;   /* of GzipPiece */
    Buffer trailers; /* a MemberSum for each piece that ends a member */
    size_t text_size;
    bool is_full; /* the next piece is there, but has too much text */
} PieceChain;

/* Replaces the chain by the pieces that follow the position, and moves that past them. It stops before
 * anything that is cut short or unsound. */
MUST_CHECK bool follow_pieces(GzipPosition *position, Text input, const FoundPieces *found, size_t most_text,
                              PieceChain *chain, Error *error);

/* Adds the pieces' text to the open member's sum. Fails if a member is not what its trailer states. */
MUST_CHECK bool check_members(const PieceChain *chain, const PieceCrc *crcs, MemberSum *sum, Error *error);

#endif
