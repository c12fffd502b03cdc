/* A walk through part of a gzip file, from one landmark (deflate_block.h) to another, across the ends of
 * members. */
#ifndef IO_COMPRESS_GZIP_WALK_H
#define IO_COMPRESS_GZIP_WALK_H

#include "base/buffer.h"
#include "io/compress/gzip_member.h"
#include "io/compress/inflate.h"

typedef struct {
    size_t symbols;          /* that come before it */
    uint32_t checksum, size; /* as the member's trailer states them */
} MemberEnd;

typedef enum { BEFORE_MEMBER, BEFORE_BLOCK, INSIDE_BLOCK, BEFORE_TRAILER } WalkState;

typedef struct {
    /* What has been met since the walk started or was emptied. */
    Symbol *symbols;
    size_t count;
    Buffer member_ends;     /* of MemberEnd */
    GzipHeader last_header; /* of size 0 for none */

    size_t room; /* for symbols */
    int descriptor;
    uint64_t file_size, input_offset;
    Buffer input;
    Bits bits; /* in that */
    WalkState state;
    Inflater inflater;
} GzipWalk;

/* The walk must be all zero. If this fails, it has no `symbols`, but is still to be freed. */
MUST_CHECK bool gzip_walk_open(GzipWalk *walk, int descriptor, uint64_t file_size, size_t room, Error *error);
void gzip_walk_free(GzipWalk *walk);

/* Positions in the file are in bits. */
static inline uint64_t gzip_walk_position(const GzipWalk *walk) {
    return 8 * walk->input_offset + walk->bits.at;
}

/* At the file's start, or where another walk has arrived. */
MUST_CHECK bool gzip_walk_start(GzipWalk *walk, uint64_t position, Error *error);

/* At what seems to be the first landmark from `first` up to `end`. Returns whether there is one. */
bool gzip_walk_guess_start(GzipWalk *walk, uint64_t first, uint64_t end);

/* Goes on until it has arrived, at the first landmark from `end` on or at the file's end, or else until
 * it is full. */
MUST_CHECK bool gzip_walk_to(GzipWalk *walk, uint64_t end, bool *arrived, Error *error);

/* Forgets what it has met. Stand-ins are then for the window before its present position. */
void gzip_walk_empty(GzipWalk *walk);

#endif
