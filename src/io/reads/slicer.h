/* Cuts a source into slices, one after another. A plain file's slices are left for other threads to
 * read, side by side; any other source is read here. */
#ifndef IO_READS_SLICER_H
#define IO_READS_SLICER_H

#include "io/reads/source.h"

/* All zero before its first use. */
typedef struct {
    uint64_t offset;
    size_t size, overlap; /* the size includes the overlap */
    bool last;
    bool in_file; /* not yet read: the slice has its own descriptor until it is released */
    int descriptor;
    Buffer bytes;
} Slice;

typedef struct {
    Source *source;
    int descriptor; /* of a plain file, or -1 */
    uint64_t offset, file_size;
    Buffer ahead; /* a stream's bytes from `offset` on, or a plain file's that were last looked at */
    bool source_ended;
} Slicer;

/* The source stays the caller's. It must have been peeked at, and not read. */
Slicer slicer_of(Source *source);
void slicer_free(Slicer *slicer);

/* Shows `size` bytes, or what is left, that lie `from` bytes past the next slice's start. */
MUST_CHECK bool slicer_look(Slicer *slicer, size_t from, size_t size, Text *seen, Error *error);

/* Moves `*size` on to just after a newline or to the file's end, but by no more than `reach`.
 * `*found` tells whether it got there. If not, `*size` is unchanged. */
MUST_CHECK bool slicer_find_line_end(Slicer *slicer, size_t *size, size_t reach, bool *found, Error *error);

/* Takes `size` bytes, or what is left, and after them an overlap that the next slice has too. */
MUST_CHECK bool slicer_take(Slicer *slicer, size_t size, size_t overlap, Slice *slice, Error *error);

/* Returns the address of part of a slice, or NULL on an error. A slice that is still in its file is read into
 * `room`. */
MUST_CHECK const char *slice_bytes(const Slice *slice, size_t from, size_t size, char *room, Error *error);

/* Closes the slice's descriptor, and keeps its buffer for the next use. */
void slice_release(Slice *slice);

#endif
