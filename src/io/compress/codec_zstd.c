#include <zstd.h>
#include <zstd_errors.h>

#include "io/compress/codec.h"

enum { MAX_HISTORY_BITS = 31 }; /* genomes are compressed with `zstd --long=31` */

static void *open_context(void) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (context) ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, MAX_HISTORY_BITS);
    return context;
}

static void close_context(void *context) { ZSTD_freeDCtx(context); }

static CodecResult decode(void *context, ByteCursor *in, ByteCursor *out) {
    ZSTD_inBuffer from = {in->next, in->left, 0};
    ZSTD_outBuffer to = {out->next, out->left, 0};
    const size_t result = ZSTD_decompressStream(context, &to, &from);
    *in = (ByteCursor){in->next + from.pos, in->left - (uint32_t)from.pos};
    *out = (ByteCursor){out->next + to.pos, out->left - (uint32_t)to.pos};
    if (!ZSTD_isError(result)) return result == 0 ? CODEC_MEMBER_ENDED : CODEC_MORE;
    return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? CODEC_OUT_OF_MEMORY : CODEC_CORRUPT;
}

const Codec ZSTD_CODEC = {.name = "zstd", .open = open_context, .close = close_context, .decode = decode};
