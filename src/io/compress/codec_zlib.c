#include <stdlib.h>
#include <zlib.h>

#include "io/compress/codec.h"

enum { GZIP_WRAPPER = 16 }; /* added to zlib's windowBits, this selects the gzip format */

static void *open_stream(void) {
    z_stream *stream = calloc(1, sizeof *stream);
    if (stream && inflateInit2(stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK) return stream;
    free(stream);
    return NULL;
}

static void close_stream(void *stream) {
    inflateEnd(stream);
    free(stream);
}

static CodecResult decode(void *opened, ByteCursor *in, ByteCursor *out) {
    z_stream *stream = opened;
    stream->next_in = in->next;
    stream->avail_in = in->left;
    stream->next_out = out->next;
    stream->avail_out = out->left;
    const int result = inflate(stream, Z_NO_FLUSH);
    *in = (ByteCursor){stream->next_in, stream->avail_in};
    *out = (ByteCursor){stream->next_out, stream->avail_out};
    if (result == Z_OK || result == Z_BUF_ERROR) return CODEC_MORE;
    if (result == Z_MEM_ERROR) return CODEC_OUT_OF_MEMORY;
    return result == Z_STREAM_END && inflateReset(stream) == Z_OK ? CODEC_MEMBER_ENDED : CODEC_CORRUPT;
}

const Codec GZIP_CODEC = {.name = "gzip", .open = open_stream, .close = close_stream, .decode = decode};

uint32_t gzip_checksum(uint32_t before, Text bytes) {
    return (uint32_t)crc32_z(before, (const Bytef *)bytes.data, bytes.size);
}

size_t compress_bgzf_quickly(Text bytes, char block[BGZF_MAX_BLOCK_SIZE]) {
    return compress_bgzf(bytes, 1, block);
}
