#include <stdlib.h>
#include <zlib.h>

#include "io/inflater.h"

enum { GZIP_WRAPPER = 16 };

struct Inflater {
    z_stream stream;
};

Inflater *inflater_open(void) {
    Inflater *inflater = calloc(1, sizeof *inflater);
    if (inflater && inflateInit2(&inflater->stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK) return inflater;
    free(inflater);
    return NULL;
}

void inflater_close(Inflater *inflater) {
    if (inflater) inflateEnd(&inflater->stream);
    free(inflater);
}

InflateResult inflater_run(Inflater *inflater, ByteCursor *in, ByteCursor *out) {
    z_stream *stream = &inflater->stream;
    stream->next_in = in->next;
    stream->avail_in = in->left;
    stream->next_out = out->next;
    stream->avail_out = out->left;
    const int result = inflate(stream, Z_NO_FLUSH);
    *in = (ByteCursor){stream->next_in, stream->avail_in};
    *out = (ByteCursor){stream->next_out, stream->avail_out};
    if (result == Z_OK || result == Z_BUF_ERROR) return INFLATE_MORE;
    return result == Z_STREAM_END && inflateReset(stream) == Z_OK ? INFLATE_MEMBER_ENDED : INFLATE_CORRUPT;
}
