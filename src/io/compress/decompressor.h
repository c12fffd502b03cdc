/* Decompresses gzip, BGZF, zstd, bzip2 and xz files of any number of members. Detects truncation
 * inside a member. */
#ifndef IO_COMPRESS_DECOMPRESSOR_H
#define IO_COMPRESS_DECOMPRESSOR_H

#include "base/error.h"
#include "base/text.h"
#include "io/compress/codec.h"
#include "io/compress/device_gunzip.h"

typedef struct Decompressor Decompressor;

enum { MAGIC_SIZE = 10 };

/* Chooses the codec by a file's first MAGIC_SIZE bytes. Returns NULL if the file is not compressed. */
const Codec *codec_for(Text start);

/* The file and the device are as in device_gunzip_open(). */
MUST_CHECK Decompressor *decompressor_open(const Codec *codec, const StoredFile *file, GunzipDevice device,
                                           Error *error);
void decompressor_close(Decompressor *decompressor);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool decompress(Decompressor *decompressor, char *to, size_t size, size_t *got, Error *error);

/* As device_gunzip_take(). Takes nothing if the host is decompressing. */
MUST_CHECK bool decompressor_take_inflated(Decompressor *decompressor, size_t most, ByteSpan *bytes,
                                           Error *error);

/* From now on, a cut inside compressed data is no error: it ends the file, which then lacks its end block. */
void decompressor_end_at_cut(Decompressor *decompressor);

/* Whether the file is BGZF without its end block. Call this only once decompress() has reached the end. */
bool decompressor_lacks_end_block(const Decompressor *decompressor);

/* About how many bytes of the file have been decompressed and returned. */
uint64_t decompressor_offset(const Decompressor *decompressor);

#endif
