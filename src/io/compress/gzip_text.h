/* Turns a decoder's symbols into text, once the history before them is known, and checks each member's CRC
 * and size. */
#ifndef IO_COMPRESS_GZIP_TEXT_H
#define IO_COMPRESS_GZIP_TEXT_H

#include "io/compress/gzip_decoder.h"

/* The byte that each symbol stands for. */
typedef struct {
    uint8_t of[FIRST_UNRESOLVED + HISTORY_SIZE];
} SymbolBytes;

/* Fills in `table` from the history before the decoder's symbols, then moves the history past them. */
void advance_history(uint8_t history[HISTORY_SIZE], const GzipDecoder *decoder, SymbolBytes *table);

/* All zero is an empty text. */
typedef struct {
    Buffer bytes;
    Buffer parts; /* a checksum for each member's share of the bytes */
    GzipHeader last_header;
    uint64_t position; /* of the text's end, in bits of the file */
} GzipText;

/* Resolves the decoder's symbols into `text`, which must be empty. */
MUST_CHECK bool gzip_text_make(GzipText *text, const GzipDecoder *decoder, const SymbolBytes *table,
                               Error *error);
void gzip_text_clear(GzipText *text);
void gzip_text_free(GzipText *text);

/* The checksum and size so far of the member that has not yet ended. All zero at the file's start. */
typedef struct {
    uint32_t checksum, size;
    GzipHeader last_header;
} GzipCheck;

/* A file's texts must be checked in order. Fails if a member is not what its trailer states. */
MUST_CHECK bool gzip_text_check(const GzipText *text, GzipCheck *check, Error *error);

#endif
