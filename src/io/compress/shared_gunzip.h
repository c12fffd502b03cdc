/* Decompresses a regular gzip file on several threads, as one gives only 0.4 to 1 GB/s.
 *
 * The file is cut into pieces. For each, a thread guesses where its first block starts and inflates from
 * there (inflate.h). Then, in order, each piece learns where the one before it ended, which proves the guess
 * or has the piece done again, and the window, which gives its stand-ins their bytes. The idea is that of
 * pugz and rapidgzip. */
#ifndef IO_COMPRESS_SHARED_GUNZIP_H
#define IO_COMPRESS_SHARED_GUNZIP_H

#include "base/error.h"

typedef struct SharedGunzip SharedGunzip;

typedef struct {
    int descriptor; /* stays the caller's */
    uint64_t size;
    int threads;
} SharedFile;

/* In bytes. A piece with more text waits for its turn, and is handed over as it comes. */
typedef struct {
    size_t stored, most_text;
} PieceSize;

MUST_CHECK SharedGunzip *shared_gunzip_open(SharedFile file, PieceSize piece_size, Error *error);
void shared_gunzip_close(SharedGunzip *gunzip);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool shared_gunzip_read(SharedGunzip *gunzip, char *to, size_t size, size_t *got, Error *error);

/* About how much of the file lies behind the bytes given. */
uint64_t shared_gunzip_offset(const SharedGunzip *gunzip);

#endif
