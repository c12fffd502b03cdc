#include "io/reads/fastx.h"

#include <string.h>

#include "io/reads/fasta.h"
#include "io/reads/wrong_format.h"

/* Takes the line at `*at`, if all of it is there. */
static bool take_line(Text text, size_t *at, Extent *line) {
    const char *newline = memchr(text.data + *at, '\n', text.size - *at);
    if (!newline) return false;
    *line = (Extent){(uint32_t)*at, (uint32_t)(newline - text.data)};
    *at = line->end + 1;
    return true;
}

static size_t count_letters(Text line) {
    uint32_t letters = 0;
    for (size_t i = 0; i < line.size; i++) letters += !is_white(line.data[i]);
    return letters;
}

static SplitResult malformed(Error *error, const char *problem) {
    fail(error, STATUS_BAD_INPUT, "%s", problem);
    return SPLIT_MALFORMED;
}

static SplitResult incomplete(const RecordSplitter *splitter, Error *error) {
    return splitter->ended ? malformed(error, "the file ends inside this record") : SPLIT_NONE;
}

/* Splits off a record of the usual four lines, without scanning its qualities. Returns false if the record
 * has another layout, or is incomplete. */
static bool split_plain_fastq(Text text, size_t at, RecordBounds *bounds) {
    Extent plus;
    if (!take_line(text, &at, &bounds->bases)) return false;
    const size_t length = bounds->bases.end - bounds->bases.start;
    if (length == 0 || text.data[bounds->bases.start] == '+' || is_white(text.data[bounds->bases.end - 1]))
        return false;
    if (text.size - at < 2 || text.data[at] != '+') return false;
    if (text.data[at + 1] == '\n') at += 2;
    else if (!take_line(text, &at, &plus)) return false;
    bounds->qualities = (Extent){(uint32_t)at, (uint32_t)(at + length)};
    return at + length < text.size && text.data[at + length] == '\n' && !is_white(text.data[at + length - 1]);
}

/* A quality line may start with anything, so only the number of qualities tells where they end. */
static SplitResult split_fastq(const RecordSplitter *splitter, size_t at, RecordBounds *bounds,
                               Error *error) {
    const Text text = splitter->text;
    if (split_plain_fastq(text, at, bounds)) return SPLIT_FOUND;
    size_t bases = 0, qualities = 0;
    Extent line;
    bounds->bases = (Extent){(uint32_t)at, (uint32_t)at};
    for (;;) {
        if (!take_line(text, &at, &line)) return incomplete(splitter, error);
        if (text.data[line.start] == '+') break;
        if (text.data[line.start] == '@') return malformed(error, "the '+' line is missing");
        bases += count_letters(text_in(text.data, line));
        bounds->bases.end = line.end;
    }
    bounds->qualities = (Extent){line.end, line.end};
    while (qualities < bases) {
        if (!take_line(text, &at, &line)) return incomplete(splitter, error);
        qualities += count_letters(text_in(text.data, line));
        bounds->qualities.end = line.end;
    }
    return qualities == bases ? SPLIT_FOUND
                              : malformed(error, "the qualities and the bases differ in length");
}

static SplitResult split_fasta(RecordSplitter *splitter, RecordBounds *bounds) {
    FastaScanner scanner = {text_after(splitter->text, splitter->at), FASTA_LINE_START,
                            HEADERS_AT_LINE_START};
    const FastaPiece piece = fasta_next_piece(&scanner);
    if (scanner.rest.size == 0 && !splitter->ended) return SPLIT_NONE;
    const uint32_t start = (uint32_t)splitter->at,
                   bases = (uint32_t)(piece.sequence.data - splitter->text.data);
    const size_t without_last_newline = left_of(piece.sequence.size, 1);
    *bounds = (RecordBounds){.header = {start, start + (uint32_t)piece.header.size},
                             .bases = {bases, bases + (uint32_t)without_last_newline}};
    splitter->at = bounds->bases.end;
    return SPLIT_FOUND;
}

/* A .seq record is a '>' line with the target, then a '<' line with the query. */
static SplitResult split_pair(RecordSplitter *splitter, RecordBounds *bounds, Error *error) {
    const Text text = splitter->text;
    size_t at = splitter->at;
    Extent target, query;
    if (text.data[at] == '<') return malformed(error, "the '>' line with the target is missing");
    if (text.data[at] != '>')
        return malformed(error, "a line starts with neither '>' nor '<'; FASTA and FASTQ need two files, the "
                                "targets and the queries");
    if (!take_line(text, &at, &target)) return SPLIT_NONE;
    while (at < text.size && is_white(text.data[at])) at++;
    if (at == text.size && !splitter->ended) return SPLIT_NONE;
    if (at == text.size || text.data[at] != '<')
        return malformed(
            error,
            "the '<' line with the query is missing; FASTA needs two files, the targets and the queries");
    if (!take_line(text, &at, &query)) return SPLIT_NONE;
    *bounds = (RecordBounds){
        .header = target, .bases = {target.start + 1, target.end}, .query = {query.start + 1, query.end}};
    splitter->at = at;
    return SPLIT_FOUND;
}

static bool check_marker(RecordSplitter *splitter, char first, Error *error) {
    if (!splitter->marker && (first == '@' || first == FASTA_MARKER)) splitter->marker = first;
    if (!splitter->marker) return fail_on_format(error, "FASTQ or FASTA", first);
    return first == splitter->marker || fail_on_byte(error, "its start", first, " where '@' should be");
}

SplitResult split_record(RecordSplitter *splitter, RecordBounds *bounds, Error *error) {
    while (splitter->at < splitter->text.size && is_white(splitter->text.data[splitter->at])) splitter->at++;
    size_t at = splitter->at;
    if (at == splitter->text.size) return SPLIT_NONE;
    if (splitter->marker == SEQ_MARKER) return split_pair(splitter, bounds, error);
    if (!check_marker(splitter, splitter->text.data[at], error)) return SPLIT_MALFORMED;
    if (splitter->marker == FASTA_MARKER) return split_fasta(splitter, bounds);
    if (!take_line(splitter->text, &at, &bounds->header)) return SPLIT_NONE;
    const SplitResult result = split_fastq(splitter, at, bounds, error);
    if (result == SPLIT_FOUND) splitter->at = bounds->qualities.end;
    return result;
}
