/* A device that inflates a gzip file gives what zlib compressed, and damage gets the host's messages. */
#include <fcntl.h>
#include <htslib/hts_endian.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "check.h"
#include "device/device_text.h"
#include "io/compress/device_gunzip.h"
#include "io/reads/source.h"

enum { GZIP_WRAPPER = 16, LONGEST_SEGMENT = 9000 };

static void append_byte(Buffer *text, uint32_t byte) {
    CHECK(buffer_append(text, &(uint8_t){(uint8_t)byte}, 1, &test_error));
}

static void deflate_into(Buffer *file, z_stream *stream, Text text, int flush) {
    CHECK(buffer_reserve(file, 4 * text.size + (200 << 10), &test_error));
    stream->next_in = (Bytef *)text.data;
    stream->avail_in = (uInt)text.size;
    stream->next_out = (Bytef *)file->data + file->size;
    stream->avail_out = (uInt)(file->capacity - file->size);
    CHECK(deflate(stream, flush) != Z_STREAM_ERROR && stream->avail_out > 0);
    file->size = (size_t)((char *)stream->next_out - file->data);
}

static gz_header draw_header(void) {
    static Bytef extra[UINT16_MAX], name[] = "reads.fq";
    return (gz_header){.extra = random_below(4) ? NULL : extra,
                       .extra_len = random_below(random_below(8) ? 10 : sizeof extra),
                       .name = random_below(2) ? name : NULL,
                       .comment = random_below(4) ? NULL : name,
                       .hcrc = random_below(4) == 0};
}

/* With little memory, zlib's blocks are short. */
static void append_member(Buffer *file, Text text) {
    static const int STRATEGIES[] =
        {Z_DEFAULT_STRATEGY, Z_DEFAULT_STRATEGY, Z_DEFAULT_STRATEGY, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED},
                     FLUSHES[] = {Z_NO_FLUSH, Z_BLOCK, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH};
    z_stream stream = {0};
    gz_header header = draw_header();
    const int level = (int)random_below(8), memory = 1 + (int)random_below(8);
    CHECK(deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, memory,
                       STRATEGIES[random_below(6)]) == Z_OK &&
          deflateSetHeader(&stream, &header) == Z_OK);
    for (size_t size = 0; (size = random_below(40000)) < text.size; text = text_after(text, size))
        deflate_into(file, &stream, (Text){text.data, size}, FLUSHES[random_below(5)]);
    deflate_into(file, &stream, text, Z_FINISH);
    deflateEnd(&stream);
}

/* Appends one of: bases; noise; letters so unevenly used that some codewords are long; a copy of earlier
 * text, from near or far; or compressed bytes, whose headers mislead the search for a block boundary. */
static void append_segment(Buffer *text) {
    const uint32_t kind = text->size > 0 ? random_below(6) : 0, length = random_below(LONGEST_SEGMENT),
                   distance = 1 + random_below(
                                      (uint32_t)min64(kind == 3 ? 20 : 33000, max64((int64_t)text->size, 1)));
    if (kind == 5) {
        Buffer inner = {0};
        append_member(&inner, text_after(text_in_buffer(text), text->size - distance));
        CHECK(buffer_append(text, inner.data, inner.size, &test_error));
        buffer_free(&inner);
    }
    for (uint32_t i = 0; kind < 5 && i < length; i++)
        append_byte(text, kind == 0   ? (uint8_t) "ACGT"[random_below(4)]
                          : kind == 1 ? random_below(256)
                          : kind == 2 ? (uint32_t)__builtin_ctz(random_below(1 << 20) | 1 << 20)
                                      : (uint8_t)text->data[text->size - distance]);
}

typedef struct {
    Buffer text, file;
} Sample;

static Sample draw_sample(uint32_t segments) {
    Sample sample = {0};
    CHECK(buffer_reserve(&sample.text, 0, &test_error));
    for (uint32_t i = random_below(segments); i > 0; i--) append_segment(&sample.text);
    const uint32_t longest_member = 1000U << 3 * random_below(5);
    Text rest = text_in_buffer(&sample.text);
    for (size_t size = 0; (size = random_below(8) ? random_below(longest_member) : 0) < rest.size;
         rest = text_after(rest, size))
        append_member(&sample.file, (Text){rest.data, size});
    append_member(&sample.file, rest);
    return sample;
}

