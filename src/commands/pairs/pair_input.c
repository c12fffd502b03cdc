#include "commands/pairs/pair_input.h"

#include <inttypes.h>

#include "io/reads/text_record.h"

enum {
    MAX_RECORD_SIZE = 600 << 20, /* twice the longest sequence: a pair, or a sequence with qualities */
    LONGEST_NUMBER = 20,         /* digits of a uint64_t */
};

static bool is_letter(char c) { return (unsigned char)(c - '!') <= '~' - '!'; }

/* These start the lines of a .seq file. Inside a line, one suggests that a newline was lost. */
static bool is_mark(char c) { return (c == '<') | (c == '>'); }

typedef enum { QUALITIES, LETTERS_AS_THEY_ARE, LETTERS_WITH_U_AS_T } LineKind;

static bool is_uracil(char c) { return (c | 0x20) == 'u'; }

/* Turns U into T, unless the sequence is a protein, in which U is an amino acid. */
static void replace_uracil(char *letters, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!strchr("acgtunryswkmbdhv", letters[i] | 0x20)) return;
    for (size_t i = 0; i < length; i++)
        letters[i] = (char)(letters[i] - (is_uracil(letters[i]) ? 'U' - 'T' : 0));
}

/* Checks the letters, drops white space, and may turn U into T. The text is copied to `copies`, which must
 * have been reserved, only if it has to change. */
static bool clean_letters(Text *text, LineKind kind, Buffer *copies, Error *error) {
    const bool is_sequence = kind != QUALITIES, replaces_uracil = kind == LETTERS_WITH_U_AS_T;
    unsigned char other = 0;
    for (size_t i = 0; i < text->size; i++)
        other |= (unsigned char)((int)!is_letter(text->data[i]) | is_mark(text->data[i]) |
                                 ((int)replaces_uracil & is_uracil(text->data[i])));
    if (!other) return true;
    const size_t start = copies->size;
    for (size_t i = 0; i < text->size; i++) {
        const char c = text->data[i];
        if (is_white(c)) continue;
        if (!is_letter(c) || (is_sequence && is_mark(c)))
            return fail_on_byte(error, is_sequence ? "the sequence" : "the quality line", c,
                                is_mark(c) ? " inside a line; is a newline missing?" : "");
        copies->data[copies->size++] = c;
    }
    *text = (Text){copies->data + start, copies->size - start};
    if (replaces_uracil) replace_uracil(copies->data + start, text->size);
    return true;
}

/* In a .seq file U stays U, as it does in WFA2-lib. */
static bool take_sequence(const PairInput *input, Text field, Buffer *copies, Text *letters, Error *error) {
    *letters = field;
    return clean_letters(letters, input->numbered ? LETTERS_AS_THEY_ARE : LETTERS_WITH_U_AS_T, copies,
                         error) &&
           (letters->size <= WFAGPU_MAX_LENGTH ||
            fail(error, STATUS_BAD_INPUT, "the sequence has %zu letters; the limit is %d", letters->size,
                 WFAGPU_MAX_LENGTH));
}

/* A name may hold anything but control characters, which could break the output's columns. */
static bool take_name(const TextRecord *record, Text *name, Error *error) {
    *name = record->name;
    for (size_t i = 0; i < name->size; i++)
        if ((unsigned char)name->data[i] < ' ') return fail_on_byte(error, "the name", name->data[i], "");
    return name->size > 0 || fail(error, STATUS_BAD_INPUT, "the sequence has no name");
}

static Text number_as_name(Buffer *copies, uint64_t number) {
    char *const first = copies->data + copies->size;
    const Text name = {first, (size_t)(put_number(first, number) - first)};
    copies->size += name.size;
    return name;
}

/* A pair as its parts are read. */
typedef struct {
    Text target, query;
    PairLabels labels;
} Parts;

