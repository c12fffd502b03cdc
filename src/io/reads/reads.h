/* One read set: one file, an interleaved file, or two files kept in step. */
#ifndef IO_READS_READS_H
#define IO_READS_READS_H

#include "io/reads/chunk_stream.h"

/* A position just before record `index` of a chunk, or at the chunk's end. */
typedef struct {
    const Chunk *chunk;
    size_t index;
} ReadCursor;

/* Consecutive records, the same ones in each file, that are not yet parsed. */
typedef struct {
    ReadCursor start[2];
    uint64_t first_record; /* counts from 0 */
    size_t records;
    size_t bases;      /* about how many bases they have, counted as in chunker.h */
    double share_read; /* how much of the input had been read at the range's end, from 0 to 1 */
} ReadRange;

typedef struct {
    const char *paths[2];
    int files;
    bool interleaved;
    bool in_genome_order; /* the file is BAM or CRAM sorted by position, so mates lie apart */
    Text bam_headers[2];  /* empty for other files */
    ChunkStream *streams[2];
    ReadCursor next[2];
    uint64_t next_record;
} Reads;

/* Returns a range's next record, and steps over it. The cursor is then in that record's chunk. */
static inline const RecordBounds *take_record(ReadCursor *cursor) {
    if (cursor->index == records_in(cursor->chunk)) *cursor = (ReadCursor){cursor->chunk->next, 0};
    return bounds_at(cursor->chunk, cursor->index++);
}

/* `second` may be NULL. `chunking` gives the fewest bases that reads_take() will be asked for.
 * Close the reads even if this fails. */
MUST_CHECK bool reads_open(Reads *reads, const char *path, const char *second, Chunking chunking,
                           Error *error);
void reads_close(Reads *reads);

/* Waits for each file's start, to learn its format. A single BAM or CRAM file is then taken as interleaved.
 * Call this before any reads are taken. */
MUST_CHECK bool reads_recognise(Reads *reads, Error *error);

/* Gives the first file's chunk if that file has just one record, else NULL. Call this before any reads are
 * taken. */
MUST_CHECK bool reads_only_record(const Reads *reads, const Chunk **chunk, Error *error);

/* Goes on with the second file alone. */
void reads_drop_first_file(Reads *reads);

/* Takes about `bases` bases. The range is empty at the end. */
MUST_CHECK bool reads_take(Reads *reads, size_t bases, ReadRange *range, Error *error);

/* Frees the text before this range. Ranges must be given in order. */
void reads_release(const Reads *reads, const ReadRange *range);

/* Makes reads_take() fail rather than wait. Any thread may call this. */
void reads_interrupt(const Reads *reads);

/* Goes back to the first record. Nothing may have been released. */
void reads_rewind(Reads *reads);

#endif
