#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "io/inflater.h"

struct Inflater {
    struct inflate_state state;
};

Inflater *inflater_open(void) {
    Inflater *inflater = malloc(sizeof *inflater);
    if (inflater) isal_inflate_init(&inflater->state);
    return inflater;
}

void inflater_close(Inflater *inflater) { free(inflater); }

InflateResult inflater_run(Inflater *inflater, ByteCursor *in, ByteCursor *out) {
    struct inflate_state *state = &inflater->state;
    state->crc_flag = ISAL_GZIP;
    state->next_in = in->next;
    state->avail_in = in->left;
    state->next_out = out->next;
    state->avail_out = out->left;
    const int result = isal_inflate(state);
    *in = (ByteCursor){state->next_in, state->avail_in};
    *out = (ByteCursor){state->next_out, state->avail_out};
    if (result != ISAL_DECOMP_OK) return INFLATE_CORRUPT;
    if (state->block_state != ISAL_BLOCK_FINISH) return INFLATE_MORE;
    isal_inflate_reset(state);
    return INFLATE_MEMBER_ENDED;
}
