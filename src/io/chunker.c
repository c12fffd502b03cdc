#include "io/chunker.h"

#include <inttypes.h>

enum {
    LEAST_RECORD_WEIGHT = 64, /* even an empty read takes memory in a batch */
    BYTES_PER_BASE = 2,       /* FASTQ has a little more, so a chunk's text runs out before its weight */
    LEAST_READ_SIZE = 256,
    MAX_RECORD_SIZE = 16 << 20,
};

static bool fail_in_next_record(const Chunker *chunker, const Chunk *chunk, Error *error) {
    return fail_in(error, "record %" PRIu64, chunker->records + records_in(chunk) + 1);
}

static bool next_are_mates(const Chunk *chunk, size_t i) {
    return shared_name_size(name_at(chunk, i), name_at(chunk, i + 1)) > 0;
}

/* Reads pair off from the start of each run of matching names. So the last is still waiting for a
 * mate just when its run is odd. */
static bool last_may_have_mate(const Chunk *chunk) {
    size_t run = 1;
    while (run < records_in(chunk) && next_are_mates(chunk, records_in(chunk) - run - 1)) run++;
    return run % 2 == 1;
}

/* Frames records up to the chunk's weight, and sets `*used` to where the rest begins. */
static bool frame_records(Chunker *chunker, Chunk *chunk, size_t *used, Error *error) {
    Framer framer = {{chunk->text.data, chunk->text.size}, chunker->source_ended, 0, chunker->marker};
    chunk->frames.size = chunk->weight = 0;
    FrameResult result = FRAME_FOUND;
    while (chunk->weight < chunker->chunk_weight || records_in(chunk) < 2) {
        if (!buffer_reserve(&chunk->frames, sizeof(Frame), error)) return false;
        Frame *frame = (Frame *)chunk->frames.data + records_in(chunk);
        result = next_frame(&framer, frame, error);
        if (result != FRAME_FOUND) break;
        const size_t bases = frame->bases.end - frame->bases.start;
        chunk->frames.size += sizeof *frame;
        chunk->weight += bases > LEAST_RECORD_WEIGHT ? bases : LEAST_RECORD_WEIGHT;
    }
    chunker->marker = framer.marker;
    *used = framer.at;
    if (result == FRAME_MALFORMED) return framer.marker && fail_in_next_record(chunker, chunk, error);

    const bool file_is_done = result == FRAME_NONE && framer.ended;
    if (chunker->keep_pairs && !file_is_done && records_in(chunk) > 0 && last_may_have_mate(chunk)) {
        chunk->frames.size -= sizeof(Frame);
        *used = frame_at(chunk, records_in(chunk))->header.start;
    }
    return true;
}

static bool fill_chunk(Chunker *chunker, Chunk *chunk, Error *error) {
    chunk->frames.size = 0;
    if (!chunker->source) chunker->source = source_open(chunker->path, error);
    if (!chunker->source) return false;
    for (size_t wanted = BYTES_PER_BASE * chunker->chunk_weight;; wanted = 2 * chunker->rest.size) {
        size_t used = 0;
        chunk->text.size = 0;
        if (!buffer_append(&chunk->text, chunker->rest.data, chunker->rest.size, error)) return false;
        if (wanted < BYTES_PER_BASE * chunker->chunk_weight) wanted = BYTES_PER_BASE * chunker->chunk_weight;
        if (!chunker->source_ended && chunk->text.size <= wanted &&
            !source_read_text(chunker->source, &chunk->text, wanted - chunk->text.size + LEAST_READ_SIZE,
                              &chunker->source_ended, error))
            return false;
        chunker->rest.size = 0;
        if (!frame_records(chunker, chunk, &used, error) ||
            !buffer_append(&chunker->rest, chunk->text.data + used, chunk->text.size - used, error))
            return false;
        if (records_in(chunk) > 0 || chunker->source_ended) return true;
        if (chunker->rest.size > MAX_RECORD_SIZE) {
            fail(error, STATUS_BAD_INPUT, "it is over %d MiB long; are the reference and the reads swapped?",
                 MAX_RECORD_SIZE >> 20);
            return fail_in_next_record(chunker, chunk, error);
        }
    }
}

bool chunker_next(Chunker *chunker, Chunk *chunk, Error *error) {
    if (!fill_chunk(chunker, chunk, error)) return fail_in(error, "%s", source_name(chunker->path));
    chunker->records += records_in(chunk);
    return true;
}

void chunker_close(Chunker *chunker) {
    source_close(chunker->source);
    buffer_free(&chunker->rest);
}
