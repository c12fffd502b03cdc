#include "io/compress/gzip_walk.h"

#include <stdlib.h>

#include "io/compress/codec.h"
#include "io/file/descriptor.h"

/* Little enough to stay in the cache. A step starts with at least STEP_SIZE of it, which any header fits. */
enum { INPUT_SIZE = 256 << 10, STEP_SIZE = BITS_OVERRUN };

bool gzip_walk_open(GzipWalk *walk, int descriptor, uint64_t file_size, size_t room, Error *error) {
    walk->room = room;
    walk->descriptor = descriptor;
    walk->file_size = file_size;
    if (!buffer_reserve(&walk->input, INPUT_SIZE + BITS_OVERRUN, error)) return false;
    Symbol *window = malloc((WINDOW_SIZE + room + SYMBOLS_OVERRUN) * sizeof *window);
    if (!window) return fail_out_of_memory(error);
    for (int i = 0; i < WINDOW_SIZE; i++) window[i] = (Symbol)(FIRST_STAND_IN + i);
    walk->symbols = window + WINDOW_SIZE;
    return true;
}

void gzip_walk_free(GzipWalk *walk) {
    if (walk->symbols) free(walk->symbols - WINDOW_SIZE);
    buffer_free(&walk->member_ends);
    buffer_free(&walk->input);
}

void gzip_walk_empty(GzipWalk *walk) {
    walk->count = walk->member_ends.size = 0;
    walk->last_header = (GzipHeader){0};
}

static bool load_input(GzipWalk *walk, uint64_t position, Error *error) {
    walk->input_offset = position / 8;
    walk->input.size = (size_t)min64(INPUT_SIZE, (int64_t)(walk->file_size - walk->input_offset));
    walk->bits = (Bits){(const uint8_t *)walk->input.data, position % 8};
    memset(walk->input.data + walk->input.size, 0, BITS_OVERRUN);
    return read_stretch(walk->descriptor, (off_t)walk->input_offset, walk->input.data, walk->input.size,
                        error);
}

static bool holds_the_last_byte(const GzipWalk *walk) {
    return walk->input_offset + walk->input.size == walk->file_size;
}

/* So many bytes, or the rest of the file. */
static bool have_ahead(GzipWalk *walk, size_t size, Error *error) {
    return walk->bits.at / 8 + size <= walk->input.size || holds_the_last_byte(walk) ||
           load_input(walk, gzip_walk_position(walk), error);
}

/* The byte of the input past which no step may start. */
static size_t end_of_steps(const GzipWalk *walk) {
    return holds_the_last_byte(walk) ? walk->input.size : walk->input.size - STEP_SIZE;
}

bool gzip_walk_start(GzipWalk *walk, uint64_t position, Error *error) {
    gzip_walk_empty(walk);
    walk->state = position == 0 ? BEFORE_MEMBER : BEFORE_BLOCK;
    return load_input(walk, position, error);
}

/* A failed read is met again by whoever starts here without guessing. */
bool gzip_walk_guess_start(GzipWalk *walk, uint64_t first, uint64_t end) {
    for (Error ignored; first < end && gzip_walk_start(walk, first, &ignored);) {
        const size_t searched =
            (size_t)min64((int64_t)(end - 8 * walk->input_offset), 8 * (int64_t)end_of_steps(walk));
        if (first == 0 || find_landmark(&walk->bits, searched)) return true;
        first = 8 * walk->input_offset + searched;
    }
    return false;
}

static bool pass_header(GzipWalk *walk, Error *error) {
    if (!have_ahead(walk, LONGEST_GZIP_HEADER, error) ||
        !read_gzip_header(text_after(text_in_buffer(&walk->input), walk->bits.at / 8), &walk->last_header,
                          error))
        return false;
    walk->bits.at += 8 * walk->last_header.size;
    walk->state = BEFORE_BLOCK;
    return true;
}

static bool pass_trailer(GzipWalk *walk, Error *error) {
    MemberEnd end = {.symbols = walk->count};
    skip_to_byte(&walk->bits);
    end.checksum = take_bits(&walk->bits, 32);
    end.size = take_bits(&walk->bits, 32);
    walk->state = BEFORE_MEMBER;
    return buffer_append(&walk->member_ends, &end, sizeof end, error);
}

static bool enter_block(GzipWalk *walk, Error *error) {
    walk->state = INSIDE_BLOCK;
    return inflate_start(&walk->inflater, &walk->bits) || fail_on_corruption(&GZIP_CODEC, error);
}

static bool go_through_block(GzipWalk *walk, Error *error) {
    Symbol *out = walk->symbols + walk->count;
    const InflateResult result =
        inflate_more(&walk->inflater, &walk->bits, end_of_steps(walk), &out, walk->symbols + walk->room);
    walk->count = (size_t)(out - walk->symbols);
    if (result == INFLATE_BLOCK_ENDED)
        walk->state = walk->inflater.block.last ? BEFORE_TRAILER : BEFORE_BLOCK;
    return result != INFLATE_CORRUPT || fail_on_corruption(&GZIP_CODEC, error);
}

/* Zeros follow the file's end, so what is made of them is put down to that. */
static bool take_step(GzipWalk *walk, Error *error) {
    static bool (*const STEPS[])(GzipWalk *, Error *) = {[BEFORE_MEMBER] = pass_header,
                                                         [BEFORE_BLOCK] = enter_block,
                                                         [INSIDE_BLOCK] = go_through_block,
                                                         [BEFORE_TRAILER] = pass_trailer};
    const bool taken = STEPS[walk->state](walk, error);
    return gzip_walk_position(walk) > 8 * walk->file_size ? fail_on_truncation(&GZIP_CODEC, error) : taken;
}

/* Empty members take memory too. */
static bool is_full(const GzipWalk *walk) {
    return walk->count + walk->member_ends.size / sizeof(Symbol) >= walk->room;
}

bool gzip_walk_to(GzipWalk *walk, uint64_t end, bool *arrived, Error *error) {
    for (;;) {
        const uint64_t position = gzip_walk_position(walk);
        if (!have_ahead(walk, STEP_SIZE, error)) return false;
        *arrived = walk->state == BEFORE_MEMBER
                       ? position == 8 * walk->file_size
                       : walk->state == BEFORE_BLOCK && position >= end && is_landmark(walk->bits);
        if (*arrived || is_full(walk)) return true;
        if (!take_step(walk, error)) return false;
    }
}
