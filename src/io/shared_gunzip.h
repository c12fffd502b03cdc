/* Decompresses a regular gzip file on several threads, as one gives only 0.4 to 1 GB/s.
 *
 * The file is cut into pieces. For each, a thread guesses where its first block starts and inflates from
 * there (inflate.h). Then, in order, each piece learns where the one before it ended, which proves the guess
 * or has the piece done again, and the window, which gives its stand-ins their bytes. The idea is that of
 * pugz (Kerbiriou and Chikhi, 2019) and rapidgzip (Knespel and Brunst, 2023). */
#ifndef IO_SHARED_GUNZIP_H
#define IO_SHARED_GUNZIP_H

#include "base/error.h"

typedef struct SharedGunzip SharedGunzip;

/* Blocks are up to about 100 KB apart, and the search for one is a twentieth of such a piece's work. */
enum { GZIP_PIECE = 1 << 20 };

typedef struct {
    int descriptor; /* stays the caller's */
    uint64_t size;
    size_t piece_size;
    int threads;
} GzipFile;

MUST_CHECK SharedGunzip *shared_gunzip_open(GzipFile file, Error *error);
void shared_gunzip_close(SharedGunzip *gunzip);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool shared_gunzip(SharedGunzip *gunzip, char *to, size_t size, size_t *got, Error *error);

/* About how much of the file lies behind the bytes given. */
uint64_t shared_gunzip_offset(const SharedGunzip *gunzip);

#endif
