/* The compression libraries behind one interface. A file is any number of members (gzip's word for
 * independently compressed streams), one after another. */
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
    /* Decodes as much as it can, and advances both cursors. A member's whole header must be in its first
     * input. */
    CodecResult (*decode)(void *state, ByteCursor *in, ByteCursor *out);
} Codec;

extern const Codec GZIP_CODEC, ZSTD_CODEC, BZIP2_CODEC, XZ_CODEC;

static inline bool fail_on_corruption(const Codec *codec, Error *error) {
    return fail(error, STATUS_BAD_INPUT, "corrupt %s data", codec->name);
}

static inline bool fail_on_truncation(const Codec *codec, Error *error) {
    return fail(error, STATUS_BAD_INPUT, "truncated %s: the file ends inside the compressed data",
                codec->name);
}

/* Compresses at most BGZF_BLOCK_SIZE bytes into a BGZF block. No bytes give the end block. Returns the
 * block's size, or 0 if out of memory. */
static inline size_t compress_bgzf(Text bytes, int level, char block[BGZF_MAX_BLOCK_SIZE]) {
    size_t size = BGZF_MAX_BLOCK_SIZE;
    return bgzf_compress(block, &size, bytes.data, bytes.size, level) == 0 ? size : 0;
}

/* GZIP_CODEC and the next two functions go through ISA-L where the build has it, which is two or three times
 * as fast. */

/* Does what compress_bgzf() does at level 1. */
size_t compress_bgzf_quickly(Text bytes, char block[BGZF_MAX_BLOCK_SIZE]);

/* Gzip's CRC-32. `before` is the checksum of the preceding bytes, or 0 if there are none. */
uint32_t gzip_checksum(uint32_t before, Text bytes);

#endif
