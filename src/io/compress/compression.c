#include "io/compress/compression.h"

#include <bzlib.h>
#include <lzma.h>
#include <strings.h>
#include <zstd.h>

#include "io/compress/bgzf.h"

enum { ZSTD_LEVEL = 1, BZIP2_LEVEL = 9, XZ_LEVEL = 1 }; /* bzip2's levels are all as slow */

Compression compression_for(const char *path) {
    static const struct {
        const char *extension;
        Compression compression;
    } KNOWN[] = {{".gz", COMPRESSION_BGZF},
                 {".bgz", COMPRESSION_BGZF},
                 {".zst", COMPRESSION_ZSTD},
                 {".bz2", COMPRESSION_BZIP2},
                 {".xz", COMPRESSION_XZ}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof KNOWN / sizeof *KNOWN; i++)
        if (strcasecmp(extension, KNOWN[i].extension) == 0) return KNOWN[i].compression;
    return COMPRESSION_NONE;
}

/* Each of the next three returns the size of what it wrote, or 0 if out of memory. */

static size_t put_zstd(Text text, char *to, size_t room) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context) return 0;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    const size_t size = ZSTD_compress2(context, to, room, text.data, text.size);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(size) ? 0 : size;
}

static size_t put_bzip2(Text text, char *to, size_t room) {
    unsigned size = (unsigned)room;
    const int result =
        BZ2_bzBuffToBuffCompress(to, &size, (char *)text.data, (unsigned)text.size, BZIP2_LEVEL, 0, 0);
    return result == BZ_OK ? size : 0;
}

static size_t put_xz(Text text, char *to, size_t room) {
    size_t size = 0;
    const lzma_ret result = lzma_easy_buffer_encode(
        XZ_LEVEL, LZMA_CHECK_CRC64, NULL, (const uint8_t *)text.data, text.size, (uint8_t *)to, &size, room);
    return result == LZMA_OK ? size : 0;
}

static bool append_member(Compression compression, Text text, Buffer *out, Error *error) {
    const size_t room = text.size + text.size / 64 + 1024; /* over each library's bound */
    if (!buffer_reserve(out, room, error)) return false;
    const size_t size = (compression == COMPRESSION_ZSTD    ? put_zstd
                         : compression == COMPRESSION_BZIP2 ? put_bzip2
                                                            : put_xz)(text, out->data + out->size, room);
    out->size += size;
    return size > 0 || fail_out_of_memory(error);
}

bool append_compressed(Compression compression, Queue *queue, DeviceText text, Buffer *out, Error *error) {
    if (text.size == 0) return true;
    if (compression == COMPRESSION_NONE) return queue_append(queue, MEMORY_OF(bytes_of(text)), out, error);
    if (compression == COMPRESSION_BGZF)
        return append_bgzf_from_device(queue, text, DEFAULT_LEVEL, out, error);
    const char *fetched = queue_fetch(queue, MEMORY_OF(bytes_of(text)), error);
    return fetched && append_member(compression, (Text){fetched, text.size}, out, error);
}

bool append_compressed_end(Compression compression, Buffer *out, Error *error) {
    if (compression == COMPRESSION_BGZF) return append_bgzf_end(out, error);
    return compression == COMPRESSION_NONE || append_member(compression, text_of(""), out, error);
}
