/* A growing array of bytes, or of structs. Buffers are reused from batch to batch, so they soon stop
 * allocating. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stddef.h>

#include "base/error.h"
#include "base/text.h"

/* All zero is an empty buffer. */
typedef struct {
    char *data;
    size_t size, capacity; /* in bytes */
} Buffer;

static inline Text text_in_buffer(const Buffer *buffer) { return (Text){buffer->data, buffer->size}; }

MUST_CHECK bool buffer_grow(Buffer *buffer, size_t more, Error *error);

/* Makes room for `more` bytes after the present ones. `data` is not NULL afterwards. */
MUST_CHECK static inline bool buffer_reserve(Buffer *buffer, size_t more, Error *error) {
    return more < buffer->capacity - buffer->size || buffer_grow(buffer, more, error);
}

MUST_CHECK bool buffer_append(Buffer *buffer, const void *data, size_t size, Error *error);

/* Gives back the room after the present bytes. */
MUST_CHECK bool buffer_trim(Buffer *buffer, Error *error);

/* Replaces what the buffer holds by the text and a NUL. */
MUST_CHECK bool buffer_set_string(Buffer *buffer, Text text, Error *error);

/* Copies up to `size` bytes from `*given` on, moves that past them, and returns how many they are. */
size_t buffer_give(const Buffer *buffer, size_t *given, char *to, size_t size);

void buffer_free(Buffer *buffer);

#endif
