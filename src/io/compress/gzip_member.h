/* Reads a gzip member's header (RFC 1952). */
#ifndef IO_COMPRESS_GZIP_MEMBER_H
#define IO_COMPRESS_GZIP_MEMBER_H

#include "base/error.h"
#include "base/text.h"

/* This leaves room for the largest extra field, 64 KiB, and a file name. */
enum { LONGEST_GZIP_HEADER = 80 << 10 };

typedef struct {
    size_t size;
    bool needs_end_block; /* the member is a BGZF block, and not the empty one that ends a file */
} GzipHeader;

/* `bytes` must have LONGEST_GZIP_HEADER bytes, or all that the file has left. */
MUST_CHECK bool read_gzip_header(Text bytes, GzipHeader *header, Error *error);

/* Tapes and some transfer tools pad a file with zeros. Padding begins with a zero where a member
 * would start. */
static inline bool starts_gzip_padding(Text bytes) { return bytes.size > 0 && bytes.data[0] == 0; }

/* Fails unless the bytes are all zero. Padding must reach the file's end: zeros before more data mean
 * that part of the file was lost. */
MUST_CHECK bool check_gzip_padding(Text bytes, Error *error);

#endif
