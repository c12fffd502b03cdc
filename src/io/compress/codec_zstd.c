#include <zstd.h>
#include <zstd_errors.h>

#include "io/compress/codec.h"

enum { LONGEST_WINDOW_BITS = 31 }; /* as `zstd --long=31` writes genomes */

static void *open_context(void) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (context) ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, LONGEST_WINDOW_BITS);
    return context;
}

static void close_context(void *context) { ZSTD_freeDCtx(context); }

static CodecResult run(void *context, ByteCursor *in, ByteCursor *out) {
    ZSTD_inBuffer from = {in->next, in->left, 0};
    ZSTD_outBuffer to = {out->next, out->left, 0};
    const size_t result = ZSTD_decompressStream(context, &to, &from);
    *in = (ByteCursor){in->next + from.pos, in->left - (uint32_t)from.pos};
    *out = (ByteCursor){out->next + to.pos, out->left - (uint32_t)to.pos};
    if (!ZSTD_isError(result)) return result == 0 ? CODEC_MEMBER_ENDED : CODEC_MORE;
    return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? CODEC_OUT_OF_MEMORY : CODEC_CORRUPT;
}

const Codec ZSTD_CODEC = {"zstd", open_context, close_context, run};
