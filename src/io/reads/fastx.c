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

static FrameResult malformed(Error *error, const char *problem) {
    fail(error, STATUS_BAD_INPUT, "%s", problem);
    return FRAME_MALFORMED;
}

static FrameResult incomplete(const Framer *framer, Error *error) {
    return framer->ended ? malformed(error, "the file ends inside this record") : FRAME_NONE;
}

/* The usual four lines, found without looking at the qualities. */
static bool frame_plain_fastq(Text text, size_t at, Frame *frame) {
    Extent plus;
    if (!take_line(text, &at, &frame->bases)) return false;
    const size_t length = frame->bases.end - frame->bases.start;
    if (length == 0 || text.data[frame->bases.start] == '+' || is_white(text.data[frame->bases.end - 1]))
        return false;
    if (text.size - at < 2 || text.data[at] != '+') return false;
    if (text.data[at + 1] == '\n') at += 2;
    else if (!take_line(text, &at, &plus)) return false;
    frame->qualities = (Extent){(uint32_t)at, (uint32_t)(at + length)};
    return at + length < text.size && text.data[at + length] == '\n' && !is_white(text.data[at + length - 1]);
}

/* A quality line may start with anything, so only their number tells where the qualities end. */
static FrameResult frame_fastq(const Framer *framer, size_t at, Frame *frame, Error *error) {
    const Text text = framer->text;
    if (frame_plain_fastq(text, at, frame)) return FRAME_FOUND;
    size_t bases = 0, qualities = 0;
    Extent line;
    frame->bases = (Extent){(uint32_t)at, (uint32_t)at};
    for (;;) {
        if (!take_line(text, &at, &line)) return incomplete(framer, error);
        if (text.data[line.start] == '+') break;
        if (text.data[line.start] == '@') return malformed(error, "the '+' line is missing");
        bases += count_letters(text_in(text.data, line));
        frame->bases.end = line.end;
    }
    frame->qualities = (Extent){line.end, line.end};
    while (qualities < bases) {
        if (!take_line(text, &at, &line)) return incomplete(framer, error);
        qualities += count_letters(text_in(text.data, line));
        frame->qualities.end = line.end;
    }
    return qualities == bases ? FRAME_FOUND
                              : malformed(error, "the qualities and the bases differ in length");
}

static FrameResult frame_fasta(Framer *framer, Frame *frame) {
    FastaScanner scanner = {text_after(framer->text, framer->at), FASTA_LINE_START, HEADERS_AT_LINE_START};
    const FastaPiece piece = fasta_next_piece(&scanner);
    if (scanner.rest.size == 0 && !framer->ended) return FRAME_NONE;
    const uint32_t start = (uint32_t)framer->at, bases = (uint32_t)(piece.sequence.data - framer->text.data);
    const size_t without_last_newline = left_of(piece.sequence.size, 1);
    *frame = (Frame){.header = {start, start + (uint32_t)piece.header.size},
                     .bases = {bases, bases + (uint32_t)without_last_newline}};
    framer->at = frame->bases.end;
    return FRAME_FOUND;
}

/* A '>' line, then a '<' line. */
static FrameResult frame_pair(Framer *framer, Frame *frame, Error *error) {
    const Text text = framer->text;
    size_t at = framer->at;
    Extent target, query;
    if (text.data[at] == '<') return malformed(error, "the '>' line with the target is missing");
    if (text.data[at] != '>')
        return malformed(error, "a line starts with neither '>' nor '<'; FASTA and FASTQ need two files, the "
                                "targets and the queries");
    if (!take_line(text, &at, &target)) return FRAME_NONE;
    while (at < text.size && is_white(text.data[at])) at++;
    if (at == text.size && !framer->ended) return FRAME_NONE;
    if (at == text.size || text.data[at] != '<')
        return malformed(
            error,
            "the '<' line with the query is missing; FASTA needs two files, the targets and the queries");
    if (!take_line(text, &at, &query)) return FRAME_NONE;
    *frame = (Frame){
        .header = target, .bases = {target.start + 1, target.end}, .query = {query.start + 1, query.end}};
    framer->at = at;
    return FRAME_FOUND;
}

static bool check_marker(Framer *framer, char first, Error *error) {
    if (!framer->marker && (first == '@' || first == FASTA_MARKER)) framer->marker = first;
    if (!framer->marker) return fail_on_format(error, "FASTQ or FASTA", first);
    return first == framer->marker || fail_on_byte(error, "its start", first, " where '@' should be");
}

FrameResult next_frame(Framer *framer, Frame *frame, Error *error) {
    while (framer->at < framer->text.size && is_white(framer->text.data[framer->at])) framer->at++;
    size_t at = framer->at;
    if (at == framer->text.size) return FRAME_NONE;
    if (framer->marker == SEQ_MARKER) return frame_pair(framer, frame, error);
    if (!check_marker(framer, framer->text.data[at], error)) return FRAME_MALFORMED;
    if (framer->marker == FASTA_MARKER) return frame_fasta(framer, frame);
    if (!take_line(framer->text, &at, &frame->header)) return FRAME_NONE;
    const FrameResult result = frame_fastq(framer, at, frame, error);
    if (result == FRAME_FOUND) framer->at = frame->qualities.end;
    return result;
}
