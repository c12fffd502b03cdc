/* Decompresses gzip, BGZF, zstd, bzip2 and xz of any number of members, and notices when they are cut short.
 */
#ifndef IO_COMPRESS_DECOMPRESSOR_H
#define IO_COMPRESS_DECOMPRESSOR_H

#include <htslib/hfile.h>

#include "base/error.h"
#include "base/text.h"
#include "io/compress/codec.h"
#include "io/compress/shared_gunzip.h"

typedef struct Decompressor Decompressor;

enum { MAGIC_SIZE = 10 };

/* By a file's first MAGIC_SIZE bytes. NULL if it is not compressed. */
const Codec *codec_for(Text start);

/* The file stays the caller's. `shared` is the same file, with no descriptor unless it can be read at any
 * offset. */
MUST_CHECK Decompressor *decompressor_open(const Codec *codec, hFILE *file, SharedFile shared, Error *error);
void decompressor_close(Decompressor *decompressor);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool decompress(Decompressor *decompressor, char *to, size_t size, size_t *got, Error *error);

/* About how much of the file lies behind the bytes given. */
uint64_t decompressor_offset(const Decompressor *decompressor);

#endif
