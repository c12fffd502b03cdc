#include "io/reads/chunk_stream.h"

#include <stdlib.h>

#include "base/system.h"

enum { FILE_CHUNKS_AHEAD = 2 }; /* a regular file is never late, and has no writer to block */

struct ChunkStream {
    Chunker chunker;
    size_t read_ahead; /* in bytes */
    Chunk *filling;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest, and the chunks' links */
    pthread_cond_t changed;
    Chunk *first, *last, *spare;
    const Chunk *untaken; /* the first chunk that chunk_stream_next() has not yet given */
    size_t untaken_size;
    bool ended, interrupted;
    Error error;
};

/* Returns false if the stream is interrupted. */
static bool wait_for_room(ChunkStream *stream) {
    pthread_mutex_lock(&stream->lock);
    while (!stream->interrupted && stream->untaken_size >= stream->read_ahead)
        pthread_cond_wait(&stream->changed, &stream->lock);
    stream->filling = stream->spare;
    if (stream->spare) stream->spare = stream->spare->next;
    if (stream->filling) stream->filling->next = NULL;
    const bool go_on = !stream->interrupted;
    pthread_mutex_unlock(&stream->lock);
    return go_on;
}

static bool fill(ChunkStream *stream, Error *error) {
    if (!stream->filling) stream->filling = calloc(1, sizeof(Chunk));
    return stream->filling ? chunker_next(&stream->chunker, stream->filling, error)
                           : fail_out_of_memory(error);
}

static void publish(ChunkStream *stream) {
    Chunk *chunk = stream->filling;
    stream->filling = NULL;
    *(stream->last ? &stream->last->next : &stream->first) = chunk;
    stream->last = chunk;
    if (!stream->untaken) stream->untaken = chunk;
    stream->untaken_size += chunk->size;
}

static void free_chunks(const Chunker *chunker, Chunk *chunk) {
    while (chunk) {
        Chunk *next = chunk->next;
        chunker_free_chunk(chunker, chunk);
        free(chunk);
        chunk = next;
    }
}

static void *read_ahead(void *argument) {
    ChunkStream *stream = argument;
    for (bool more = true; more && wait_for_room(stream);) {
        more = fill(stream, &stream->error) && records_in(stream->filling) > 0;
        pthread_mutex_lock(&stream->lock);
        if (more) publish(stream);
        stream->ended = !more;
        pthread_cond_broadcast(&stream->changed);
        pthread_mutex_unlock(&stream->lock);
    }
    return NULL;
}

ChunkStream *chunk_stream_open(Source *source, const char *name, Chunking chunking, Error *error) {
    ChunkStream *stream = malloc(sizeof *stream);
    if (!stream) return source_close(source), fail_out_of_memory(error), NULL;
    *stream = (ChunkStream){
        .read_ahead = source_is_regular_file(source) && !device_traits(chunking.device)->is_host
                          ? FILE_CHUNKS_AHEAD * chunking.chunk_size
                          : chunking.read_ahead,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    if (chunker_open(&stream->chunker, source, name, chunking, error) &&
        start_thread(&stream->thread, read_ahead, stream, error))
        return stream;
    chunker_close(&stream->chunker);
    free(stream);
    return NULL;
}

void chunk_stream_close(ChunkStream *stream) {
    if (!stream) return;
    chunk_stream_interrupt(stream);
    pthread_join(stream->thread, NULL);
    free_chunks(&stream->chunker, stream->first);
    free_chunks(&stream->chunker, stream->spare);
    free_chunks(&stream->chunker, stream->filling);
    chunker_close(&stream->chunker);
    free(stream);
}

/* One chunk is being filled, and one partly taken. Inflating has two rounds of text. */
size_t chunk_stream_memory(const ChunkStream *stream) {
    const Chunking *chunking = &stream->chunker.chunking;
    return stream->read_ahead + 2 * chunking->chunk_size + 2 * chunking->gunzip_device.round_size;
}

bool chunk_stream_next(ChunkStream *stream, const Chunk **chunk, bool *ended, Error *error) {
    pthread_mutex_lock(&stream->lock);
    while (*chunk == stream->last && !stream->ended && !stream->interrupted)
        pthread_cond_wait(&stream->changed, &stream->lock);
    const bool interrupted = stream->interrupted;
    *ended = *chunk == stream->last;
    if (!*ended) *chunk = *chunk ? (*chunk)->next : stream->first;
    if (!*ended && *chunk == stream->untaken) {
        stream->untaken = (*chunk)->next;
        stream->untaken_size -= (*chunk)->size;
        pthread_cond_broadcast(&stream->changed);
    }
    pthread_mutex_unlock(&stream->lock);
    if (interrupted) return fail(error, STATUS_SYSTEM, "interrupted");
    if (!*ended || stream->error.status == STATUS_OK) return true;
    *error = stream->error;
    return false;
}

bool chunk_stream_bam_header(const ChunkStream *stream, Text *header) {
    *header = text_in_buffer(&stream->chunker.bam_header);
    return stream->chunker.syntax.format == READS_BAM;
}

void chunk_stream_interrupt(ChunkStream *stream) {
    pthread_mutex_lock(&stream->lock);
    stream->interrupted = true;
    source_interrupt(stream->chunker.source);
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->lock);
}

void chunk_stream_release_before(ChunkStream *stream, const Chunk *chunk) {
    pthread_mutex_lock(&stream->lock);
    while (stream->first != chunk) {
        Chunk *released = stream->first;
        stream->first = released->next;
        released->next = stream->spare;
        stream->spare = released;
    }
    pthread_mutex_unlock(&stream->lock);
}
