/* Decodes part of a gzip file into symbols (inflate.h), from one findable block boundary (deflate_block.h) to
 * another, across the ends of members. */
#ifndef IO_COMPRESS_GZIP_DECODER_H
#define IO_COMPRESS_GZIP_DECODER_H

#include "base/buffer.h"
#include "io/compress/gzip_member.h"
#include "io/compress/inflate.h"

typedef struct {
    size_t symbols;          /* how many come before the member's end */
    uint32_t checksum, size; /* as the member's trailer states them */
} MemberEnd;

typedef enum { BEFORE_MEMBER, BEFORE_BLOCK, INSIDE_BLOCK, BEFORE_TRAILER } DecoderState;

typedef struct {
    /* What has been decoded since the decoder was started or was emptied. */
    Symbol *symbols;
    size_t count;
    Buffer member_ends;     /* of MemberEnd */
    GzipHeader last_header; /* its size is 0 if there was none */

    size_t room; /* for symbols */
    int descriptor;
    uint64_t file_size, input_offset;
    Buffer input;
    Bits bits; /* the position in `input` */
    DecoderState state;
    Inflater inflater;
} GzipDecoder;

/* The decoder must be all zero. If this fails, it has no `symbols`, but is still to be freed. */
MUST_CHECK bool gzip_decoder_open(GzipDecoder *decoder, int descriptor, uint64_t file_size, size_t room,
                                  Error *error);
void gzip_decoder_free(GzipDecoder *decoder);

/* Positions in the file are in bits. */
static inline uint64_t gzip_decoder_position(const GzipDecoder *decoder) {
    return 8 * decoder->input_offset + decoder->bits.at;
}

/* Starts at position 0, or at a block boundary where another decoder has arrived. */
MUST_CHECK bool gzip_decoder_start(GzipDecoder *decoder, uint64_t position, Error *error);

/* Starts at what seems to be the first findable block boundary from `first` up to `end`. Returns whether
 * there is one. */
bool gzip_decoder_guess_start(GzipDecoder *decoder, uint64_t first, uint64_t end);

/* Decodes up to the first findable block boundary from `end` on, or to the file's end, and sets `*arrived`.
 * Stops sooner, and clears `*arrived`, if the room for symbols is full. */
MUST_CHECK bool gzip_decode_to(GzipDecoder *decoder, uint64_t end, bool *arrived, Error *error);

/* Drops what has been decoded. Unresolved back-references then refer to the history before the present
 * position. */
void gzip_decoder_empty(GzipDecoder *decoder);

#endif
