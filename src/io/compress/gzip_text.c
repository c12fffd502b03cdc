#include "io/compress/gzip_text.h"

#include <zlib.h>

#include "io/compress/codec.h"

typedef struct {
    uint32_t checksum, size;
    bool ends_member;
    MemberEnd stated;
} Part;

/* A word at a time, since stores are scarcer than loads. */
static void spell(const Symbol *symbols, size_t count, const SymbolBytes *meanings, uint8_t *to) {
    const size_t in_words = count - count % sizeof(uint32_t);
    for (size_t i = 0; i < in_words; i += sizeof(uint32_t)) {
        uint32_t word = 0;
        for (size_t k = 0; k < sizeof word; k++) word |= (uint32_t)meanings->of[symbols[i + k]] << 8 * k;
        u32_to_le(word, to + i);
    }
    for (size_t i = in_words; i < count; i++) to[i] = meanings->of[symbols[i]];
}

static void narrow(const Symbol *restrict symbols, size_t count, uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++) to[i] = (uint8_t)symbols[i];
}

/* If the symbols are fewer than a window, the stand-ins that lie before them make up the rest. */
void slide_window(uint8_t window[WINDOW_SIZE], const GzipWalk *walk, SymbolBytes *meanings) {
    for (int i = 0; i < FIRST_STAND_IN; i++) meanings->of[i] = (uint8_t)i;
    memcpy(meanings->of + FIRST_STAND_IN, window, WINDOW_SIZE);
    spell(walk->symbols + walk->count - WINDOW_SIZE, WINDOW_SIZE, meanings, window);
}

/* Spells the symbols up to `end`, a cacheful at a time, and sums them. Only the first part may have
 * stand-ins; one in another spoils its sum. */
static Part spell_part(GzipText *text, const GzipWalk *walk, const SymbolBytes *meanings, size_t end) {
    enum { AT_ONCE = 32 << 10 };
    Part part = {.size = (uint32_t)(end - text->bytes.size)};
    for (Buffer *bytes = &text->bytes; bytes->size < end;) {
        const Text fresh = {bytes->data + bytes->size, smaller(end - bytes->size, AT_ONCE)};
        uint8_t *to = (uint8_t *)bytes->data + bytes->size;
        if (text->parts.size == 0) spell(walk->symbols + bytes->size, fresh.size, meanings, to);
        else narrow(walk->symbols + bytes->size, fresh.size, to);
        part.checksum = gzip_checksum(part.checksum, fresh);
        bytes->size += fresh.size;
    }
    return part;
}

bool gzip_text_make(GzipText *text, const GzipWalk *walk, const SymbolBytes *meanings, Error *error) {
    const MemberEnd *ends = (const MemberEnd *)walk->member_ends.data;
    const size_t end_count = walk->member_ends.size / sizeof *ends;
    if (!buffer_reserve(&text->bytes, walk->count, error)) return false;
    text->last_header = walk->last_header;
    text->position = gzip_walk_position(walk);
    for (size_t i = 0; i <= end_count; i++) {
        Part part = spell_part(text, walk, meanings, i < end_count ? ends[i].symbols : walk->count);
        part.ends_member = i < end_count;
        if (part.ends_member) part.stated = ends[i];
        if (!buffer_append(&text->parts, &part, sizeof part, error)) return false;
    }
    return true;
}

void gzip_text_clear(GzipText *text) {
    text->bytes.size = text->parts.size = 0;
    text->last_header = (GzipHeader){0};
}

void gzip_text_free(GzipText *text) {
    buffer_free(&text->bytes);
    buffer_free(&text->parts);
}

/* Joining the checksum 0, the empty text's, to another leaves that as it is. */
bool gzip_text_check(const GzipText *text, GzipCheck *check, Error *error) {
    if (text->last_header.size > 0) check->last_header = text->last_header;
    for (size_t i = 0; i < text->parts.size / sizeof(Part); i++) {
        const Part *part = (const Part *)text->parts.data + i;
        check->checksum = check->checksum
                              ? (uint32_t)crc32_combine(check->checksum, part->checksum, part->size)
                              : part->checksum;
        check->size += part->size;
        if (!part->ends_member) continue;
        if (check->checksum != part->stated.checksum || check->size != part->stated.size)
            return fail_on_corruption(&GZIP_CODEC, error);
        check->checksum = check->size = 0;
    }
    return true;
}
