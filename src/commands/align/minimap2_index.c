/* An .mmi file has one or more parts, each laid out so, in little-endian numbers of 32 bits:
 *
 *     the magic; w, k, bucket bits, contigs, flags
 *     for each contig:  a byte with the name's size, the name, the length
 *     for each bucket:  n, then n positions of 8 bytes; n, then n hash entries of 16 bytes
 *     all bases, eight to a number, the first in the low bits: 0 to 3 for ACGT, and 4 for anything else */
#include "commands/align/minimap2_index.h"

#include <htslib/hts_endian.h>

#include "commands/align/joined_contigs.h"

enum { MAGIC, WINDOW, KMER, BUCKET_BITS, CONTIGS, FLAGS, HEADER_NUMBERS };

enum {
    NUMBER_SIZE = 4,
    BASES_PER_NUMBER = 8,
    POSITION_SIZE = 8,
    HASH_ENTRY_SIZE = 16,
    MOST_BUCKET_BITS = 30, /* minimap2 counts buckets in an int */
    FLAG_NO_SEQUENCES = 2,
    SKIPPED_AT_ONCE = 1 << 18, /* bytes, which stay in the cache */
};

typedef struct {
    Source *source;
    Buffer bytes; /* the last that were taken */
    bool has_unknown_bases;
} Reader;

static bool take_bytes(Reader *reader, size_t size, Error *error) {
    bool ended = false;
    reader->bytes.size = 0;
    return source_read(reader->source, &reader->bytes, size, &ended, error) &&
           (!ended || fail(error, STATUS_BAD_INPUT, "this index of minimap2 is truncated"));
}

static uint32_t word_at(const Reader *reader, size_t offset) {
    return le_to_u32((const uint8_t *)reader->bytes.data + offset);
}

static bool list_contig(Reader *reader, JoinedContigs *list, Error *error) {
    if (!take_bytes(reader, 1, error)) return false;
    const size_t name_size = (uint8_t)reader->bytes.data[0];
    return take_bytes(reader, name_size + NUMBER_SIZE, error) &&
           joined_contigs_list(list, (Text){reader->bytes.data, name_size}, word_at(reader, name_size),
                               error);
}

static bool skip_array(Reader *reader, size_t item_size, Error *error) {
    if (!take_bytes(reader, NUMBER_SIZE, error)) return false;
    for (size_t left = word_at(reader, 0) * item_size; left > 0; left -= reader->bytes.size)
        if (!take_bytes(reader, smaller(left, SKIPPED_AT_ONCE), error)) return false;
    return true;
}

static bool read_bases(void *context, int64_t first, size_t count, uint64_t *words, Error *error) {
    static const uint8_t CODES[] = {1, 2, 4, 8, CODE_N};
    (void)first;
    Reader *reader = context;
    if (!take_bytes(reader, (count + BASES_PER_NUMBER - 1) / BASES_PER_NUMBER * NUMBER_SIZE, error))
        return false;
    const uint8_t *bytes = (const uint8_t *)reader->bytes.data;
    uint64_t word = 0;
    for (size_t i = 0; i < reader->bytes.size; i++) {
        const size_t earlier = smaller(bytes[i] & 15, sizeof CODES - 1),
                     later = smaller(bytes[i] >> 4, sizeof CODES - 1);
        reader->has_unknown_bases |= CODES[earlier] == CODE_N || CODES[later] == CODE_N;
        word = word << 2 * BITS_PER_BASE | CODES[earlier] << BITS_PER_BASE | CODES[later];
        words[i / sizeof word] = word << 8 * (sizeof word - 1 - i % sizeof word);
    }
    return true;
}

static bool read_part(Reader *reader, JoinedContigs *list, ReferenceBuilder *builder, Error *error) {
    if (!take_bytes(reader, HEADER_NUMBERS * NUMBER_SIZE, error)) return false;
    const uint32_t contigs = word_at(reader, CONTIGS * NUMBER_SIZE),
                   bucket_bits = word_at(reader, BUCKET_BITS * NUMBER_SIZE);
    if (!starts_with(text_in_buffer(&reader->bytes), MINIMAP2_MAGIC) || bucket_bits > MOST_BUCKET_BITS)
        return fail(error, STATUS_BAD_INPUT, "this index of minimap2 is corrupt");
    if (word_at(reader, FLAGS * NUMBER_SIZE) & FLAG_NO_SEQUENCES)
        return fail(
            error, STATUS_BAD_INPUT,
            "this index of minimap2 was made with --idx-no-seq, and has no bases; give the FASTA file");
    for (uint32_t i = 0; i < contigs; i++)
        if (!list_contig(reader, list, error)) return false;
    for (uint32_t bucket = 0; bucket < 1U << bucket_bits; bucket++)
        if (!skip_array(reader, POSITION_SIZE, error) || !skip_array(reader, HASH_ENTRY_SIZE, error))
            return false;
    return joined_contigs_read(list, builder, read_bases, reader, error);
}

bool read_minimap2_index(ReferenceBuilder *builder, Source *source, Error *error) {
    Reader reader = {.source = source};
    bool read = true;
    for (Text ahead = text_of(MINIMAP2_MAGIC); read && ahead.size > 0;) {
        JoinedContigs list = {0};
        read = read_part(&reader, &list, builder, error) && source_peek(source, 1, &ahead, error);
        joined_contigs_free(&list);
    }
    builder->file->respelled = reader.has_unknown_bases;
    buffer_free(&reader.bytes);
    return read;
}
