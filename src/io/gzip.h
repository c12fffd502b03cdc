/* Decompresses gzip of any number of members, BGZF included, and notices when it is cut short. */
#ifndef IO_GZIP_H
#define IO_GZIP_H

#include <htslib/hfile.h>

#include "base/error.h"

typedef struct Gzip Gzip;

/* The file stays the caller's. */
MUST_CHECK Gzip *gzip_open(hFILE *file, Error *error);
void gzip_close(Gzip *gzip);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool gzip_read(Gzip *gzip, char *to, size_t size, size_t *got, Error *error);

#endif
