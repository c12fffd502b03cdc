#include "io/reads/chunk_stream.h"

#include <stdlib.h>

#include "base/system.h"

/* In bytes. A program that writes two FIFOs gets less than this ahead on either, so it is never blocked for
 * good. */
enum { READ_AHEAD = 32 << 20 };

struct ChunkStream {
    Chunker chunker;
    Chunk *filling;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest, and the chunks' links */
    pthread_cond_t changed;
    Chunk *first, *last, *spare;
    const Chunk *untaken; /* the first chunk that chunk_stream_next() has not yet given */
    size_t untaken_size;
    bool reading, ended, interrupted, closing;
    Error error;
};

/* Returns false if the stream is closing. */
static bool wait_for_room(ChunkStream *stream) {
    pthread_mutex_lock(&stream->lock);
    while (!stream->closing && stream->untaken_size > READ_AHEAD)
        pthread_cond_wait(&stream->changed, &stream->lock);
    stream->filling = stream->spare;
    if (stream->spare) stream->spare = stream->spare->next;
    if (stream->filling) stream->filling->next = NULL;
    const bool go_on = stream->reading = !stream->closing;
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
    stream->untaken_size += chunk->text.size;
}

static void free_chunks(Chunk *chunk) {
    while (chunk) {
        Chunk *next = chunk->next;
        buffer_free(&chunk->text);
        buffer_free(&chunk->bounds);
        free(chunk);
        chunk = next;
    }
}

static void free_stream(ChunkStream *stream) {
    chunker_close(&stream->chunker);
    free_chunks(stream->first);
    free_chunks(stream->spare);
    free_chunks(stream->filling);
    free(stream);
}

static void *read_ahead(void *argument) {
    ChunkStream *stream = argument;
    bool more = true, abandoned = false;
    while (more && !abandoned && wait_for_room(stream)) {
        more = fill(stream, &stream->error) && records_in(stream->filling) > 0;
        pthread_mutex_lock(&stream->lock);
        if (more) publish(stream);
        stream->reading = false;
        stream->ended = !more;
        abandoned = stream->closing;
        pthread_cond_broadcast(&stream->changed);
        pthread_mutex_unlock(&stream->lock);
    }
    if (abandoned) free_stream(stream);
    return NULL;
}

ChunkStream *chunk_stream_open(const char *path, Chunking chunking, Error *error) {
    ChunkStream *stream = malloc(sizeof *stream);
    if (!stream) return fail_out_of_memory(error), NULL;
    *stream = (ChunkStream){
        .chunker = {.path = path, .chunking = chunking},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    if (start_thread(&stream->thread, read_ahead, stream, error)) return stream;
    free(stream);
    return NULL;
}

/* A read from a pipe may never return. So a thread that is reading is not waited for, and frees
 * the stream itself. */
void chunk_stream_close(ChunkStream *stream) {
    if (!stream) return;
    pthread_mutex_lock(&stream->lock);
    const bool abandon = stream->reading;
    if (abandon) pthread_detach(stream->thread);
    stream->closing = true;
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->lock);
    if (abandon) return;
    pthread_join(stream->thread, NULL);
    free_stream(stream);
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
        stream->untaken_size -= (*chunk)->text.size;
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
    return stream->chunker.has_bam_fields;
}

void chunk_stream_interrupt(ChunkStream *stream) {
    pthread_mutex_lock(&stream->lock);
    stream->interrupted = true;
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
