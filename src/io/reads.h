/* The reads of a run: one file, an interleaved file, or two files kept in step. */
#ifndef IO_READS_H
#define IO_READS_H

#include "io/chunk_stream.h"

/* Just before record `index` of a chunk, which may be its end. */
typedef struct {
    const Chunk *chunk;
    size_t index;
} ReadCursor;

/* The same stretch of records in each file, not yet parsed. */
typedef struct {
    ReadCursor start[2];
    uint64_t first_record; /* counts from 0 */
    size_t records;
} ReadRange;

typedef struct {
    const char *paths[2];
    int files;
    bool interleaved;
    ChunkStream *streams[2];
    ReadCursor next[2];
    uint64_t next_record;
} Reads;

/* `mates` may be NULL. `batch_bases` is the least that reads_take() will be asked for.
 * Close the reads even if this fails. */
MUST_CHECK bool reads_open(Reads *reads, const char *path, const char *mates, bool interleaved,
                           size_t batch_bases, Error *error);
void reads_close(Reads *reads);

/* Takes about `bases` bases. The range is empty at the end. */
MUST_CHECK bool reads_take(Reads *reads, size_t bases, ReadRange *range, Error *error);

/* Frees the text before this range. Ranges must be given in order. */
void reads_release(const Reads *reads, const ReadRange *range);

/* From any thread: makes reads_take() fail rather than wait. */
void reads_interrupt(const Reads *reads);

/* Starts again. Nothing may have been released. */
void reads_rewind(Reads *reads);

#endif
