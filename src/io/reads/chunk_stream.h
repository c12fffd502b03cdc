/* A file of reads as a list of chunks, which a thread of its own keeps filled ahead.
 *
 * With a thread to each file, two gzip files decompress side by side, two FIFOs fed by one writer
 * cannot deadlock, and reading starts while the reference loads. */
#ifndef IO_READS_CHUNK_STREAM_H
#define IO_READS_CHUNK_STREAM_H

#include "io/reads/chunker.h"

typedef struct ChunkStream ChunkStream;

/* The stream owns the source, even if this fails. `name` is for messages. */
MUST_CHECK ChunkStream *chunk_stream_open(Source *source, const char *name, Chunking chunking, Error *error);
void chunk_stream_close(ChunkStream *stream);

/* Waits for the chunk after `*chunk`, or for the first if that is NULL. At the end sets `*ended`
 * and leaves `*chunk` as it is. */
MUST_CHECK bool chunk_stream_next(ChunkStream *stream, const Chunk **chunk, bool *ended, Error *error);

/* Returns whether the file is BAM or CRAM, and if so gives its header's text. Call this only after
 * chunk_stream_next(). */
bool chunk_stream_bam_header(const ChunkStream *stream, Text *header);

/* About the most device memory that the stream takes beside the chunks that it has given. */
size_t chunk_stream_memory(const ChunkStream *stream);

/* Makes chunk_stream_next() fail rather than wait. */
void chunk_stream_interrupt(ChunkStream *stream);

/* Lets the stream reuse all chunks before this one. Until then they stay valid. */
void chunk_stream_release_before(ChunkStream *stream, const Chunk *chunk);

#endif