static void sample_free(Sample *sample) {
    buffer_free(&sample->text);
    buffer_free(&sample->file);
}

/* Stops after `most` bytes. */
static bool gunzip(Text file, GunzipDevice device, size_t most, Buffer *text, Error *error) {
    Source *source = source_open(temporary_file(file), DECODE_COMPRESSION, error);
    bool good = source != NULL;
    if (good) source_speed_up(source, device, 1);
    text->size = 0;
    for (bool ended = false; good && !ended && text->size < most;)
        good = source_read(source, text, 1 + random_below(20000), &ended, error);
    source_close(source);
    return good;
}

static bool gunzip_on_host(Text file, Buffer *text, Error *error) {
    return gunzip(file, (GunzipDevice){0}, SIZE_MAX, text, error);
}

/* The file takes from one round to dozens. */
static bool gunzip_on_device(Text file, size_t most, Buffer *text, Error *error) {
    return gunzip(file, (GunzipDevice){test_device(), 64 + (32 * file.size >> random_below(9))}, most, text,
                  error);
}

static void any_gzip_file_in_any_pieces_gives_its_text(void) {
    Buffer text = {0};
    for (int round = 0; round < case_count(100); round++) {
        Sample sample = draw_sample(case_count(100) < 10 ? 5 : round % 8 ? 30 : 400);
        CHECK(gunzip_on_device(text_in_buffer(&sample.file), SIZE_MAX, &text, &test_error));
        CHECK(same_text(text_in_buffer(&text), text_in_buffer(&sample.text)));
        CHECK(gunzip_on_device(text_in_buffer(&sample.file), 1, &text,
                               &test_error)); /* closing early must not hang */
        sample_free(&sample);
    }
    buffer_free(&text);
}

