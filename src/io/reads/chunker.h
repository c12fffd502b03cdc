/* Cuts a file of reads into chunks of whole records, on a device. */
#ifndef IO_READS_CHUNKER_H
#define IO_READS_CHUNKER_H

#include "engine/reads/splitter.h"
#include "io/reads/source.h"

/* All zero before its first use. */
typedef struct Chunk {
    struct Chunk *next;
    ByteSpan memory; /* its text, and room to spare */
    size_t size;     /* up to where the record after its last starts */
    Buffer starts;   /* of RecordStart */
    ReadsFormat format;
    double share_read; /* how much of the file had been read, from 0 to 1 */
} Chunk;

static inline size_t records_in(const Chunk *chunk) { return chunk->starts.size / sizeof(RecordStart); }
static inline RecordStart start_at(const Chunk *chunk, size_t i) {
    return ((const RecordStart *)chunk->starts.data)[i];
}
static inline Extent extent_at(const Chunk *chunk, size_t i) {
    return (Extent){start_at(chunk, i).start,
                    i + 1 < records_in(chunk) ? start_at(chunk, i + 1).start : (uint32_t)chunk->size};
}

typedef struct {
    /* chunking_on() sets these. */
    Device *device;
    GunzipDevice gunzip_device;
    int threads;
    size_t chunk_size, segment_size;
    size_t read_ahead; /* of a pipe */

    bool of_pairs; /* the file is .seq, and not FASTQ, FASTA, BAM or CRAM */
    MateRule mate_rule, bam_mate_rule;
    size_t max_record_size;     /* in bytes; under 1 GiB */
    const char *advice;         /* for the message about a malformed record, or NULL */
    const char *advice_if_long; /* for that about one over `max_record_size`, or NULL */
    /* Gets the warning for FASTQ in BGZF without an end block, on the thread that reads. If this is NULL,
     * such a file is an error. */
    Notify *notify;
} Chunking;

/* For records that will be taken `batch_bases` at a time. */
Chunking chunking_on(Device *device, int threads, size_t batch_bases);

typedef struct {
    Chunking chunking;
    Source *source;
    const char *name; /* of the file, for messages */
    Queue *queue;
    ReadsSyntax syntax;
    Buffer bam_header;
    size_t next_size; /* of a chunk; 0 before the first */
    ByteSpan carried; /* its start has the text that was read, but is in no chunk yet */
    size_t carried_size;
    SplitRest rest;
    uint64_t records;
} Chunker;

/* The chunker owns the source, and must be closed even if this fails. */
MUST_CHECK bool chunker_open(Chunker *chunker, Source *source, const char *name, Chunking chunking,
                             Error *error);
void chunker_close(Chunker *chunker);

/* Fills the chunk with the next records, or with none at the end. A malformed record fails the call after the
 * one that gives the records before it. */
MUST_CHECK bool chunker_next(Chunker *chunker, Chunk *chunk, Error *error);

/* Frees what the chunk has. Call this before the chunker is closed. */
void chunker_free_chunk(const Chunker *chunker, Chunk *chunk);

#endif
