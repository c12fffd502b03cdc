/* Cuts a file of reads into chunks of whole records. */
#ifndef IO_READS_CHUNKER_H
#define IO_READS_CHUNKER_H

#include "io/reads/fastx.h"
#include "io/reads/source.h"

typedef struct Chunk {
    struct Chunk *next;
    Buffer text;
    Buffer frames;     /* of Frame */
    size_t framed;     /* its records, and those after them whose frames can still be read */
    size_t weight;     /* about its bases; a record never weighs nothing */
    double share_read; /* of its file, as source_share_read() has it */
    bool has_notes;    /* as in bam_reads.h */
} Chunk;

static inline size_t records_in(const Chunk *chunk) { return chunk->frames.size / sizeof(Frame); }
static inline const Frame *frame_at(const Chunk *chunk, size_t i) {
    return (const Frame *)chunk->frames.data + i;
}
static inline Text name_at(const Chunk *chunk, size_t i) {
    return name_in_header(text_in(chunk->text.data, frame_at(chunk, i)->header));
}

/* In an interleaved file: whether record i, if it has no mate yet, pairs with the next. */
bool starts_pair(const Chunk *chunk, size_t i);

typedef enum {
    FILE_OF_SEQUENCES, /* FASTQ or FASTA */
    FILE_OF_MATES,     /* the same, interleaved: no chunk ends between mates. BAM and CRAM are always so. */
    FILE_OF_PAIRS,     /* .seq */
} FileKind;

typedef struct {
    FileKind kind;
    size_t weight;          /* of a chunk */
    size_t max_record_size; /* in bytes; under 1 GiB */
    int threads;            /* that may decompress */
} Chunking;

/* Set the first two, zero the rest. A source that is set too is taken as it is. */
typedef struct {
    const char *path;
    Chunking chunking;

    Source *source;
    Buffer rest; /* read, but in no chunk yet */
    Buffer bam_header;
    bool has_notes;
    bool source_ended;
    bool malformed; /* the error was in the records, not in reading them */
    char marker;
    uint64_t records;
} Chunker;

/* Fills the chunk with the next records, or with none at the end. Errors name file and record. */
MUST_CHECK bool chunker_next(Chunker *chunker, Chunk *chunk, Error *error);
void chunker_close(Chunker *chunker);

#endif
