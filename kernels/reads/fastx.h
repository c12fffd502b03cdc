/* The grammars of FASTQ, FASTA and .seq records. Lines may be wrapped or blank. These check a record's shape,
 * and letters.h what is in it. Each function starts at a byte that is not white space. */
#ifndef KERNELS_READS_FASTX_H
#define KERNELS_READS_FASTX_H

#include "kernels/reads/fields.h"

/* Splits off the usual three lines after a header, without scanning the qualities. Returns false if the
 * record has another layout, or is incomplete. */
KERNEL_FUNCTION bool split_plain_fastq(Team team, ByteView text, uint32_t at, RecordFields *fields) {
    Extent plus;
    if (!take_line(team, text, &at, &fields->bases)) return false;
    const uint32_t length = extent_size(fields->bases);
    if (length == 0 || AT(text, fields->bases.start) == '+' || is_white(AT(text, fields->bases.end - 1)))
        return false;
    if (text.length - at < 2 || AT(text, at) != '+') return false;
    if (AT(text, at + 1) == '\n') at += 2;
    else if (!take_line(team, text, &at, &plus)) return false;
    fields->qualities = (Extent){at, at + length};
    return length < text.length - at && AT(text, at + length) == '\n' && !is_white(AT(text, at + length - 1));
}

/* A quality line may start with anything, so only the number of qualities tells where they end. */
KERNEL_FUNCTION SplitResult split_wrapped_fastq(Team team, ByteView text, ReadsSyntax syntax, uint32_t at,
                                                RecordFields *fields) {
    uint32_t bases = 0, qualities = 0;
    Extent line;
    fields->bases = (Extent){at, at};
    for (;;) {
        if (!take_line(team, text, &at, &line)) return text_ran_out(syntax);
        if (AT(text, line.start) == '+') break;
        if (AT(text, line.start) == '@') return SPLIT_NO_PLUS_LINE;
        bases += count_letters(team, bytes_in(text, line));
        fields->bases.end = line.end;
    }
    fields->qualities = (Extent){line.end, line.end};
    while (qualities < bases) {
        if (!take_line(team, text, &at, &line)) return text_ran_out(syntax);
        qualities += count_letters(team, bytes_in(text, line));
        fields->qualities.end = line.end;
    }
    return qualities == bases ? SPLIT_FOUND : SPLIT_UNEQUAL_LENGTHS;
}

KERNEL_FUNCTION SplitResult split_fastq(Team team, ByteView text, ReadsSyntax syntax, uint32_t at,
                                        RecordFields *fields) {
    if (AT(text, at) != '@') return SPLIT_NO_AT_SIGN;
    if (!take_line(team, text, &at, &fields->header)) return SPLIT_NEEDS_TEXT;
    const SplitResult result = split_plain_fastq(team, text, at, fields)
                                   ? SPLIT_FOUND
                                   : split_wrapped_fastq(team, text, syntax, at, fields);
    fields->end = fields->qualities.end;
    fields->has_qualities = true;
    return result;
}

/* The sequence runs up to the next line that starts with '>'. */
KERNEL_FUNCTION SplitResult split_fasta(Team team, ByteView text, ReadsSyntax syntax, uint32_t at,
                                        RecordFields *fields) {
    if (!take_line(team, text, &at, &fields->header)) return SPLIT_NEEDS_TEXT;
    uint32_t next = find_byte(team, text, at, '>');
    while (next < text.length && AT(text, next - 1) != '\n') next = find_byte(team, text, next + 1, '>');
    fields->bases = (Extent){at, next > at ? next - 1 : at};
    fields->end = next;
    return next < text.length || syntax.ended ? SPLIT_FOUND : SPLIT_NEEDS_TEXT;
}

KERNEL_FUNCTION SplitResult split_pair(Team team, ByteView text, ReadsSyntax syntax, uint32_t at,
                                       RecordFields *fields) {
    if (AT(text, at) != '>') return AT(text, at) == '<' ? SPLIT_NO_TARGET : SPLIT_NOT_A_PAIR;
    if (!take_line(team, text, &at, &fields->bases)) return SPLIT_NEEDS_TEXT;
    at = skip_white(team, text, at);
    if (at == text.length) return syntax.ended ? SPLIT_NO_QUERY : SPLIT_NEEDS_TEXT;
    if (AT(text, at) != '<') return SPLIT_NO_QUERY;
    if (!take_line(team, text, &at, &fields->query)) return SPLIT_NEEDS_TEXT;
    fields->bases.start++;
    fields->query.start++;
    fields->end = at;
    return SPLIT_FOUND;
}

#endif
