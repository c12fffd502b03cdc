/* Reads a source into device memory. What was inflated on that device never leaves it. */
#ifndef IO_READS_SOURCE_UPLOAD_H
#define IO_READS_SOURCE_UPLOAD_H

#include "io/reads/source.h"

/* Fills the start of `room`, and waits. Gives no bytes only at the end, which it also reports if it meets it
 * after some. Takes at most `most_from_pipe` bytes that the host has to wait on a pipe for. */
MUST_CHECK bool source_upload(Source *source, Queue *queue, ByteSpan room, size_t most_from_pipe, size_t *got,
                              bool *ended, Error *error);

#endif
