#include "commands/search/hit_text.h"

#include "kernels/core/cigar.h"

enum {
    ESCAPED_SIZE = 4,  /* of a byte written as \xNN */
    NUMBERS_SIZE = 96, /* for a line's numbers and separators */
};

static bool needs_escape(unsigned char c) { return (c < ' ') | (c == '\\') | (c == 0x7f); }

static char *put_escaped(char *restrict to, Text text) {
    uint8_t any = 0; /* gcc would not vectorise the loop with a bool */
    for (size_t i = 0; i < text.size; i++) any |= needs_escape((unsigned char)(to[i] = text.data[i]));
    if (!any) return to + text.size;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        if (!needs_escape(c)) *to++ = (char)c;
        else if (c == '\t' || c == '\\') to = mempcpy(to, c == '\t' ? "\\t" : "\\\\", 2);
        else
            to = mempcpy(to, (char[]){'\\', 'x', "0123456789abcdef"[c / 16], "0123456789abcdef"[c % 16]},
                         ESCAPED_SIZE);
    }
    return to;
}

static char *put_column(char *to, Text text) {
    to = put_escaped(to, text);
    *to++ = '\t';
    return to;
}

static char *put_numeric_column(char *to, uint64_t number) {
    to = put_number(to, number);
    *to++ = '\t';
    return to;
}

static char *start_line(Buffer *out, size_t text_size, const char *file, Error *error) {
    const size_t size = ESCAPED_SIZE * (text_size + (file ? strlen(file) : 0)) + NUMBERS_SIZE;
    return buffer_reserve(out, size, error) ? out->data + out->size : NULL;
}

static bool end_line(Buffer *out, char *end, const char *file) {
    if (file) end = put_column(end, (Text){file, strlen(file)});
    end[-1] = '\n';
    out->size = (size_t)(end - out->data);
    return true;
}

/* Case is kept, and so is any letter that is no nucleotide. */
static char complement_of(char letter) {
    static const char FROM[] = "ACGTURYKMBDHVacgturykmbdhv", TO[] = "TGCAAYRMKVHDBtgcaayrmkvhdb";
    const char *found = memchr(FROM, letter, sizeof FROM - 1);
    return (char)(found ? TO[found - FROM] : letter);
}

/* The letters and the CIGAR, both as the pattern's strand reads them. */
static char *put_alignment(char *to, const wfagpu_hit *hit, const char *letters) {
    const size_t length = hit->end - hit->start;
    const bool minus = hit->strand == '-';
    if (!minus) to = put_escaped(to, (Text){letters, length});
    for (size_t i = length; minus && i > 0; i--)
        to = put_escaped(to, (Text){&(char){complement_of(letters[i - 1])}, 1});
    *to++ = '\t';
    for (size_t i = 0; i < hit->cigar_length; i++) {
        const uint32_t op = hit->cigar[minus ? hit->cigar_length - 1 - i : i];
        to = put_number(to, (uint64_t)op_length(op));
        *to++ = letter_of_op(op_kind(op));
    }
    *to++ = '\t';
    return to;
}

bool append_bed(Buffer *out, const BedLine *line, Error *error) {
    enum { OP_SIZE = 8 }; /* the digits of the longest pattern, and a letter */
    const wfagpu_hit *hit = line->hit;
    const size_t alignment_size = line->letters ? hit->end - hit->start + OP_SIZE * hit->cigar_length : 0;
    char *to = start_line(out, line->where.size + line->label.size + alignment_size, line->file, error);
    if (!to) return false;
    to = put_column(to, line->where);
    to = put_numeric_column(to, hit->start);
    to = put_numeric_column(to, hit->end);
    to = put_column(to, line->label);
    to = put_numeric_column(to, (uint64_t)hit->mismatches);
    *to++ = hit->strand;
    *to++ = '\t';
    return end_line(out, line->letters ? put_alignment(to, hit, line->letters) : to, line->file);
}

bool append_count(Buffer *out, Text label, uint64_t count, const char *file, Error *error) {
    char *to = start_line(out, label.size, file, error);
    return to && end_line(out, put_numeric_column(put_column(to, label), count), file);
}

bool append_file_name(Buffer *out, const char *file, Error *error) {
    char *to = start_line(out, 0, file, error);
    return to && end_line(out, to, file);
}