static bool parse_record(const PairInput *input, PairList *list, size_t i, bool is_query, Parts *parts,
                         Error *error) {
    Buffer *copies = &list->text;
    TextRecord record;
    if (!text_record(list->range.fetched, list->range.records[i], copies, &record, error)) return false;
    if (input->numbered)
        return take_sequence(input, record.bases, copies, &parts->target, error) &&
               take_sequence(input, record.query, copies, &parts->query, error);
    if (!is_query)
        return take_name(&record, &parts->labels.target, error) &&
               take_sequence(input, record.bases, copies, &parts->target, error);
    if (record.has_qualities) parts->labels.qualities = record.qualities;
    return take_name(&record, &parts->labels.query, error) &&
           take_sequence(input, record.bases, copies, &parts->query, error) &&
           clean_letters(&parts->labels.qualities, QUALITIES, copies, error) &&
           (!record.has_qualities || parts->labels.qualities.size == parts->query.size ||
            fail(error, STATUS_BAD_INPUT, "the qualities and the bases differ in length"));
}

typedef struct {
    PairList *list;
    const ReadRange *range;
} Loading;

static bool attempt_loading(void *context, Error *error) {
    const Loading *job = context;
    RangeText *text = &job->list->range;
    return range_text_load(text, job->list->queue, job->range, error) && range_text_fetch(text, error);
}

/* The list's text is reserved at once, since pairs point into it and it must not move. A BAM record may be
 * spelled, and then cleaned. Pages that stay unused cost nothing. */
static bool load_range(PairList *list, const PairInput *input, const ReadRange *range, Error *error) {
    list->pairs.size = list->labels.size = list->text.size = 0;
    if (!list->queue) list->queue = queue_open_urgent(input->device, error);
    return list->queue && queue_attempt(list->queue, attempt_loading, &(Loading){list, range}, error) &&
           buffer_reserve(&list->text,
                          range->records * LONGEST_NUMBER + 2 * room_to_spell(list->range.fetched.size),
                          error);
}

bool pair_list_read(PairList *list, const PairInput *input, const ReadRange *range, Error *error) {
    if (!load_range(list, input, range, error)) return false;
    const Reads *reads = &input->reads;
    size_t next = 0;
    for (uint64_t record = range->first_record + 1; record <= range->first_record + range->records;
         record++) {
        Parts parts = {.target = {input->target.data, input->target.size},
                       .labels.target = {input->target_name.data, input->target_name.size}};
        if (input->numbered) parts.labels.target = parts.labels.query = number_as_name(&list->text, record);
        for (int file = 0; file < reads->files; file++)
            if (!parse_record(input, list, next++, file == reads->files - 1, &parts, error))
                return fail_in(error, "%s: record %" PRIu64, reads->names[file], record);
        const wfagpu_pair pair = {parts.target.data, parts.target.size, parts.query.data, parts.query.size};
        if (!buffer_append(&list->pairs, &pair, sizeof pair, error) ||
            !buffer_append(&list->labels, &parts.labels, sizeof parts.labels, error))
            return false;
    }
    return true;
}

void pair_list_free(PairList *list) {
    queue_close(list->queue);
    buffer_free(&list->pairs);
    buffer_free(&list->labels);
    buffer_free(&list->text);
}

static bool keep_target(PairInput *input, const ReadRange *range, Error *error) {
    PairList list = {0};
    Parts parts = {0};
    const bool kept =
        load_range(&list, input, range, error) &&
        (parse_record(input, &list, 0, false, &parts, error) ||
         fail_in(error, "%s: record 1", input->reads.names[0])) &&
        buffer_append(&input->target_name, parts.labels.target.data, parts.labels.target.size, error) &&
        buffer_append(&input->target, parts.target.data, parts.target.size, error);
    pair_list_free(&list);
    return kept;
}

bool pair_input_open(PairInput *input, const char *path, const char *queries, Chunking chunking,
                     Error *error) {
    ReadRange only_target = {0};
    *input = (PairInput){.device = chunking.device, .numbered = !queries};
    chunking.of_pairs = !queries;
    chunking.max_record_size = MAX_RECORD_SIZE;
    if (!reads_open(&input->reads, path, queries, chunking, error) ||
        (queries && !reads_only_record(&input->reads, &only_target, error)))
        return false;
    if (only_target.records == 0) return true;
    if (!keep_target(input, &only_target, error)) return false;
    input->one_target = true;
    reads_drop_first_file(&input->reads);
    return true;
}

void pair_input_close(PairInput *input) {
    reads_close(&input->reads);
    buffer_free(&input->target_name);
    buffer_free(&input->target);
}
