/* The reads of a run: one file, an interleaved file, or two files kept in step. */
#ifndef IO_READS_READS_H
#define IO_READS_READS_H

#include "io/reads/chunk_stream.h"

/* Just before record `index` of a chunk, which may be its end. */
typedef struct {
    const Chunk *chunk;
    size_t index;
} ReadCursor;

/* The same stretch of records in each file, not yet parsed. */
typedef struct {
    ReadCursor start[2];
    uint64_t first_record; /* counts from 0 */
    size_t records, weight;
    double share_read; /* at its end, as source_share_read() has it */
} ReadRange;

typedef struct {
    const char *paths[2];
    int files;
    bool interleaved;
    bool in_genome_order; /* a BAM or CRAM file, so its mates lie apart */
    Text bam_headers[2];  /* empty for other files */
    ChunkStream *streams[2];
    ReadCursor next[2];
    uint64_t next_record;
} Reads;

/* Steps over a record of a range. The cursor is then in that record's chunk. */
static inline const Frame *take_frame(ReadCursor *cursor) {
    if (cursor->index == records_in(cursor->chunk)) *cursor = (ReadCursor){cursor->chunk->next, 0};
    return frame_at(cursor->chunk, cursor->index++);
}

/* `second` may be NULL. The weight is the least that reads_take() will be asked for.
 * Close the reads even if this fails. */
MUST_CHECK bool reads_open(Reads *reads, const char *path, const char *second, Chunking chunking,
                           Error *error);
void reads_close(Reads *reads);

/* Before any reads are taken: waits for each file's start, to learn its format. One BAM or CRAM file
 * is then taken as interleaved. */
MUST_CHECK bool reads_recognise(Reads *reads, Error *error);

/* Before any reads are taken: the first file's only chunk if it has just one record, else NULL. */
MUST_CHECK bool reads_only_record(const Reads *reads, const Chunk **chunk, Error *error);

/* Goes on with the second file alone. */
void reads_drop_first_file(Reads *reads);

/* Takes about `bases` bases. The range is empty at the end. */
MUST_CHECK bool reads_take(Reads *reads, size_t bases, ReadRange *range, Error *error);

/* Frees the text before this range. Ranges must be given in order. */
void reads_release(const Reads *reads, const ReadRange *range);

/* From any thread: makes reads_take() fail rather than wait. */
void reads_interrupt(const Reads *reads);

/* Starts again. Nothing may have been released. */
void reads_rewind(Reads *reads);

#endif
