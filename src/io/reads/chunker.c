#include "io/reads/chunker.h"

#include <inttypes.h>

#include "io/reads/reads_start.h"
#include "io/reads/source_upload.h"

enum {
    BYTES_PER_BASE = 2,          /* about, in FASTQ */
    HOST_CHUNK = 256 << 10,      /* is still in the cache when it is split */
    GPU_CHUNK = 64 << 20,        /* takes longer to read than the waits for the GPU do */
    BATCHES_PER_GPU_CHUNK = 4,   /* lets a small batch size bound memory, and tests meet chunks' ends */
    MEMORY_PER_CHUNK = 40,       /* a file has a few chunks on the device while the index is built */
    GPU_SEGMENT = 32 << 10,      /* a chunk then has a segment for about every warp that an H100 runs */
    FIRST_CHUNK = 1 << 20,       /* chunks start small, so that a small file takes little memory */
    LEAST_CHUNK = 64 << 10,      /* holds what a slow pipe gives at a time */
    CHUNK_GROWTH = 8,            /* each size costs an allocation, which stalls a GPU */
    LEAST_READ_AHEAD = 32 << 20, /* a program that writes two FIFOs gets less than this ahead on either */
    CHUNKS_READ_AHEAD = 4,
    MOST_CARRIED = 1000 << 20, /* with a read's secondary alignments in BAM; twice this is under 2 GiB */
    /* While one FIFO's chunk is awaited, the other must have room for mates this many times as long. */
    READ_AHEAD_PER_WAIT = 32,
};

Chunking chunking_on(Device *device, int threads, size_t batch_bases) {
    const DeviceTraits *traits = device_traits(device);
    const size_t batch = BYTES_PER_BASE * batch_bases,
                 size = traits->is_host ? smaller(batch, HOST_CHUNK)
                                        : fit_batch(traits, smaller(BATCHES_PER_GPU_CHUNK * batch, GPU_CHUNK),
                                                    MEMORY_PER_CHUNK);
    return (Chunking){.device = device,
                      .gunzip_device = gunzip_device_for(device),
                      .threads = threads,
                      .chunk_size = size,
                      .segment_size = traits->is_host ? SIZE_MAX : GPU_SEGMENT,
                      .read_ahead = larger(LEAST_READ_AHEAD, CHUNKS_READ_AHEAD * size)};
}

bool chunker_open(Chunker *chunker, Source *source, const char *name, Chunking chunking, Error *error) {
    *chunker = (Chunker){.chunking = chunking,
                         .name = name,
                         .source = source,
                         .queue = queue_open_urgent(chunking.device, error),
                         .syntax.format = chunking.of_pairs ? READS_SEQ : READS_FASTQ};
    source_speed_up(source, chunking.gunzip_device, chunking.threads);
    source_defer_end_check(source);
    return chunker->queue != NULL;
}

void chunker_close(Chunker *chunker) {
    source_close(chunker->source);
    if (chunker->queue) queue_free(chunker->queue, MEMORY_OF(chunker->carried));
    queue_close(chunker->queue);
    buffer_free(&chunker->bam_header);
}

void chunker_free_chunk(const Chunker *chunker, Chunk *chunk) {
    queue_free(chunker->queue, MEMORY_OF(chunk->memory));
    buffer_free(&chunk->starts);
}

/* A chunk that is being filled. */
typedef struct {
    Chunker *chunker;
    Chunk *chunk;
    size_t wanted, size;
} Filling;

/* Leaves room for a last newline. */
static bool start_with_carried(void *context, Error *error) {
    Filling *filling = context;
    const Chunker *chunker = filling->chunker;
    queue_reserve(chunker->queue, &filling->chunk->memory, filling->wanted + 1);
    filling->size = chunker->carried_size;
    queue_copy(chunker->queue, MEMORY_OF(filling->chunk->memory),
               (DeviceMemory){chunker->carried.items, filling->size});
    return queue_wait(chunker->queue, error);
}

/* A pipe may give less than there is room for. The text is at least doubled, so that a long record is not
 * split again and again. */
static bool read_more(Filling *filling, Error *error) {
    Chunker *chunker = filling->chunker;
    const ByteSpan memory = filling->chunk->memory;
    const size_t least = smaller(2 * filling->size + 1, filling->wanted);
    if (chunker->syntax.ended) return true;
    for (size_t got = 0; !chunker->syntax.ended && filling->size < least; filling->size += got)
        if (!source_upload(chunker->source, chunker->queue,
                           SUBSPAN(Byte, memory, filling->size, filling->wanted - filling->size),
                           chunker->chunking.read_ahead / READ_AHEAD_PER_WAIT, &got, &chunker->syntax.ended,
                           error))
            return false;
    if (!chunker->syntax.ended || chunker->syntax.format == READS_BAM) return true;
    const ByteSpan newline = SUBSPAN(Byte, memory, filling->size++, 1);
    return queue_send(chunker->queue, MEMORY_OF(newline), "\n", error) && queue_wait(chunker->queue, error);
}

