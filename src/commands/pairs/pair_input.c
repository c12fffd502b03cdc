#include "commands/pairs/pair_input.h"

#include <inttypes.h>

#include "io/reads/bam_reads.h"

enum {
    MAX_RECORD_SIZE = 600 << 20, /* the longest sequence twice over: a pair, or one with qualities */
    LONGEST_NUMBER = 20,
};

static bool is_letter(char c) { return (unsigned char)(c - '!') <= '~' - '!'; }

/* In a .seq file these would be the next line's mark, after a lost newline. */
static bool is_mark(char c) { return (c == '<') | (c == '>'); }

typedef enum { QUALITIES, LETTERS_AS_THEY_ARE, LETTERS_WITH_U_AS_T } Reading;

static bool is_uracil(char c) { return (c | 0x20) == 'u'; }

/* In a protein, U is an amino acid. */
static void respell_if_rna(char *letters, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!strchr("acgtunryswkmbdhv", letters[i] | 0x20)) return;
    for (size_t i = 0; i < length; i++)
        letters[i] = (char)(letters[i] - (is_uracil(letters[i]) ? 'U' - 'T' : 0));
}

/* Leaves the text where it is unless it has to change. `room` has been reserved. */
static bool clean_letters(Text *text, Reading reading, Buffer *room, Error *error) {
    const bool is_sequence = reading != QUALITIES, respells = reading == LETTERS_WITH_U_AS_T;
    unsigned char other = 0;
    for (size_t i = 0; i < text->size; i++)
        other |= (unsigned char)((int)!is_letter(text->data[i]) | is_mark(text->data[i]) |
                                 ((int)respells & is_uracil(text->data[i])));
    if (!other) return true;
    const size_t start = room->size;
    for (size_t i = 0; i < text->size; i++) {
        const char c = text->data[i];
        if (is_white(c)) continue;
        if (!is_letter(c) || (is_sequence && is_mark(c)))
            return fail_on_byte(error, is_sequence ? "the sequence" : "the quality line", c,
                                is_mark(c) ? " inside a line; is a newline missing?" : "");
        room->data[room->size++] = c;
    }
    *text = (Text){room->data + start, room->size - start};
    if (respells) respell_if_rna(room->data + start, text->size);
    return true;
}

/* A .seq file is taken as WFA2-lib takes it. */
static bool take_sequence(const PairInput *input, const Chunk *chunk, Extent extent, Buffer *room,
                          Text *letters, Error *error) {
    *letters = text_in(chunk->text.data, extent);
    return clean_letters(letters, input->numbered ? LETTERS_AS_THEY_ARE : LETTERS_WITH_U_AS_T, room, error) &&
           (letters->size <= WFAGPU_MAX_LENGTH ||
            fail(error, STATUS_BAD_INPUT, "the sequence has %zu letters; the limit is %d", letters->size,
                 WFAGPU_MAX_LENGTH));
}

/* Any name will do that cannot break a line of columns. */
static bool take_name(const Chunk *chunk, const Frame *frame, Text *name, Error *error) {
    *name = name_in_header(text_in(chunk->text.data, frame->header));
    for (size_t i = 0; i < name->size; i++)
        if ((unsigned char)name->data[i] < ' ') return fail_on_byte(error, "the name", name->data[i], "");
    return name->size > 0 || fail(error, STATUS_BAD_INPUT, "the sequence has no name");
}

static bool keep_target(PairInput *input, const Chunk *chunk, Error *error) {
    Buffer room = {0};
    Text name, letters;
    const bool kept = buffer_reserve(&room, chunk->text.size, error) &&
                      take_name(chunk, frame_at(chunk, 0), &name, error) &&
                      take_sequence(input, chunk, frame_at(chunk, 0)->bases, &room, &letters, error) &&
                      buffer_append(&input->target_name, name.data, name.size, error) &&
                      buffer_append(&input->target, letters.data, letters.size, error);
    buffer_free(&room);
    return kept || fail_in(error, "%s: record 1", source_name(input->reads.paths[0]));
}

