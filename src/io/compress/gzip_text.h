/* The text that a walk has met, once the window before it is known, and the check of its members. */
#ifndef IO_COMPRESS_GZIP_TEXT_H
#define IO_COMPRESS_GZIP_TEXT_H

#include "io/compress/gzip_walk.h"

typedef struct {
    uint8_t of[FIRST_STAND_IN + WINDOW_SIZE];
} SymbolBytes;

/* Gives the walk's symbols their bytes from the window before them, then moves the window past them. */
void slide_window(uint8_t window[WINDOW_SIZE], const GzipWalk *walk, SymbolBytes *meanings);

/* All zero is an empty text. */
typedef struct {
    Buffer bytes;
    Buffer parts; /* one for each member that has some of them */
    GzipHeader last_header;
    uint64_t position; /* of its end, in the file */
} GzipText;

/* The text must be empty. */
MUST_CHECK bool gzip_text_make(GzipText *text, const GzipWalk *walk, const SymbolBytes *meanings,
                               Error *error);
void gzip_text_clear(GzipText *text);
void gzip_text_free(GzipText *text);

/* Of the member that is open. All zero at the file's start. */
typedef struct {
    uint32_t checksum, size;
    GzipHeader last_header;
} GzipCheck;

/* Give it a file's texts in order. Fails if a member is not what its trailer states. */
MUST_CHECK bool gzip_text_check(const GzipText *text, GzipCheck *check, Error *error);

#endif
