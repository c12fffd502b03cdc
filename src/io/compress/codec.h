/* The compression libraries behind one interface. A file is any number of members, one after another. */
#ifndef IO_COMPRESS_CODEC_H
#define IO_COMPRESS_CODEC_H

#include <htslib/bgzf.h>

#include "base/error.h"
#include "base/text.h"

typedef struct {
    uint8_t *next;
    uint32_t left;
} ByteCursor;

typedef enum { CODEC_MORE, CODEC_MEMBER_ENDED, CODEC_CORRUPT, CODEC_OUT_OF_MEMORY } CodecResult;

typedef struct {
    const char *name;
    void *(*open)(void); /* NULL if out of memory */
    void (*close)(void *state);
    /* Advances both cursors. A member's whole header must be in its first input. */
    CodecResult (*run)(void *state, ByteCursor *in, ByteCursor *out);
} Codec;

extern const Codec GZIP_CODEC, ZSTD_CODEC, BZIP2_CODEC, XZ_CODEC;

static inline bool fail_on_corruption(const Codec *codec, Error *error) {
    return fail(error, STATUS_BAD_INPUT, "corrupt %s data", codec->name);
}

static inline bool fail_on_truncation(const Codec *codec, Error *error) {
    return fail(error, STATUS_BAD_INPUT, "truncated %s: the file ends inside the compressed data",
                codec->name);
}

/* Makes a BGZF block of at most BGZF_BLOCK_SIZE bytes; of none, the end block. Returns its size, or 0 if out
 * of memory. */
static inline size_t compress_bgzf(Text bytes, int level, char block[BGZF_MAX_BLOCK_SIZE]) {
    size_t size = BGZF_MAX_BLOCK_SIZE;
    return bgzf_compress(block, &size, bytes.data, bytes.size, level) == 0 ? size : 0;
}

/* GZIP_CODEC and these two go through ISA-L where the build has it, which is two or three times as fast. */

/* As compress_bgzf() at level 1. */
size_t compress_bgzf_quickly(Text bytes, char block[BGZF_MAX_BLOCK_SIZE]);

/* Goes on from the checksum of the bytes before, which is 0 for none. */
uint32_t gzip_checksum(uint32_t before, Text bytes);

#endif