static bool split_and_carry(void *context, Error *error) {
    const Filling *filling = context;
    Chunker *chunker = filling->chunker;
    Chunk *chunk = filling->chunk;
    const Chunking *chunking = &chunker->chunking;
    const Unsplit text = {SUBSPAN(Byte, chunk->memory, 0, filling->size), chunker->syntax,
                          chunker->syntax.format == READS_BAM ? chunking->bam_mate_rule : chunking->mate_rule,
                          chunking->segment_size};
    if (!split_records(chunker->queue, text, &chunk->starts, &chunker->rest, error)) return false;
    chunk->size = chunker->rest.start;
    const size_t left = chunker->carried_size = filling->size - chunk->size;
    if (left > chunker->carried.length)
        queue_reserve(chunker->queue, &chunker->carried, left + smaller(FIRST_CHUNK, chunking->chunk_size));
    queue_copy(chunker->queue, MEMORY_OF(chunker->carried),
               MEMORY_OF(SUBSPAN(Byte, chunk->memory, chunk->size, left)));
    return queue_wait(chunker->queue, error);
}

static bool fail_on_record(const Chunker *chunker, Error *error) {
    static const char *const FAULTS[] = {
        [SPLIT_CUT_SHORT] = "the file ends inside this record",
        [SPLIT_NO_PLUS_LINE] = "the '+' line is missing",
        [SPLIT_UNEQUAL_LENGTHS] = "the qualities and the bases differ in length",
        [SPLIT_NO_TARGET] = "the '>' line with the target is missing",
        [SPLIT_NO_QUERY] =
            "the '<' line with the query is missing; FASTA needs two files, the targets and the queries",
        [SPLIT_NOT_A_PAIR] = ("a line starts with neither '>' nor '<'; FASTA and FASTQ need two files, the "
                              "targets and the queries"),
    };
    const SplitResult result = chunker->rest.result;
    if (!is_fault(result))
        set_error(error, STATUS_BAD_INPUT, "it is over %zu MiB long; are the files in the right order?",
                  chunker->chunking.max_record_size >> 20);
    else if (chunker->syntax.format == READS_BAM)
        set_error(error, STATUS_BAD_INPUT, "the data is truncated or corrupt");
    else if (result == SPLIT_NO_AT_SIGN)
        fail_on_byte(error, "its start", chunker->rest.first_byte, " where '@' should be");
    else set_error(error, STATUS_BAD_INPUT, "%s", FAULTS[result]);
    locate_error(error, "record %" PRIu64, chunker->records + 1);
    const char *advice = is_fault(result) ? chunker->chunking.advice : chunker->chunking.advice_if_long;
    return chunker->syntax.format != READS_BAM && advice && advise(error, advice);
}

/* bcl2fastq2 writes BGZF without the end block. FASTQ that was cut at the end of a block seldom ends with a
 * whole record, so it is let through once the last record is found whole. Other formats cannot show a cut. */
static bool check_end_block(const Chunker *chunker, Error *error) {
    if (!source_lacks_end_block(chunker->source)) return true;
    if (chunker->syntax.format != READS_FASTQ || !chunker->chunking.notify)
        return fail_on_missing_end_block(chunker->syntax.format == READS_BAM ? "BAM" : "BGZF", error);
    chunker->chunking.notify(
        "warning: %s: BGZF's end block is missing; unless bcl2fastq2 wrote the file, it may be truncated",
        chunker->name);
    return true;
}

/* A chunk's memory stays in step with its text, however little a pipe gives at a time. */
static size_t size_after(const Filling *filling) {
    const size_t size = filling->size >= filling->wanted
                            ? CHUNK_GROWTH * filling->size
                            : larger((size_t)1 << bits_for(filling->size + filling->size / 8), LEAST_CHUNK);
    return smaller(size, filling->chunker->chunking.chunk_size);
}

/* `is_stuck` says that the carried text has just given no record. */
static bool fill_chunk(Chunker *chunker, Chunk *chunk, bool is_stuck, Error *error) {
    Filling filling = {chunker, chunk, larger(chunker->next_size, (is_stuck ? 2 : 1) * chunker->carried_size),
                       0};
    if (!queue_attempt(chunker->queue, start_with_carried, &filling, error) || !read_more(&filling, error))
        return false;
    chunker->next_size = size_after(&filling);
    return queue_attempt(chunker->queue, split_and_carry, &filling, error);
}

/* Of carried text that has given no record. */
static bool is_too_long(const Chunker *chunker) {
    return chunker->carried_size - (chunker->rest.unsplit - chunker->rest.start) >
               chunker->chunking.max_record_size ||
           chunker->carried_size > MOST_CARRIED;
}

static bool find_records(Chunker *chunker, Chunk *chunk, Error *error) {
    if (chunker->next_size == 0) {
        if (!take_reads_start(chunker->source, &chunker->syntax, &chunker->bam_header, error)) return false;
        chunker->next_size = smaller(FIRST_CHUNK, chunker->chunking.chunk_size);
    }
    chunk->starts.size = 0;
    for (bool is_stuck = false; records_in(chunk) == 0; is_stuck = true) {
        if (is_fault(chunker->rest.result)) return fail_on_record(chunker, error);
        if (chunker->syntax.ended && chunker->carried_size == 0) return check_end_block(chunker, error);
        if (!fill_chunk(chunker, chunk, is_stuck, error)) return false;
        if (records_in(chunk) == 0 && is_too_long(chunker)) return fail_on_record(chunker, error);
    }
    return true;
}

bool chunker_next(Chunker *chunker, Chunk *chunk, Error *error) {
    if (!find_records(chunker, chunk, error)) /* what has a remedy is the device's fault, not the file's */
        return error->remedy == REMEDY_NONE && fail_in(error, "%s", chunker->name);
    chunker->records += records_in(chunk);
    chunk->format = chunker->syntax.format;
    chunk->share_read = source_share_read(chunker->source);
    return true;
}
