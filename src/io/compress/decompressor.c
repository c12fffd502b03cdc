#include "io/compress/decompressor.h"

#include <stdlib.h>
#include <string.h>

#include "io/compress/gzip_member.h"

enum {
    INPUT_SIZE = 512 << 10, /* several times the longest gzip header, yet small enough for the cache */
    MOST_AT_ONCE = 1 << 30, /* the libraries count their output in 32 bits */
};

struct Decompressor {
    const StoredFile *file;
    DeviceGunzip *gunzip; /* NULL unless a device is inflating */
    GzipRest rest;        /* what that has left to the host */
    size_t rest_given;
    const Codec *codec;
    void *state;
    ByteCursor in;
    bool file_ended, inside_member, ends_at_cut;
    uint8_t input[INPUT_SIZE];
};

/* A file that ends inside the magic number matches if it has at least `least` bytes of it. Plain text would
 * not start with that many. */
static bool has_magic(Text start, const char *magic, size_t least) {
    const size_t size = smaller(start.size, strlen(magic));
    return size >= least && memcmp(start.data, magic, size) == 0;
}

/* zstd has sixteen magic numbers for frames of metadata, 0x184d2a50 to 0x184d2a5f. */
static bool starts_with_skippable_frame(Text start) {
    return start.size > 0 && (start.data[0] & 0xf0) == 0x50 &&
           starts_with(text_after(start, 1), "\x2a\x4d\x18");
}

/* Text may start with bzip2's "BZh", so the marker of a first block, or of the stream's end, must follow. */
const Codec *codec_for(Text start) {
    if (has_magic(start, "\x1f\x8b", 1)) return &GZIP_CODEC;
    if (has_magic(start, "\x28\xb5\x2f\xfd", 2) || starts_with_skippable_frame(start)) return &ZSTD_CODEC;
    if (has_magic(start, "\xfd\x37zXZ", 1)) return &XZ_CODEC;
    if (!starts_with(start, "BZh") || start.size < 4 || start.data[3] < '1' || start.data[3] > '9')
        return NULL;
    const Text block = {start.data + 4, start.size - 4};
    return has_magic(block, "1AY&SY", 0) || has_magic(block, "\x17rE8P\x90", 0) ? &BZIP2_CODEC : NULL;
}

Decompressor *decompressor_open(const Codec *codec, const StoredFile *file, GunzipDevice device,
                                Error *error) {
    Decompressor *d = calloc(1, sizeof *d);
    if (d) d->state = codec->open();
    if (!d || !d->state) return free(d), fail_out_of_memory(error), NULL;
    d->file = file;
    d->codec = codec;
    d->in.next = d->input;
    if (codec != &GZIP_CODEC || device_gunzip_open(file, device, &d->gunzip, error)) return d;
    decompressor_close(d);
    return NULL;
}

void decompressor_close(Decompressor *decompressor) {
    if (!decompressor) return;
    device_gunzip_close(decompressor->gunzip);
    resumed_member_close(decompressor->rest.member);
    buffer_free(&decompressor->rest.input);
    decompressor->codec->close(decompressor->state);
    free(decompressor);
}

static bool refill(Decompressor *d, Error *error) {
    if (d->file_ended || d->in.left >= LONGEST_GZIP_HEADER) return true;
    d->in.next = memmove(d->input, d->in.next, d->in.left);
    d->in.left += (uint32_t)buffer_give(&d->rest.input, &d->rest_given, (char *)d->input + d->in.left,
                                        INPUT_SIZE - d->in.left);
    size_t got = 0;
    if (!stored_read(d->file, (char *)d->input + d->in.left, INPUT_SIZE - d->in.left, &got, error))
        return false;
    d->in.left += (uint32_t)got;
    d->file_ended = d->in.left < INPUT_SIZE;
    return true;
}

