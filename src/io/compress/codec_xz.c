#include <lzma.h>
#include <stdbool.h>
#include <stdlib.h>

#include "io/compress/codec.h"

static bool start_member(lzma_stream *stream) {
    return lzma_stream_decoder(stream, UINT64_MAX, 0) == LZMA_OK;
}

static void *open_stream(void) {
    lzma_stream *stream = calloc(1, sizeof *stream);
    if (stream && start_member(stream)) return stream;
    free(stream);
    return NULL;
}

static void close_stream(void *stream) {
    lzma_end(stream);
    free(stream);
}

static CodecResult decode(void *opened, ByteCursor *in, ByteCursor *out) {
    lzma_stream *stream = opened;
    if (stream->total_in == 0 && in->left > 0 && in->next[0] == 0) { /* zeros may pad a member */
        *in = (ByteCursor){in->next + 1, in->left - 1};
        return CODEC_MEMBER_ENDED;
    }
    stream->next_in = in->next;
    stream->avail_in = in->left;
    stream->next_out = out->next;
    stream->avail_out = out->left;
    const lzma_ret result = lzma_code(stream, LZMA_RUN);
    *in = (ByteCursor){in->next + (in->left - stream->avail_in), (uint32_t)stream->avail_in};
    *out = (ByteCursor){stream->next_out, (uint32_t)stream->avail_out};
    if (result == LZMA_OK || result == LZMA_BUF_ERROR) return CODEC_MORE;
    if (result == LZMA_STREAM_END) return start_member(stream) ? CODEC_MEMBER_ENDED : CODEC_OUT_OF_MEMORY;
    return result == LZMA_MEM_ERROR ? CODEC_OUT_OF_MEMORY : CODEC_CORRUPT;
}

const Codec XZ_CODEC = {.name = "xz", .open = open_stream, .close = close_stream, .decode = decode};
