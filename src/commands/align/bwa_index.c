/* The files are:
 *
 *     .ann    "BASES CONTIGS SEED", then for each contig "GI NAME COMMENT" and "OFFSET LENGTH RUNS"
 *     .amb    "BASES CONTIGS RUNS", then "OFFSET LENGTH LETTER" for each run of a letter other than ACGT
 *     .pac    all bases, four to a byte, the first in the high bits, and random ones in those runs; then up
 *             to two bytes that say how many the last byte has */
#include "commands/align/bwa_index.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "commands/align/joined_contigs.h"
#include "engine/map/pack_bases.h"
#include "io/reads/source.h"

enum {
    BASES_PER_BYTE = 4,
    TEXT_AT_ONCE = 1 << 16,
    LONGEST_LINE = 1 << 20, /* far over any FASTA header, and stops a wrong file from filling memory */
    MOST_DIGITS = 18,       /* that 64 bits always hold */
};

typedef struct {
    Interval bases;
    uint8_t code;
} AmbiguousRun;

typedef struct {
    Source *source; /* of the file in hand */
    Buffer bytes;
    size_t bytes_taken;
    bool ended;

    JoinedContigs contigs;
    Buffer runs; /* of AmbiguousRun, in order */
    size_t next_run;
    ReferenceBuilder *builder;
} Reader;

const char *bwa_file_path(const char *prefix, BwaFile file, char path[PATH_MAX]) {
    static const char *const ENDINGS[] = {"ann", "amb", "pac"};
    snprintf(path, PATH_MAX, "%s.%s", prefix, ENDINGS[file]);
    return path;
}

bool find_bwa_index(const char *given, char prefix[PATH_MAX]) {
    char path[PATH_MAX];
    for (const char *const *ending = (const char *[]){".64", "", NULL}; *ending; ending++)
        if (snprintf(prefix, PATH_MAX, "%s%s", given, *ending) < PATH_MAX - (int)sizeof ".ann" &&
            access(bwa_file_path(prefix, BWA_CONTIGS, path), F_OK) == 0)
            return true;
    return false;
}

static bool fail_as_corrupt(Error *error) {
    return fail(error, STATUS_BAD_INPUT, "this file of bwa's index is truncated or corrupt");
}

static bool fail_as_stranger(Error *error) {
    return fail(error, STATUS_BAD_INPUT, "this file is truncated, or not of the same index as the .ann file");
}

/* Takes the next line that is not blank. It lasts until the next call. */
static bool take_line(Reader *reader, Text *line, Error *error) {
    Buffer *bytes = &reader->bytes;
    for (*line = (Text){0}; line->size == 0;) {
        Text rest = {bytes->data + reader->bytes_taken, bytes->size - reader->bytes_taken};
        if (rest.size > 0 && memchr(rest.data, '\n', rest.size)) {
            *line = take_until(&rest, '\n');
            reader->bytes_taken = bytes->size - rest.size;
            continue;
        }
        if (reader->ended || rest.size > LONGEST_LINE) return fail_as_corrupt(error);
        if (rest.size > 0) memmove(bytes->data, rest.data, rest.size);
        bytes->size = rest.size;
        reader->bytes_taken = 0;
        if (!source_read_text(reader->source, bytes, TEXT_AT_ONCE, &reader->ended, error)) return false;
    }
    return true;
}

/* Takes the next line, and reads the numbers that it starts with. `rest` gets what follows them. */
static bool take_numbers(Reader *reader, int64_t *numbers, int count, Text *rest, Error *error) {
    if (!take_line(reader, rest, error)) return false;
    for (int i = 0; i < count; i++) {
        const Text digits = take_until(rest, ' ');
        if (digits.size == 0 || digits.size > MOST_DIGITS) return fail_as_corrupt(error);
        numbers[i] = 0;
        for (size_t at = 0; at < digits.size; at++) {
            if (!isdigit((unsigned char)digits.data[at])) return fail_as_corrupt(error);
            numbers[i] = 10 * numbers[i] + (digits.data[at] - '0');
        }
    }
    return true;
}

static bool list_contig(Reader *reader, Buffer *name, Error *error) {
    int64_t unused = 0, offset_and_length[2];
    Text rest;
    return take_numbers(reader, &unused, 1, &rest, error) &&
           buffer_set_string(name, take_until(&rest, ' '), error) &&
           take_numbers(reader, offset_and_length, 2, &rest, error) &&
           (offset_and_length[0] == reader->contigs.bases || fail_as_corrupt(error)) &&
           joined_contigs_list(&reader->contigs, text_of(name->data), offset_and_length[1], error);
}

static bool read_contigs(Reader *reader, Error *error) {
    enum { BASES, CONTIGS, TOTALS };
    int64_t totals[TOTALS];
    Text rest;
    Buffer name = {0};
    bool read = take_numbers(reader, totals, TOTALS, &rest, error);
    for (int64_t i = 0; read && i < totals[CONTIGS]; i++) read = list_contig(reader, &name, error);
    buffer_free(&name);
    return read && (totals[BASES] == reader->contigs.bases || fail_as_corrupt(error));
}

