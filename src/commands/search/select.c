#include "commands/search/select.h"

#include "commands/search/record_letters.h"

/* The first mark from `at` on, or `end`. */
static size_t next_mark(const uint32_t *marks, size_t at, size_t end) {
    for (; at < end; at = (at | 31) + 1) {
        const uint32_t bits = marks[at / 32] >> at % 32;
        if (bits) return smaller(at + (size_t)trailing_zeros(bits), end);
    }
    return end;
}

/* Lines, as grep prints them */

typedef struct {
    const SearchOptions *options;
    SearchBatch *batch;
    const char *file; /* or NULL */
    uint64_t number;
} LinePrinter;

static bool print_line(LinePrinter *printer, Text line, Error *error) {
    enum { PREFIX_SIZE = 24 };
    Buffer *out = &printer->batch->output;
    if (!buffer_reserve(out, (printer->file ? strlen(printer->file) : 0) + PREFIX_SIZE + line.size, error))
        return false;
    char *to = out->data + out->size;
    if (printer->file) to = stpcpy(stpcpy(to, printer->file), ":");
    if (printer->options->with_line_numbers) to = stpcpy(put_number(to, printer->number++), ":");
    to = mempcpy(to, line.data, line.size);
    *to++ = '\n';
    out->size = (size_t)(to - out->data);
    return true;
}

/* Prints the lines if they are selected, and otherwise only counts them. The last may lack its newline. */
static bool pass_lines(LinePrinter *printer, Text lines, bool selected, Error *error) {
    printer->batch->found |= selected && lines.size > 0;
    if (printer->options->showing != SHOW_ALL) return true;
    if (!selected && printer->options->with_line_numbers) printer->number += count_newlines(lines);
    for (const char *at = lines.data, *end = at + lines.size; selected && at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        if (!print_line(printer, (Text){at, (size_t)((newline ? newline : end) - at)}, error)) return false;
        at = newline ? newline + 1 : end;
    }
    return true;
}

static bool select_lines(SearchBatch *batch, const uint32_t *marks, const SearchOptions *options,
                         Error *error) {
    const char *text = batch->sequences.letters, *file = options->files[batch->file];
    const size_t size = batch->sequences.length;
    if (strcmp(file, "-") == 0) file = "(standard input)";
    LinePrinter printer = {options, batch, options->with_file_names || options->file_count > 1 ? file : NULL,
                           batch->number};
    for (size_t at = 0; at < size;) {
        const size_t mark = next_mark(marks, at, size);
        const char *before = memrchr(text + at, '\n', mark - at),
                   *after = memchr(text + mark, '\n', size - mark);
        const size_t start = mark == size ? size : before ? (size_t)(before + 1 - text) : at;
        const size_t end = after ? (size_t)(after + 1 - text) : size;
        if (!pass_lines(&printer, (Text){text + at, start - at}, options->inverted, error) ||
            !pass_lines(&printer, (Text){text + start, end - start}, !options->inverted, error))
            return false;
        at = end;
    }
    return true;
}

/* Records */

/* Prints the lines trimmed, and without the blank ones. If none is left, prints one empty line. */
static bool print_wrapped(Buffer *out, Text lines, Error *error) {
    const size_t before = out->size;
    for (const char *at = lines.data, *end = at + lines.size; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const Text line = trimmed((Text){at, (size_t)((newline ? newline : end) - at)});
        if (line.size > 0 &&
            !(buffer_append(out, line.data, line.size, error) && buffer_append(out, "\n", 1, error)))
            return false;
        at = newline ? newline + 1 : end;
    }
    return out->size > before || buffer_append(out, "\n", 1, error);
}

static bool print_record(SearchBatch *batch, size_t i, Error *error) {
    Buffer *out = &batch->output;
    TextRecord record;
    return record_of_batch(batch, i, &record, error) && print_wrapped(out, record.header, error) &&
           print_wrapped(out, record.bases, error) &&
           (record.header.data[0] == FASTA_MARKER ||
            (buffer_append(out, "+\n", 2, error) && print_wrapped(out, record.qualities, error)));
}

static bool select_records(SearchBatch *batch, const uint32_t *marks, const SearchOptions *options,
                           Error *error) {
    for (size_t first = 0, end = 0; first < batch->range.records; first = end) {
        end = first + (batch->records.records[first].mate > 0 ? 2 : 1);
        const size_t last_letter = part_end(&batch->sequences, end - 1);
        const bool hit =
            next_mark(marks, part_at(&batch->sequences, first)->first, last_letter) < last_letter;
        if (hit == options->inverted) continue;
        batch->found = true;
        for (size_t i = first; i < end && options->showing == SHOW_ALL; i++)
            if (!print_record(batch, i, error))
                return fail_in(error, "%s", source_name(options->files[batch->file]));
    }
    return true;
}

bool select_marked(SearchBatch *batch, const uint32_t *marks, const SearchOptions *options, Error *error) {
    if (options->selection == SELECT_LINES) return select_lines(batch, marks, options, error);
    if (options->selection == SELECT_RECORDS) return select_records(batch, marks, options, error);
    batch->found = next_mark(marks, 0, batch->sequences.length) < batch->sequences.length;
    return true;
}
