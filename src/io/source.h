/* The text of a local file or of standard input ("-"), read once, front to back, and decompressed
 * if its content says so. Errors here do not name the file; callers add that. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "base/buffer.h"

typedef struct Source Source;

/* How messages should name a path. */
const char *source_name(const char *path);

/* Fails, naming the file, if opening it would. Does not open it, which a pipe's writer would notice. */
MUST_CHECK bool source_check(const char *path, Error *error);

/* Waits for nothing but a FIFO's writer. */
MUST_CHECK Source *source_open(const char *path, Error *error);
void source_close(Source *source);

/* Appends `size` bytes, or what is left and a final newline. Every CR, and a leading byte-order
 * mark, become newlines: formats that skip blank lines then need to know of neither. */
MUST_CHECK bool source_read_text(Source *source, Buffer *text, size_t size, bool *ended, Error *error);

#endif