static void text_stays_on_the_device_after_a_peek(void) {
    enum { PEEKED = 100, SIZE = 20000 };
    Buffer text = {0}, file = {0}, read = {0};
    for (int i = 0; i < SIZE; i++) append_byte(&text, (uint8_t) "ACGT"[random_below(4)]);
    z_stream stream = {0};
    CHECK(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    deflate_into(&file, &stream, text_in_buffer(&text), Z_FINISH);
    deflateEnd(&stream);
    Source *source = source_open(temporary_file(text_in_buffer(&file)), DECODE_COMPRESSION, &test_error);
    CHECK(source);
    source_speed_up(source, (GunzipDevice){test_device(), 5 * SIZE}, 1);
    ByteSpan rest;
    bool ended = false;
    CHECK(source_read(source, &read, PEEKED, &ended, &test_error) &&
          source_take_inflated(source, test_device(), SIZE, &rest, &test_error) &&
          queue_append(test_queue(), MEMORY_OF(rest), &read, &test_error));
    CHECK(same_text(text_in_buffer(&read), text_in_buffer(&text)));
    source_close(source);
    buffer_free(&text);
    buffer_free(&file);
    buffer_free(&read);
}

/* Both readers give the same message for truncation, and for data after the last member. They may notice a
 * flipped bit at different points, so there only the status must
 * agree. */
static void a_device_and_its_thread_refuse_the_damaged_gzip_that_the_host_refuses(void) {
    enum { CUT, FOLLOWED, FLIPPED, KINDS, MAGIC = 2, TRAILER = 8 };
    Buffer on_device = {0}, on_host = {0};
    for (int round = 0; round < KINDS * case_count(120); round++) {
        Sample sample = draw_sample(6);
        Error of_device = {0}, of_host = {0};
        const size_t reach = sample.file.size - MAGIC,
                     at = sample.file.size - 1 -
                          random_below((uint32_t)(random_below(2) ? reach : TRAILER + 1));
        if (round % KINDS == CUT) sample.file.size = at;
        if (round % KINDS == FOLLOWED) append_byte(&sample.file, random_below(2) ? 0x1f : 0);
        if (round % KINDS == FLIPPED) ((uint8_t *)sample.file.data)[at] ^= (uint8_t)(1 << random_below(8));
        const bool good = gunzip_on_host(text_in_buffer(&sample.file), &on_host, &of_host);
        CHECK_EQUAL(gunzip_on_device(text_in_buffer(&sample.file), SIZE_MAX, &on_device, &of_device), good);
        CHECK(!good || same_text(text_in_buffer(&on_device), text_in_buffer(&on_host)));
        CHECK(of_device.status == of_host.status);
        CHECK(round % KINDS == FLIPPED || strcmp(of_device.message, of_host.message) == 0);
        sample_free(&sample);
    }
    buffer_free(&on_device);
    buffer_free(&on_host);
}

/* The longer padding outlasts each reader's buffer. */
static void zeros_may_pad_a_gzip_file_but_only_at_its_end(void) {
    static const size_t PADDINGS[] = {1, 511, 600000};
    Buffer text = {0};
    for (size_t i = 0; i < sizeof PADDINGS / sizeof *PADDINGS; i++) {
        Sample sample = draw_sample(4);
        Error of_device = {0}, of_host = {0};
        CHECK(buffer_reserve(&sample.file, PADDINGS[i], &test_error));
        memset(sample.file.data + sample.file.size, 0, PADDINGS[i]);
        sample.file.size += PADDINGS[i];
        CHECK(gunzip_on_host(text_in_buffer(&sample.file), &text, &test_error) &&
              same_text(text_in_buffer(&text), text_in_buffer(&sample.text)));
        CHECK(gunzip_on_device(text_in_buffer(&sample.file), SIZE_MAX, &text, &test_error) &&
              same_text(text_in_buffer(&text), text_in_buffer(&sample.text)));
        append_member(&sample.file, text_of("more"));
        CHECK(!gunzip_on_host(text_in_buffer(&sample.file), &text, &of_host) &&
              strstr(of_host.message, "other data"));
        CHECK(!gunzip_on_device(text_in_buffer(&sample.file), SIZE_MAX, &text, &of_device) &&
              strstr(of_device.message, "other data"));
        sample_free(&sample);
    }
    buffer_free(&text);
}

/* Makes a file of random bases, in members that each have several blocks. */
static Sample sample_of_bases(size_t member_size, int members, int memory) {
    Sample sample = {0};
    for (int i = 0; i < members; i++) {
        const size_t start = sample.text.size;
        z_stream stream = {0};
        while (sample.text.size < start + member_size)
            append_byte(&sample.text, (uint8_t) "ACGT"[random_below(4)]);
        CHECK(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, memory, Z_DEFAULT_STRATEGY) ==
              Z_OK);
        deflate_into(&sample.file, &stream, text_after(text_in_buffer(&sample.text), start), Z_FINISH);
        deflateEnd(&stream);
    }
    return sample;
}

typedef struct {
    StoredFile *file;
    DeviceGunzip *gunzip;
} Opened;

static Opened open_on_device(const char *path, size_t round_size) {
    static StoredFile file;
    Opened opened = {&file, NULL};
    CHECK(stored_open(&file, path, &test_error) &&
          device_gunzip_open(&file, (GunzipDevice){test_device(), round_size}, &opened.gunzip, &test_error) &&
          opened.gunzip);
    return opened;
}

static void close_on_device(Opened opened) {
    opened.file->interrupted = true;
    device_gunzip_close(opened.gunzip);
    hclose_abruptly(opened.file->file);
}

/* Asks for `more` bytes than the text has. */
static void check_gives(Opened opened, Text text, size_t more) {
    char *inflated = malloc(text.size + more);
    size_t got = 0;
    CHECK(inflated && device_gunzip_read(opened.gunzip, inflated, text.size + more, &got, &test_error));
    CHECK(same_text((Text){inflated, got}, text));
    free(inflated);
}

/* What the device left to the host would be right all the same, but slow. The pieces are far shorter than the
 * history, as long as it, and longer. */
