#include "io/gzip.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/inflater.h"

enum {
    INPUT_SIZE = 512 << 10,
    LONGEST_HEADER = 80 << 10, /* an extra field of 64 KiB, and a name */
    MOST_AT_ONCE = 1 << 30,
};

struct Gzip {
    hFILE *file;
    Inflater *inflater;
    ByteCursor in;
    bool file_ended, inside_member;
    bool needs_end_block; /* the last member was a BGZF block, and not the empty one that ends a file */
    uint8_t input[INPUT_SIZE];
};

Gzip *gzip_open(hFILE *file, Error *error) {
    Gzip *gzip = calloc(1, sizeof *gzip);
    if (gzip) gzip->inflater = inflater_open();
    if (!gzip || !gzip->inflater) return gzip_close(gzip), fail_out_of_memory(error), NULL;
    gzip->file = file;
    gzip->in.next = gzip->input;
    return gzip;
}

void gzip_close(Gzip *gzip) {
    if (gzip) inflater_close(gzip->inflater);
    free(gzip);
}

static bool refill(Gzip *gzip, Error *error) {
    if (gzip->file_ended || gzip->in.left >= LONGEST_HEADER) return true;
    gzip->in.next = memmove(gzip->input, gzip->in.next, gzip->in.left);
    const ssize_t got = hread(gzip->file, gzip->input + gzip->in.left, INPUT_SIZE - gzip->in.left);
    if (got < 0) return fail(error, STATUS_BAD_INPUT, "%s", strerror(errno));
    gzip->in.left += (uint32_t)got;
    gzip->file_ended = gzip->in.left < INPUT_SIZE;
    return true;
}

static bool start_member(Gzip *gzip, Error *error) {
    enum { BGZF_HEADER = 18, END_BLOCK_SIZE = 28, HAS_EXTRA_FIELD = 4 };
    const uint8_t *header = gzip->in.next;
    if (header[0] != 0x1f || (gzip->in.left > 1 && header[1] != 0x8b))
        return fail(error, STATUS_BAD_INPUT, "corrupt gzip: other data follows the compressed data");
    const bool bgzf =
        gzip->in.left >= BGZF_HEADER && header[3] & HAS_EXTRA_FIELD && header[12] == 'B' && header[13] == 'C';
    gzip->needs_end_block = bgzf && header[16] + 256 * header[17] + 1 != END_BLOCK_SIZE;
    gzip->inside_member = true;
    return true;
}

bool gzip_read(Gzip *gzip, char *to, size_t size, size_t *got, Error *error) {
    for (*got = 0; *got < size;) {
        if (!refill(gzip, error)) return false;
        if (!gzip->inside_member && gzip->in.left == 0)
            return !gzip->needs_end_block ||
                   fail(error, STATUS_BAD_INPUT, "truncated BGZF: the end block is missing");
        if (!gzip->inside_member && !start_member(gzip, error)) return false;

        const bool starved = gzip->in.left == 0;
        const uint32_t room = size - *got < MOST_AT_ONCE ? (uint32_t)(size - *got) : MOST_AT_ONCE;
        ByteCursor out = {(uint8_t *)to + *got, room};
        const InflateResult result = inflater_run(gzip->inflater, &gzip->in, &out);
        *got += room - out.left;
        if (result == INFLATE_CORRUPT) return fail(error, STATUS_BAD_INPUT, "corrupt gzip data");
        if (result == INFLATE_MEMBER_ENDED) gzip->inside_member = false;
        else if (starved && out.left == room)
            return fail(error, STATUS_BAD_INPUT, "truncated gzip: the file ends inside the compressed data");
    }
    return true;
}
