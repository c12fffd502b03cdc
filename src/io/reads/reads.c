#include "io/reads/reads.h"

#include <inttypes.h>

#include "io/sam/header_lines.h"

enum {
    LEAST_RECORD_BASES = 64,  /* even an empty read takes memory in a batch */
    MOST_BYTES_PER_BASE = 16, /* so do names and tags */
};

static bool add_file(Reads *reads, Source *source, const char *name, Chunking chunking, Error *error) {
    reads->names[reads->files] = name;
    reads->interleaved = chunking.mate_rule != MATES_NOT_SOUGHT;
    reads->streams[reads->files] = chunk_stream_open(source, name, chunking, error);
    if (!reads->streams[reads->files]) return false;
    reads->files++;
    return true;
}

static bool add_path(Reads *reads, const char *path, Chunking chunking, Error *error) {
    Source *source = source_open(path, chunking.of_pairs ? DECODE_COMPRESSION : DECODE_CRAM, error);
    return source ? add_file(reads, source, source_name(path), chunking, error)
                  : fail_in(error, "%s", source_name(path));
}

bool reads_open(Reads *reads, const char *path, const char *second, Chunking chunking, Error *error) {
    *reads = (Reads){0};
    if (second) chunking.threads = (chunking.threads + 1) / 2;
    return add_path(reads, path, chunking, error) && (!second || add_path(reads, second, chunking, error));
}

bool reads_open_source(Reads *reads, Source *source, const char *name, Chunking chunking, Error *error) {
    *reads = (Reads){0};
    return add_file(reads, source, name, chunking, error);
}

void reads_close(Reads *reads) {
    reads_interrupt(reads);
    for (int file = 0; file < reads->files; file++) chunk_stream_close(reads->streams[file]);
    *reads = (Reads){0};
}

size_t reads_memory(const Reads *reads) {
    size_t size = 0;
    for (int file = 0; file < reads->files; file++) size += chunk_stream_memory(reads->streams[file]);
    return size;
}

bool reads_recognise(Reads *reads, Error *error) {
    for (int file = 0; file < reads->files; file++) {
        const Chunk *first = NULL;
        bool ended = false;
        if (!chunk_stream_next(reads->streams[file], &first, &ended, error)) return false;
        reads->interleaved |=
            chunk_stream_bam_header(reads->streams[file], &reads->bam_headers[file]) && reads->files == 1;
    }
    Text header = reads->bam_headers[0];
    const Text first_line = take_until(&header, '\n');
    reads->in_genome_order =
        starts_with(first_line, "@HD") && same_text(header_field(first_line, "SO"), text_of("coordinate"));
    return true;
}

bool reads_only_record(const Reads *reads, ReadRange *range, Error *error) {
    const Chunk *first = NULL;
    bool ended = false;
    *range = (ReadRange){.files = 1};
    if (!chunk_stream_next(reads->streams[0], &first, &ended, error)) return false;
    if (ended || records_in(first) > 1) return true;
    if (!chunk_stream_next(reads->streams[0], &first, &ended, error)) return false;
    if (ended) *range = (ReadRange){.start = {{first, 0}}, .files = 1, .records = 1};
    return true;
}

void reads_drop_first_file(Reads *reads) {
    chunk_stream_close(reads->streams[0]);
    *reads = (Reads){.names = {reads->names[1]}, .files = 1, .streams = {reads->streams[1]}};
}

/* Moves a cursor at the end of its chunk to the next, and tells how many records lie ahead there. */
static bool records_ahead(Reads *reads, int file, size_t *records, Error *error) {
    ReadCursor *cursor = &reads->next[file];
    if (!cursor->chunk || cursor->index == records_in(cursor->chunk)) {
        bool ended = false;
        if (!chunk_stream_next(reads->streams[file], &cursor->chunk, &ended, error)) return false;
        if (!ended) cursor->index = 0;
    }
    *records = cursor->chunk ? records_in(cursor->chunk) - cursor->index : 0;
    return true;
}

static bool fail_on_lengths(const Reads *reads, int shorter, Error *error) {
    return fail(error, STATUS_BAD_INPUT,
                "%s: record %" PRIu64 ": the file ends, but %s goes on; the two must have as many records",
                reads->names[shorter], reads->next_record + 1, reads->names[1 - shorter]);
}

/* Finds how many records can be taken without leaving a chunk of either file. */
static bool next_step(Reads *reads, size_t *step, Error *error) {
    size_t mates = 0;
    if (!records_ahead(reads, 0, step, error)) return false;
    if (reads->files == 1) return true;
    if (!records_ahead(reads, 1, &mates, error)) return false;
    if ((*step == 0) != (mates == 0)) return fail_on_lengths(reads, mates == 0, error);
    if (mates < *step) *step = mates;
    return true;
}

static size_t bases_at(const Chunk *chunk, size_t i) {
    return larger(larger(start_at(chunk, i).bases, LEAST_RECORD_BASES),
                  extent_size(extent_at(chunk, i)) / MOST_BYTES_PER_BASE);
}

/* Adds up to `step` records to the range, and stops once it has enough bases. */
static void take_step(Reads *reads, size_t step, size_t bases, ReadRange *range) {
    const ReadCursor *next = reads->next;
    size_t taken = 0, sum = range->bases;
    for (bool awaits_mate = false; taken < step && (sum < bases || awaits_mate); taken++) {
        for (int file = 0; file < reads->files; file++)
            sum += bases_at(next[file].chunk, next[file].index + taken);
        awaits_mate = start_at(next[0].chunk, next[0].index + taken).starts_pair;
    }
    for (int file = 0; file < reads->files; file++) reads->next[file].index += taken;
    reads->next_record += taken;
    range->records += taken;
    range->bases = sum;
    range->share_read = next[reads->files - 1].chunk->share_read;
}

/* An error that follows good records is met again by the next call, so that errors come in order. */
bool reads_take(Reads *reads, size_t bases, ReadRange *range, Error *error) {
    size_t step = 0;
    if (!next_step(reads, &step, error)) return false;
    *range = (ReadRange){
        .start = {reads->next[0], reads->next[1]}, .files = reads->files, .first_record = reads->next_record};
    for (Error later; step > 0;) {
        take_step(reads, step, bases, range);
        if (range->bases >= bases || !next_step(reads, &step, &later)) break;
    }
    return true;
}

void reads_release(const Reads *reads, const ReadRange *range) {
    for (int file = 0; file < reads->files; file++)
        chunk_stream_release_before(reads->streams[file], range->start[file].chunk);
}

void reads_interrupt(const Reads *reads) {
    for (int file = 0; file < reads->files; file++) chunk_stream_interrupt(reads->streams[file]);
}

void reads_rewind(Reads *reads) {
    reads->next[0] = reads->next[1] = (ReadCursor){0};
    reads->next_record = 0;
}
