/* One read set: one file, an interleaved file, or two files kept in step. */
#ifndef IO_READS_READS_H
#define IO_READS_READS_H

#include "io/reads/chunk_stream.h"

/* A position just before record `index` of a chunk, or at the chunk's end. */
typedef struct {
    const Chunk *chunk;
    size_t index;
} ReadCursor;

/* Consecutive records, the same ones in each file, that are not yet parsed. It never parts two mates. */
typedef struct {
    ReadCursor start[2];
    int files;
    uint64_t first_record; /* counts from 0 */
    size_t records;        /* of each file */
    size_t bases;          /* about; a record of few bases or many bytes counts as more */
    double share_read;     /* how much of the input had been read at the range's end, from 0 to 1 */
} ReadRange;

typedef struct {
    const char *names[2]; /* of the files, for messages */
    int files;
    bool interleaved;
    bool in_genome_order; /* the file is BAM or CRAM sorted by position, so mates lie apart */
    Text bam_headers[2];  /* empty for other files */
    ChunkStream *streams[2];
    ReadCursor next[2];
    uint64_t next_record;
} Reads;

/* `second` may be NULL. Close the reads even if this fails. */
MUST_CHECK bool reads_open(Reads *reads, const char *path, const char *second, Chunking chunking,
                           Error *error);

/* The same for a source that may have been peeked at. The reads own it. */
MUST_CHECK bool reads_open_source(Reads *reads, Source *source, const char *name, Chunking chunking,
                                  Error *error);
void reads_close(Reads *reads);

/* About the most device memory that reading ahead takes. */
size_t reads_memory(const Reads *reads);

/* Waits for each file's start, to learn its format. A single BAM or CRAM file is then taken as interleaved.
 * Call this before any reads are taken. */
MUST_CHECK bool reads_recognise(Reads *reads, Error *error);

/* Gives the first file's record if it has just one, and else an empty range. Call this before any reads are
 * taken. */
MUST_CHECK bool reads_only_record(const Reads *reads, ReadRange *range, Error *error);

/* Goes on with the second file alone. */
void reads_drop_first_file(Reads *reads);

/* Takes records until they have `bases` bases. The range has fewer only before an error or the end, and is
 * empty at the end. */
MUST_CHECK bool reads_take(Reads *reads, size_t bases, ReadRange *range, Error *error);

/* Lets the memory of the text before this range be used again. Ranges must be given in order. */
void reads_release(const Reads *reads, const ReadRange *range);

/* Stops the reading, and makes reads_take() fail. Any thread may call this. */
void reads_interrupt(const Reads *reads);

/* Goes back to the first record. Nothing may have been released. */
void reads_rewind(Reads *reads);

#endif
