/* Compresses a file of text in parts, each by itself, so that any thread may do one. */
#ifndef IO_COMPRESS_COMPRESSION_H
#define IO_COMPRESS_COMPRESSION_H

#include "device/device_text.h"

typedef enum {
    COMPRESSION_NONE,
    COMPRESSION_BGZF,
    COMPRESSION_ZSTD,
    COMPRESSION_BZIP2,
    COMPRESSION_XZ
} Compression;

/* By the name's extension. BGZF stands for gzip, of which it is a form. */
Compression compression_for(const char *path);

/* Appends a part to `out`, at the format's fastest usual level. */
MUST_CHECK bool append_compressed(Compression compression, Queue *queue, DeviceText text, Buffer *out,
                                  Error *error);

/* Appends an empty part, which must end the file. With it, a file of no text is valid too. */
MUST_CHECK bool append_compressed_end(Compression compression, Buffer *out, Error *error);

#endif
