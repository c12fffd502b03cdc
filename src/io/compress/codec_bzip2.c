#include <bzlib.h>
#include <stdlib.h>

#include "io/compress/codec.h"

static void *open_stream(void) { return calloc(1, sizeof(bz_stream)); }

static void close_stream(void *stream) {
    BZ2_bzDecompressEnd(stream);
    free(stream);
}

/* Between members the stream has no state. */
static CodecResult decode(void *opened, ByteCursor *in, ByteCursor *out) {
    bz_stream *stream = opened;
    if (!stream->state && BZ2_bzDecompressInit(stream, 0, 0) != BZ_OK) return CODEC_OUT_OF_MEMORY;
    stream->next_in = (char *)in->next;
    stream->avail_in = in->left;
    stream->next_out = (char *)out->next;
    stream->avail_out = out->left;
    const int result = BZ2_bzDecompress(stream);
    *in = (ByteCursor){(uint8_t *)stream->next_in, stream->avail_in};
    *out = (ByteCursor){(uint8_t *)stream->next_out, stream->avail_out};
    if (result == BZ_OK) return CODEC_MORE;
    if (result != BZ_STREAM_END) return result == BZ_MEM_ERROR ? CODEC_OUT_OF_MEMORY : CODEC_CORRUPT;
    BZ2_bzDecompressEnd(stream);
    return CODEC_MEMBER_ENDED;
}

const Codec BZIP2_CODEC = {.name = "bzip2", .open = open_stream, .close = close_stream, .decode = decode};
