/* What both readers of gzip know of a member's start (RFC 1952), and how they word the faults of a file. */
#ifndef IO_COMPRESS_GZIP_MEMBER_H
#define IO_COMPRESS_GZIP_MEMBER_H

#include "base/error.h"
#include "base/text.h"

/* An extra field of 64 KiB, and a name. */
enum { LONGEST_GZIP_HEADER = 80 << 10 };

typedef struct {
    size_t size;
    bool needs_end_block; /* it is a BGZF block, and not the empty one that ends a file */
} GzipHeader;

/* Give it LONGEST_GZIP_HEADER bytes, or all that the file has left. */
MUST_CHECK bool read_gzip_header(Text bytes, GzipHeader *header, Error *error);

/* At the file's end, given its last header. */
MUST_CHECK bool check_gzip_end(GzipHeader last, Error *error);

#endif
