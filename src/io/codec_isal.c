#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "io/codec.h"

static void *open_state(void) {
    struct inflate_state *state = malloc(sizeof *state);
    if (state) isal_inflate_init(state);
    return state;
}

static CodecResult run(void *opened, ByteCursor *in, ByteCursor *out) {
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

const Codec GZIP_CODEC = {"gzip", open_state, free, run};