/* bwa takes any letter, so one that is no base becomes N. */
static bool add_run(Reader *reader, Interval bases, Text letter, Buffer *word, Error *error) {
    PackedBases packed;
    word->size = 0;
    if (!pack_bases(letter, WHITE_SPACE_IS_BAD, word, &packed, error)) return false;
    const AmbiguousRun run = {bases,
                              packed.length == 1 ? (uint8_t)base_in(*(uint64_t *)word->data, 0) : CODE_N};
    reader->builder->file->respelled |= packed.respelled || packed.length != 1;
    return buffer_append(&reader->runs, &run, sizeof run, error);
}

static bool read_runs(Reader *reader, Error *error) {
    enum { BASES, CONTIGS, RUNS, TOTALS };
    int64_t totals[TOTALS], offset_and_length[2];
    Text letter;
    Buffer word = {0};
    bool read = take_numbers(reader, totals, TOTALS, &letter, error) &&
                (totals[BASES] == reader->contigs.bases || fail_as_stranger(error));
    for (int64_t i = 0, end = 0; read && i < totals[RUNS]; i++) {
        read = take_numbers(reader, offset_and_length, 2, &letter, error);
        if (!read) break;
        const Interval run = {offset_and_length[0], offset_and_length[0] + offset_and_length[1]};
        read = run.start >= end && run.end <= totals[BASES] ? add_run(reader, run, letter, &word, error)
                                                            : fail_as_corrupt(error);
        end = run.end;
    }
    buffer_free(&word);
    return read;
}

/* The word of 16 bases that take two bits each. */
static uint64_t widened_bases(uint32_t two_bits_each) {
    const uint64_t ones = 0x1111111111111111U;
    uint64_t x = two_bits_each;
    x = (x | x << 16) & 0x0000ffff0000ffffU;
    x = (x | x << 8) & 0x00ff00ff00ff00ffU;
    x = (x | x << 4) & 0x0f0f0f0f0f0f0f0fU;
    x = (x | x << 2) & 0x3333333333333333U;
    const uint64_t low = x & ones, high = x >> 1 & ones;
    return (ones & ~(high | low)) | (~high & low) << 1 | (high & ~low) << 2 | (high & low) << 3;
}

static void restore_runs(Reader *reader, Interval block, uint64_t *words) {
    for (; reader->next_run < reader->runs.size / sizeof(AmbiguousRun); reader->next_run++) {
        const AmbiguousRun run = ((const AmbiguousRun *)reader->runs.data)[reader->next_run];
        for (int64_t at = max64(run.bases.start, block.start); at < min64(run.bases.end, block.end); at++) {
            const int shift = (BASES_PER_WORD - 1 - (int)(at % BASES_PER_WORD)) * BITS_PER_BASE;
            uint64_t *word = &words[(at - block.start) / BASES_PER_WORD];
            *word = (*word & ~((uint64_t)CODE_N << shift)) | (uint64_t)run.code << shift;
        }
        if (run.bases.end > block.end) return;
    }
}

static bool read_block(void *context, int64_t first, size_t count, uint64_t *words, Error *error) {
    Reader *reader = context;
    Buffer *bytes = &reader->bytes;
    bytes->size = 0;
    if (!source_read(reader->source, bytes, (count + BASES_PER_BYTE - 1) / BASES_PER_BYTE, &reader->ended,
                     error) ||
        !buffer_append(bytes, "\0\0\0", sizeof(uint32_t) - 1, error))
        return false;
    if (reader->ended) return fail_as_stranger(error);
    for (size_t w = 0; w < bytes->size / sizeof(uint32_t); w++) {
        const uint8_t *four = (const uint8_t *)bytes->data + w * sizeof(uint32_t);
        words[w] = widened_bases((uint32_t)four[0] << 24 | four[1] << 16 | four[2] << 8 | four[3]);
    }
    restore_runs(reader, (Interval){first, first + (int64_t)count}, words);
    return true;
}

static bool read_bases(Reader *reader, Error *error) {
    const int in_last_byte = (int)(reader->contigs.bases % BASES_PER_BYTE);
    const size_t trailer_size = in_last_byte == 0 ? 2 : 1;
    Text trailer;
    return joined_contigs_read(&reader->contigs, reader->builder, read_block, reader, error) &&
           source_peek(reader->source, trailer_size + 1, &trailer, error) &&
           ((trailer.size == trailer_size && trailer.data[trailer_size - 1] == in_last_byte) ||
            fail_as_stranger(error));
}

bool read_bwa_index(ReferenceBuilder *builder, const char *prefix, Error *error) {
    static bool (*const READ[BWA_FILES])(Reader *, Error *) = {read_contigs, read_runs, read_bases};
    Reader reader = {.builder = builder};
    bool read = buffer_reserve(&reader.bytes, TEXT_AT_ONCE, error);
    for (int file = 0; read && file < BWA_FILES; file++) {
        char path[PATH_MAX];
        reader.source = source_open(bwa_file_path(prefix, (BwaFile)file, path), DECODE_NOTHING, error);
        reader.bytes.size = reader.bytes_taken = reader.ended = 0;
        read = (reader.source && READ[file](&reader, error)) || fail_in(error, "%s", path);
        source_close(reader.source);
    }
    buffer_free(&reader.bytes);
    buffer_free(&reader.runs);
    joined_contigs_free(&reader.contigs);
    return read;
}
