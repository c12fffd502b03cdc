#include "io/reads/slicer.h"

#include <fcntl.h>
#include <unistd.h>

#include "io/file/descriptor.h"

/* The search for a line's end starts small, as most lines are short, and doubles up to a size that bounds its
 * buffer. */
enum { FIRST_LOOK = 1 << 10, LONGEST_LOOK = 1 << 20 };

Slicer slicer_of(Source *source) {
    Slicer slicer = {.source = source};
    slicer.descriptor = source_plain_file(source, &slicer.file_size);
    return slicer;
}

void slicer_free(Slicer *slicer) { buffer_free(&slicer->ahead); }

/* Sets `*there` to how many of the next `wanted` bytes exist. A stream is read that far ahead. */
static bool reach_ahead(Slicer *slicer, size_t wanted, size_t *there, Error *error) {
    Buffer *ahead = &slicer->ahead;
    const bool stream = slicer->descriptor < 0;
    if (stream && !slicer->source_ended && ahead->size < wanted &&
        !source_read(slicer->source, ahead, wanted - ahead->size, &slicer->source_ended, error))
        return false;
    *there = smaller(wanted, stream ? ahead->size : slicer->file_size - slicer->offset);
    return true;
}

bool slicer_look(Slicer *slicer, size_t from, size_t size, Text *seen, Error *error) {
    size_t end = 0;
    if (!reach_ahead(slicer, from + size, &end, error)) return false;
    from = smaller(from, end);
    if (!buffer_reserve(&slicer->ahead, slicer->descriptor < 0 ? 0 : size, error)) return false;
    *seen = (Text){slicer->ahead.data + (slicer->descriptor < 0 ? from : 0), end - from};
    return slicer->descriptor < 0 || read_range(slicer->descriptor, (off_t)(slicer->offset + from),
                                                slicer->ahead.data, seen->size, error);
}

bool slicer_find_line_end(Slicer *slicer, size_t *size, size_t reach, bool *found, Error *error) {
    const size_t end = *size + reach;
    *found = false;
    for (size_t at = *size - 1, step = FIRST_LOOK; at < end && !*found;
         step = smaller(2 * step, LONGEST_LOOK)) {
        Text seen;
        step = smaller(step, end - at);
        if (!slicer_look(slicer, at, step, &seen, error)) return false;
        const char *newline = memchr(seen.data, '\n', seen.size);
        at += newline ? (size_t)(newline + 1 - seen.data) : seen.size;
        *found = newline || seen.size < step;
        if (*found) *size = at;
    }
    return true;
}

bool slicer_take(Slicer *slicer, size_t size, size_t overlap, Slice *slice, Error *error) {
    size_t there = 0;
    slice_release(slice);
    if (!reach_ahead(slicer, size + overlap + 1, &there, error)) return false;
    slice->offset = slicer->offset;
    slice->size = smaller(there, size + overlap);
    slice->last = there <= size;
    size = smaller(size, there);
    slice->overlap = slice->size - size;
    slicer->offset += size;
    if (slicer->descriptor >= 0) {
        slice->descriptor = fcntl(slicer->descriptor, F_DUPFD_CLOEXEC, 0);
        slice->in_file = slice->descriptor >= 0;
        return slice->in_file || fail_with_errno(error);
    }
    const Buffer full = slicer->ahead;
    slicer->ahead = slice->bytes;
    slicer->ahead.size = 0;
    slice->bytes = full;
    return buffer_append(&slicer->ahead, full.data + size, full.size - size, error);
}

const char *slice_bytes(const Slice *slice, size_t from, size_t size, char *room, Error *error) {
    if (!slice->in_file) return slice->bytes.data + from;
    return read_range(slice->descriptor, (off_t)(slice->offset + from), room, size, error) ? room : NULL;
}

void slice_release(Slice *slice) {
    if (slice->in_file) close(slice->descriptor);
    slice->in_file = false;
}
