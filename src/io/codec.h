/* The compression libraries behind one interface. A file is any number of members, one after another. */
#ifndef IO_CODEC_H
#define IO_CODEC_H

#include <stddef.h>
#include <stdint.h>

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

/* gzip goes through ISA-L where the build has it (2.7 times as fast), else zlib. */
extern const Codec GZIP_CODEC, ZSTD_CODEC, BZIP2_CODEC, XZ_CODEC;

#endif
