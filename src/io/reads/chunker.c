#include "io/reads/chunker.h"

#include <inttypes.h>

enum {
    LEAST_RECORD_WEIGHT = 64, /* even an empty read takes memory in a batch */
    BYTES_PER_BASE = 2,       /* about, in FASTQ */
    MOST_WEIGHT = 3,          /* times that asked for; only tiny records get there before the text runs out */
    LEAST_READ_SIZE = 256,
    LEAST_RECORDS = 3, /* which settle at least one */
};

static bool fail_in_next_record(const Chunker *chunker, const Chunk *chunk, Error *error) {
    return fail_in(error, "record %" PRIu64, chunker->records + records_in(chunk) + 1);
}

static bool names_agree(const Chunk *chunk, size_t i) {
    return shared_name_size(name_at(chunk, i), name_at(chunk, i + 1)) > 0;
}

bool starts_pair(const Chunk *chunk, size_t i) {
    if (i + 1 >= records_in(chunk) || !names_agree(chunk, i)) return false;
    return i + 2 == chunk->framed ||
           !numbers_fragments(name_at(chunk, i), name_at(chunk, i + 1), name_at(chunk, i + 2));
}

/* How many records pair off alike whatever follows the chunk. Pairing begins afresh after any two
 * names that do not agree, so only the last run of agreeing names needs a look. */
static size_t settled_records(const Chunk *chunk) {
    size_t i = records_in(chunk) - 1;
    while (i > 0 && names_agree(chunk, i - 1)) i--;
    while (i + 2 < records_in(chunk)) i += starts_pair(chunk, i) ? 2 : 1;
    return i;
}

/* Frames records up to the chunk's weight, and sets `*used` to where the rest begins. */
static bool frame_records(Chunker *chunker, Chunk *chunk, size_t *used, Error *error) {
    Framer framer = {{chunk->text.data, chunk->text.size}, chunker->source_ended, 0, chunker->marker};
    chunk->frames.size = chunk->weight = 0;
    FrameResult result = FRAME_FOUND;
    while (chunk->weight < MOST_WEIGHT * chunker->chunking.weight || records_in(chunk) < LEAST_RECORDS) {
        if (!buffer_reserve(&chunk->frames, sizeof(Frame), error)) return false;
        Frame *frame = (Frame *)chunk->frames.data + records_in(chunk);
        result = next_frame(&framer, frame, error);
        if (result != FRAME_FOUND) break;
        const size_t bases = frame->bases.end - frame->bases.start +
                             (framer.marker == SEQ_MARKER ? frame->query.end - frame->query.start : 0);
        chunk->frames.size += sizeof *frame;
        chunk->weight += bases > LEAST_RECORD_WEIGHT ? bases : LEAST_RECORD_WEIGHT;
    }
    chunker->marker = framer.marker;
    chunk->framed = records_in(chunk);
    *used = framer.at;
    chunker->malformed = result == FRAME_MALFORMED;
    if (chunker->malformed) return framer.marker && fail_in_next_record(chunker, chunk, error);

    const bool file_is_done = result == FRAME_NONE && framer.ended;
    if (chunker->chunking.kind == FILE_OF_MATES && !file_is_done && records_in(chunk) > 0) {
        chunk->frames.size = settled_records(chunk) * sizeof(Frame);
        *used = frame_at(chunk, records_in(chunk))->header.start;
    }
    return true;
}

static bool open_source(Chunker *chunker, Error *error) {
    const bool of_pairs = chunker->chunking.kind == FILE_OF_PAIRS;
    Text start, header;
    if (of_pairs) chunker->marker = SEQ_MARKER;
    chunker->source = source_open(chunker->path, of_pairs ? DECODE_COMPRESSION : DECODE_WITH_NOTES,
                                  chunker->chunking.threads, error);
    if (!chunker->source || !source_peek(chunker->source, LEAST_READ_SIZE, &start, error)) return false;
    if (starts_with(start, "@HD\tVN:") || starts_with(start, "@SQ\tSN:") || starts_with(start, "@RG\tID:"))
        return fail(error, STATUS_BAD_INPUT, "this is SAM; pipe it through `samtools view -u`");
    chunker->has_notes = source_alignment_header(chunker->source, &header);
    if (!chunker->has_notes) return true;
    chunker->chunking.kind = FILE_OF_MATES;
    return buffer_append(&chunker->bam_header, header.data, header.size, error);
}

static bool fill_chunk(Chunker *chunker, Chunk *chunk, Error *error) {
    chunk->frames.size = 0;
    if (!chunker->source && !open_source(chunker, error)) return false;
    for (size_t wanted = BYTES_PER_BASE * chunker->chunking.weight;; wanted = 2 * chunker->rest.size) {
        size_t used = 0;
        chunk->text.size = 0;
        if (!buffer_append(&chunk->text, chunker->rest.data, chunker->rest.size, error)) return false;
        if (wanted < BYTES_PER_BASE * chunker->chunking.weight)
            wanted = BYTES_PER_BASE * chunker->chunking.weight;
        if (!chunker->source_ended && chunk->text.size <= wanted &&
            !source_read_text(chunker->source, &chunk->text, wanted - chunk->text.size + LEAST_READ_SIZE,
                              &chunker->source_ended, error))
            return false;
        chunker->rest.size = 0;
        if (!frame_records(chunker, chunk, &used, error) ||
            !buffer_append(&chunker->rest, chunk->text.data + used, chunk->text.size - used, error))
            return false;
        if (records_in(chunk) > 0 || chunker->source_ended) return true;
        if (chunker->rest.size > chunker->chunking.max_record_size) {
            fail(error, STATUS_BAD_INPUT, "it is over %zu MiB long; are the files in the right order?",
                 chunker->chunking.max_record_size >> 20);
            return fail_in_next_record(chunker, chunk, error);
        }
    }
}

bool chunker_next(Chunker *chunker, Chunk *chunk, Error *error) {
    if (!fill_chunk(chunker, chunk, error)) return fail_in(error, "%s", source_name(chunker->path));
    chunker->records += records_in(chunk);
    chunk->share_read = source_share_read(chunker->source);
    chunk->has_notes = chunker->has_notes;
    return true;
}

void chunker_close(Chunker *chunker) {
    source_close(chunker->source);
    buffer_free(&chunker->rest);
    buffer_free(&chunker->bam_header);
}