bool pair_input_open(PairInput *input, const char *path, const char *queries, size_t batch_letters,
                     int threads, Error *error) {
    const Chunk *lone = NULL;
    *input = (PairInput){.numbered = !queries};
    const Chunking chunking = {queries ? FILE_OF_SEQUENCES : FILE_OF_PAIRS, batch_letters, MAX_RECORD_SIZE,
                               threads};
    if (!reads_open(&input->reads, path, queries, chunking, error) ||
        (queries && !reads_only_record(&input->reads, &lone, error)))
        return false;
    if (!lone) return true;
    if (!keep_target(input, lone, error)) return false;
    input->one_target = true;
    reads_drop_first_file(&input->reads);
    return true;
}

void pair_input_close(PairInput *input) {
    reads_close(&input->reads);
    buffer_free(&input->target_name);
    buffer_free(&input->target);
}

static Text number_as_name(Buffer *room, uint64_t number) {
    char *const first = room->data + room->size;
    const Text name = {first, (size_t)(put_number(first, number) - first)};
    room->size += name.size;
    return name;
}

/* A pair as its parts are read. */
typedef struct {
    Text target, query;
    PairLabels labels;
} Parts;

static bool parse_record(const PairInput *input, ReadCursor *cursor, bool is_query, Buffer *room,
                         Parts *parts, Error *error) {
    const Frame *frame = take_frame(cursor);
    const Chunk *chunk = cursor->chunk;
    if (input->numbered)
        return take_sequence(input, chunk, frame->bases, room, &parts->target, error) &&
               take_sequence(input, chunk, frame->query, room, &parts->query, error);
    if (!is_query)
        return take_name(chunk, frame, &parts->labels.target, error) &&
               take_sequence(input, chunk, frame->bases, room, &parts->target, error);
    const bool has_qualities =
        frame->qualities.end > 0 &&
        (!chunk->has_notes || bam_note_in(text_in(chunk->text.data, frame->header)).has_qualities);
    if (has_qualities) parts->labels.qualities = text_in(chunk->text.data, frame->qualities);
    return take_name(chunk, frame, &parts->labels.query, error) &&
           take_sequence(input, chunk, frame->bases, room, &parts->query, error) &&
           clean_letters(&parts->labels.qualities, QUALITIES, room, error) &&
           (!has_qualities || parts->labels.qualities.size == parts->query.size ||
            fail(error, STATUS_BAD_INPUT, "the qualities and the bases differ in length"));
}

/* Reserved at once, as pairs point into it. Pages that stay unused cost nothing. */
static bool reserve_room(PairList *list, const Reads *reads, const ReadRange *range, Error *error) {
    size_t size = range->records * LONGEST_NUMBER;
    for (int file = 0; file < reads->files; file++) {
        ReadCursor cursor = range->start[file];
        for (size_t i = 0; i < range->records; i++) {
            const Frame *frame = take_frame(&cursor);
            size += frame->bases.end - frame->bases.start + frame->qualities.end - frame->qualities.start;
        }
    }
    list->pairs.size = list->labels.size = list->text.size = 0;
    return buffer_reserve(&list->text, size, error);
}

bool pair_list_parse(PairList *list, const PairInput *input, const ReadRange *range, Error *error) {
    const Reads *reads = &input->reads;
    ReadRange rest = *range;
    if (!reserve_room(list, reads, range, error)) return false;
    for (uint64_t record = range->first_record + 1; record <= range->first_record + range->records;
         record++) {
        Parts parts = {.target = {input->target.data, input->target.size},
                       .labels.target = {input->target_name.data, input->target_name.size}};
        if (input->numbered) parts.labels.target = parts.labels.query = number_as_name(&list->text, record);
        for (int file = 0; file < reads->files; file++)
            if (!parse_record(input, &rest.start[file], file == reads->files - 1, &list->text, &parts, error))
                return fail_in(error, "%s: record %" PRIu64, source_name(reads->paths[file]), record);
        const wfagpu_pair pair = {parts.target.data, parts.target.size, parts.query.data, parts.query.size};
        if (!buffer_append(&list->pairs, &pair, sizeof pair, error) ||
            !buffer_append(&list->labels, &parts.labels, sizeof parts.labels, error))
            return false;
    }
    return true;
}

void pair_list_free(PairList *list) {
    buffer_free(&list->pairs);
    buffer_free(&list->labels);
    buffer_free(&list->text);
}
