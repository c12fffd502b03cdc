#include "io/compress/gzip_text.h"

#include <zlib.h>

#include "io/compress/codec.h"

typedef struct {
    uint32_t checksum, size;
    bool ends_member;
    MemberEnd stated;
} Part;

/* Stores four bytes at a time, since a CPU can do fewer stores than loads in a cycle. */
static void resolve(const Symbol *symbols, size_t count, const SymbolBytes *table, uint8_t *to) {
    const size_t in_words = count - count % sizeof(uint32_t);
    for (size_t i = 0; i < in_words; i += sizeof(uint32_t)) {
        uint32_t word = 0;
        for (size_t k = 0; k < sizeof word; k++) word |= (uint32_t)table->of[symbols[i + k]] << 8 * k;
        u32_to_le(word, to + i);
    }
    for (size_t i = in_words; i < count; i++) to[i] = table->of[symbols[i]];
}

static void narrow(const Symbol *restrict symbols, size_t count, uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++) to[i] = (uint8_t)symbols[i];
}

/* If there are fewer than HISTORY_SIZE symbols, the unresolved back-references that the decoder keeps before
 * them supply the rest from the old history. */
void advance_history(uint8_t history[HISTORY_SIZE], const GzipDecoder *decoder, SymbolBytes *table) {
    for (int i = 0; i < FIRST_UNRESOLVED; i++) table->of[i] = (uint8_t)i;
    memcpy(table->of + FIRST_UNRESOLVED, history, HISTORY_SIZE);
    resolve(decoder->symbols + decoder->count - HISTORY_SIZE, HISTORY_SIZE, table, history);
}

/* Resolves the symbols up to `end`, and takes their checksum. Only the first member can refer to the history.
 * An unresolved back-reference in a later member is damage, and spoils that member's checksum. */
static Part resolve_part(GzipText *text, const GzipDecoder *decoder, const SymbolBytes *table, size_t end) {
    enum { AT_ONCE = 32 << 10 }; /* so that the bytes are still in the cache for the checksum */
    Part part = {.size = (uint32_t)(end - text->bytes.size)};
    for (Buffer *bytes = &text->bytes; bytes->size < end;) {
        const Text fresh = {bytes->data + bytes->size, smaller(end - bytes->size, AT_ONCE)};
        uint8_t *to = (uint8_t *)bytes->data + bytes->size;
        if (text->parts.size == 0) resolve(decoder->symbols + bytes->size, fresh.size, table, to);
        else narrow(decoder->symbols + bytes->size, fresh.size, to);
        part.checksum = gzip_checksum(part.checksum, fresh);
        bytes->size += fresh.size;
    }
    return part;
}

bool gzip_text_make(GzipText *text, const GzipDecoder *decoder, const SymbolBytes *table, Error *error) {
    const MemberEnd *ends = (const MemberEnd *)decoder->member_ends.data;
    const size_t end_count = decoder->member_ends.size / sizeof *ends;
    if (!buffer_reserve(&text->bytes, decoder->count, error)) return false;
    text->last_header = decoder->last_header;
    text->position = gzip_decoder_position(decoder);
    for (size_t i = 0; i <= end_count; i++) {
        Part part = resolve_part(text, decoder, table, i < end_count ? ends[i].symbols : decoder->count);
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

/* Combining the checksum 0 with a later one gives the later one, so that call is saved. */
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