static void the_device_inflates_all_of_an_ordinary_file(void) {
    const size_t member_size = (size_t)case_count(400000);
    for (int memory = 2; memory < 9; memory += 3) {
        Sample sample = sample_of_bases(member_size, 3, memory);
        const Opened opened = open_on_device(temporary_file(text_in_buffer(&sample.file)), 3 * member_size);
        check_gives(opened, text_in_buffer(&sample.text), 1);
        CHECK_EQUAL(device_gunzip_offset(opened.gunzip), sample.file.size);
        close_on_device(opened);
        sample_free(&sample);
    }
}

static void a_device_thread_gives_what_a_pipe_has_without_waiting_for_more(void) {
    Sample sample = sample_of_bases(3000, 2, 8);
    int ends[2];
    CHECK(pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) >= 0);
    const Opened opened = open_on_device("-", 1 << 20);
    for (int turn = 0; turn < 2; turn++) {
        CHECK_EQUAL(write(ends[1], sample.file.data, sample.file.size), sample.file.size);
        check_gives(opened, text_in_buffer(&sample.text), 0);
    }
    close_on_device(opened);
    close(ends[1]);
    sample_free(&sample);
}

static void quick_bgzf_blocks_hold_any_bytes_and_need_their_end_block(void) {
    static char block[BGZF_MAX_BLOCK_SIZE];
    Buffer text = {0}, file = {0}, back = {0};
    for (int round = 0; round < 12; round++) {
        const size_t start = text.size, wanted = round < 6 ? BGZF_BLOCK_SIZE : (size_t)1 << 3 * (round - 6);
        while (text.size < start + wanted) append_byte(&text, random_below(256 >> round % 3 * 4));
        const size_t size = compress_bgzf_quickly(text_after(text_in_buffer(&text), start), block);
        CHECK_EQUAL(le_to_u16((const uint8_t *)block + 16) + 1, size);
        CHECK(buffer_append(&file, block, size, &test_error));
    }
    CHECK(!gunzip_on_device(text_in_buffer(&file), SIZE_MAX, &back, &test_error) &&
          strstr(test_error.message, "end block"));
    CHECK(buffer_append(&file, block, compress_bgzf_quickly(text_of(""), block), &test_error));
    CHECK(gunzip_on_device(text_in_buffer(&file), SIZE_MAX, &back, &test_error) &&
          same_text(text_in_buffer(&back), text_in_buffer(&text)));
    CHECK(gunzip_on_host(text_in_buffer(&file), &back, &test_error) &&
          same_text(text_in_buffer(&back), text_in_buffer(&text)));
    buffer_free(&text);
    buffer_free(&file);
    buffer_free(&back);
}

/* Each round keeps an allocation, so that the compressor's memory gets a new address. The text repeats from
 * its third byte on, which is the byte whose hash ISA-L 2.30 gets wrong. */
static void quick_bgzf_blocks_do_not_depend_on_addresses(void) {
    enum { ROUNDS = 600, APART = 1 << 16 };
    static char first[BGZF_MAX_BLOCK_SIZE], again[BGZF_MAX_BLOCK_SIZE];
    char text[60];
    void *kept[ROUNDS];
    for (size_t i = 0; i < sizeof text; i++) text[i] = (char)(i < 30 ? 'A' + i : 'A' + i - 28);
    const size_t size = compress_bgzf_quickly((Text){text, sizeof text}, first);
    for (int round = 0; round < ROUNDS; round++) {
        kept[round] = malloc(APART);
        CHECK(compress_bgzf_quickly((Text){text, sizeof text}, again) == size &&
              memcmp(first, again, size) == 0);
    }
    for (int round = 0; round < ROUNDS; round++) free(kept[round]);
}

static const Test TESTS[] = {
    TEST(any_gzip_file_in_any_pieces_gives_its_text),
    TEST(text_stays_on_the_device_after_a_peek),
    TEST(a_device_and_its_thread_refuse_the_damaged_gzip_that_the_host_refuses),
    TEST(zeros_may_pad_a_gzip_file_but_only_at_its_end),
    TEST(the_device_inflates_all_of_an_ordinary_file),
    TEST(a_device_thread_gives_what_a_pipe_has_without_waiting_for_more),
    TEST(quick_bgzf_blocks_hold_any_bytes_and_need_their_end_block),
    TEST(quick_bgzf_blocks_do_not_depend_on_addresses),
    {0},
};
REGISTER_TESTS(TESTS)
