#include "io/reads/source.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/compress/decompressor.h"
#include "io/file/descriptor.h"
#include "io/reads/cram_reads.h"

/* Files in /proc and /sys claim a size of 0 or of one page, whatever they hold. */
enum { DOUBTFUL_SIZE = 4096 };

struct Source {
    StoredFile stored;
    Decoding decoding;
    GunzipDevice gunzip_device;
    Decompressor *decompressor;
    CramReads *cram;
    bool detected, text_started, defers_end_check;
    Buffer peeked;
    size_t peeked_given;
};

Source *source_open(const char *path, Decoding decoding, Error *error) {
    Source *source = calloc(1, sizeof *source);
    if (!source) return fail_out_of_memory(error), NULL;
    if (!stored_open(&source->stored, path, error)) return free(source), NULL;
    source->decoding = decoding;
    return source;
}

void source_close(Source *source) {
    if (!source) return;
    source_interrupt(source);
    decompressor_close(source->decompressor);
    if (source->cram) cram_reads_close(source->cram);
    else hclose_abruptly(source->stored.file);
    buffer_free(&source->peeked);
    free(source);
}

void source_speed_up(Source *source, GunzipDevice device, int threads) {
    if (!source->detected) source->gunzip_device = device;
    source->stored.threads = threads;
}

void source_interrupt(Source *source) { source->stored.interrupted = true; }

static bool detect_encoding(Source *source, Error *error) {
    char magic[MAGIC_SIZE];
    Text start = {magic, 0};
    if (source->detected || source->decoding == DECODE_NOTHING) return true;
    if (!stored_peek(&source->stored, magic, sizeof magic, &start.size, error)) return false;
    const Codec *codec = codec_for(start);
    source->detected = true;
    if (source->decoding == DECODE_CRAM && starts_as_cram(start))
        return (source->cram = cram_reads_open(source->stored.file, error)) != NULL;
    if (codec) source->decompressor = decompressor_open(codec, &source->stored, source->gunzip_device, error);
    return !codec || source->decompressor;
}

/* A file that has shrunk keeps its first size, so that reading the lost part fails. */
int source_plain_file(const Source *source, uint64_t *size) {
    const StoredFile *stored = &source->stored;
    if (!stored->from_start || source->decompressor || source->cram || stored->size <= DOUBTFUL_SIZE)
        return -1;
    *size = (uint64_t)max64(stored->size, stored_size_now(stored));
    return stored->descriptor;
}

bool source_is_regular_file(const Source *source) { return source->stored.size >= 0; }

double source_share_read(const Source *source) {
    if (source->stored.size <= 0) return 0;
    const uint64_t offset = source->decompressor ? decompressor_offset(source->decompressor)
                                                 : (uint64_t)htell(source->stored.file);
    return (double)offset / (double)source->stored.size;
}

static bool decode(Source *source, SharedRead read, size_t *got, Error *error) {
    if (!source->cram && !source->decompressor) return shared_read(&source->stored, read, got, error);
    if (!(source->cram ? cram_reads_as_bam(source->cram, read.to, read.size, got, error)
                       : decompress(source->decompressor, read.to, read.size, got, error)))
        return false;
    if (read.arrived) read.arrived(read.job, read.to, *got);
    return true;
}

/* A file that was cut between two records, or two compressed members, ends like a whole one. */
static bool read_decoded(Source *source, SharedRead read, size_t *got, Error *error) {
    return detect_encoding(source, error) && decode(source, read, got, error) &&
           (*got == read.size || stored_size_now(&source->stored) >= source->stored.size ||
            fail_on_shrinking(error));
}

bool source_peek(Source *source, size_t size, Text *ahead, Error *error) {
    Buffer *peeked = &source->peeked;
    if (source->peeked_given == peeked->size) source->peeked_given = peeked->size = 0;
    const size_t lacking = left_of(source->peeked_given + size, peeked->size);
    size_t got = 0;
    if (!buffer_reserve(peeked, lacking, error) ||
        !read_decoded(source, (SharedRead){.to = peeked->data + peeked->size, .size = lacking}, &got, error))
        return false;
    peeked->size += got;
    *ahead = (Text){peeked->data + source->peeked_given, size - (lacking - got)};
    return true;
}

void source_defer_end_check(Source *source) { source->defers_end_check = true; }

void source_end_at_cut(Source *source) {
    if (source->decompressor) decompressor_end_at_cut(source->decompressor);
}

bool source_lacks_end_block(const Source *source) {
    return source->decompressor && decompressor_lacks_end_block(source->decompressor);
}

bool fail_on_missing_end_block(const char *format, Error *error) {
    return fail(error, STATUS_BAD_INPUT, "truncated %s: the end block is missing", format);
}

bool source_read_in_parts(Source *source, SharedRead read, size_t *got, Error *error) {
    const size_t peeked = buffer_give(&source->peeked, &source->peeked_given, read.to, read.size);
    if (read.arrived) read.arrived(read.job, read.to, peeked);
    if (!read_decoded(source, (SharedRead){read.to + peeked, read.size - peeked, read.arrived, read.job}, got,
                      error))
        return false;
    *got += peeked;
    return *got == read.size || source->defers_end_check || !source_lacks_end_block(source) ||
           fail_on_missing_end_block("BGZF", error);
}

bool source_read_into(Source *source, char *to, size_t size, size_t *got, Error *error) {
    return source_read_in_parts(source, (SharedRead){.to = to, .size = size}, got, error);
}

bool source_read(Source *source, Buffer *bytes, size_t size, bool *ended, Error *error) {
    size_t got = 0;
    if (!buffer_reserve(bytes, size, error) ||
        !source_read_into(source, bytes->data + bytes->size, size, &got, error))
        return false;
    bytes->size += got;
    *ended = got < size;
    return true;
}

bool source_read_text(Source *source, Buffer *text, size_t size, bool *ended, Error *error) {
    const size_t before = text->size;
    if (!source_read(source, text, size, ended, error)) return false;
    const Text fresh = {text->data + before, text->size - before};
    if (!source->text_started && !check_is_text(fresh, error)) return false;
    if (!source->text_started && starts_with(fresh, BYTE_ORDER_MARK))
        memset(text->data + before, '\n', strlen(BYTE_ORDER_MARK));
    source->text_started = true;
    for (char *c = text->data + before; c < text->data + text->size; c++) *c = (char)(*c == '\r' ? '\n' : *c);
    return !*ended || buffer_append(text, "\n", 1, error);
}

bool source_take_inflated(Source *source, const Device *device, size_t most, ByteSpan *bytes, Error *error) {
    *bytes = (ByteSpan){0};
    return !source->decompressor || source->peeked_given < source->peeked.size ||
           device != source->gunzip_device.device ||
           decompressor_take_inflated(source->decompressor, most, bytes, error);
}
