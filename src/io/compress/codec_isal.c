#include <htslib/hts_endian.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "io/compress/codec.h"

static void *open_state(void) {
    struct inflate_state *state = malloc(sizeof *state);
    if (state) isal_inflate_init(state);
    return state;
}

static CodecResult decode(void *opened, ByteCursor *in, ByteCursor *out) {
    struct inflate_state *state = opened;
    state->crc_flag = ISAL_GZIP;
    state->next_in = in->next;
    state->avail_in = in->left;
    state->next_out = out->next;
    state->avail_out = out->left;
    const int result = isal_inflate(state);
    *in = (ByteCursor){state->next_in, state->avail_in};
    *out = (ByteCursor){state->next_out, state->avail_out};
    if (result != ISAL_DECOMP_OK) return CODEC_CORRUPT;
    if (state->block_state != ISAL_BLOCK_FINISH) return CODEC_MORE;
    isal_inflate_reset(state);
    return CODEC_MEMBER_ENDED;
}

const Codec GZIP_CODEC = {.name = "gzip", .open = open_state, .close = free, .decode = decode};

uint32_t gzip_checksum(uint32_t before, Text bytes) {
    return crc32_gzip_refl(before, (const uint8_t *)bytes.data, bytes.size);
}

/* ISA-L's level 2 is as fast as its level 1, and its output is nearer in size to other libraries' level 1. */
typedef struct {
    struct isal_zstream stream;
    uint8_t room[ISAL_DEF_LVL2_LARGE];
} Deflater;

/* ISA-L 2.30 starts a stream by hashing an address of its own in place of the third byte, so that one input
 * could be compressed in two ways. That does not happen if the first few bytes are flushed alone. */
enum { FLUSHED_ALONE = 8 };

static size_t deflate_with_trailer(Deflater *deflater, Text bytes, ByteCursor out) {
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 2;
    stream->level_buf = deflater->room;
    stream->level_buf_size = sizeof deflater->room;
    stream->gzip_flag = IGZIP_GZIP_NO_HDR;
    stream->next_out = out.next;
    stream->avail_out = out.left;
    stream->next_in = (uint8_t *)bytes.data;
    stream->avail_in = FLUSHED_ALONE;
    stream->flush = SYNC_FLUSH;
    if (isal_deflate(stream) != COMP_OK) return 0;
    stream->avail_in += (uint32_t)bytes.size - FLUSHED_ALONE;
    stream->flush = NO_FLUSH;
    stream->end_of_stream = true;
    return isal_deflate(stream) == COMP_OK && stream->internal_state.state == ZSTATE_END ? stream->total_out
                                                                                         : 0;
}

size_t compress_bgzf_quickly(Text bytes, char block[BGZF_MAX_BLOCK_SIZE]) {
    static const char HEADER[] = "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"; /* then the block's size */
    enum { SIZE_AT = sizeof HEADER - 1, HEADER_SIZE = SIZE_AT + sizeof(uint16_t) };
    if (bytes.size <= FLUSHED_ALONE) return compress_bgzf(bytes, 1, block);
    Deflater *deflater = malloc(sizeof *deflater);
    if (!deflater) return 0;
    const size_t packed = deflate_with_trailer(
        deflater, bytes, (ByteCursor){(uint8_t *)block + HEADER_SIZE, BGZF_MAX_BLOCK_SIZE - HEADER_SIZE});
    free(deflater);
    if (packed == 0) return compress_bgzf(bytes, 1, block);
    u16_to_le((uint16_t)(HEADER_SIZE + packed - 1), mempcpy(block, HEADER, SIZE_AT));
    return HEADER_SIZE + packed;
}