static CodecResult decode(Decompressor *d, ByteCursor *out) {
    if (!d->rest.member) return d->codec->decode(d->state, &d->in, out);
    const CodecResult result = resumed_member_decode(d->rest.member, &d->in, out);
    if (result != CODEC_MEMBER_ENDED) return result;
    resumed_member_close(d->rest.member);
    d->rest.member = NULL;
    return result;
}

static bool run_codec(Decompressor *d, ByteCursor *out, Error *error) {
    const uint32_t room = out->left;
    const bool starved = d->in.left == 0;
    const CodecResult result = decode(d, out);
    d->inside_member = result != CODEC_MEMBER_ENDED;
    if (result == CODEC_OUT_OF_MEMORY) return fail_out_of_memory(error);
    if (result == CODEC_CORRUPT) return fail_on_corruption(d->codec, error);
    if (!d->inside_member || !starved || out->left < room) return true;
    if (!d->ends_at_cut) return fail_on_truncation(d->codec, error);
    d->inside_member = false;
    d->rest.last_header.needs_end_block = true;
    return true;
}

static Text input_ahead(const Decompressor *d) { return (Text){(const char *)d->in.next, d->in.left}; }

static bool skip_padding(Decompressor *d, Error *error) {
    while (d->in.left > 0) {
        if (!check_gzip_padding(input_ahead(d), error)) return false;
        d->in.left = 0;
        if (!refill(d, error)) return false;
    }
    return true;
}

/* Checks what comes next in a gzip file: a member's header, padding, or nothing. */
static bool look_for_gzip_member(Decompressor *d, Error *error) {
    if (starts_gzip_padding(input_ahead(d))) return skip_padding(d, error);
    return d->in.left == 0 || read_gzip_header(input_ahead(d), &d->rest.last_header, error);
}

static bool decompress_on_host(Decompressor *d, char *to, size_t size, size_t *got, Error *error) {
    for (*got = 0; *got < size;) {
        if (!refill(d, error)) return false;
        if (!d->inside_member && d->codec == &GZIP_CODEC && !look_for_gzip_member(d, error)) return false;
        if (!d->inside_member && d->in.left == 0) return true;
        ByteCursor out = {(uint8_t *)to + *got,
                          size - *got < MOST_AT_ONCE ? (uint32_t)(size - *got) : MOST_AT_ONCE};
        if (!run_codec(d, &out, error)) return false;
        *got = (size_t)((char *)out.next - to);
    }
    return true;
}

void decompressor_end_at_cut(Decompressor *decompressor) { decompressor->ends_at_cut = true; }

bool decompressor_lacks_end_block(const Decompressor *decompressor) {
    return decompressor->rest.last_header.needs_end_block;
}

uint64_t decompressor_offset(const Decompressor *decompressor) {
    const Decompressor *d = decompressor;
    return d->gunzip ? device_gunzip_offset(d->gunzip)
                     : (uint64_t)htell(d->file->file) - d->in.left - (d->rest.input.size - d->rest_given);
}

static bool take_over(Decompressor *d, Error *error) {
    const bool taken = device_gunzip_rest(d->gunzip, &d->rest, error);
    device_gunzip_close(d->gunzip);
    d->gunzip = NULL;
    d->inside_member = d->rest.member != NULL;
    return taken;
}

bool decompress(Decompressor *decompressor, char *to, size_t size, size_t *got, Error *error) {
    Decompressor *d = decompressor;
    size_t by_device = 0;
    if (d->gunzip && (!device_gunzip_read(d->gunzip, to, size, &by_device, error) ||
                      (by_device < size && !take_over(d, error))))
        return false;
    if (!decompress_on_host(d, to + by_device, size - by_device, got, error)) return false;
    *got += by_device;
    return true;
}

bool decompressor_take_inflated(Decompressor *decompressor, size_t most, ByteSpan *bytes, Error *error) {
    *bytes = (ByteSpan){0};
    return !decompressor->gunzip || device_gunzip_take(decompressor->gunzip, most, bytes, error);
}
