/* Checks a record's bases or qualities, and copies them without their white space. */
#ifndef KERNELS_READS_LETTERS_H
#define KERNELS_READS_LETTERS_H

#include "kernels/reads/bam.h"

typedef enum {
    TO_BASES,     /* A, C, G, T and N: any case, U as T, and other IUPAC codes, X and '.' as N */
    TO_QUALITIES, /* Phred scores */
    TO_LETTERS,   /* of any sequence, as they are */
} Transcoding;

enum { BAD_LETTER = -1 };

KERNEL_FUNCTION bool is_latin_letter(int c) { return (uint8_t)((c | 0x20) - 'a') < 26; }

/* These signs count as letters: a gap in an alignment, an uncalled base, and a protein's stop. */
KERNEL_FUNCTION bool is_sequence_sign(int c) { return c == '-' || c == '.' || c == '*'; }

/* Whether the byte is one that files usually have. The compiler vectorises this test. */
KERNEL_FUNCTION bool is_usual(Transcoding how, uint8_t c) {
    return how == TO_BASES       ? (c == 'A') | (c == 'C') | (c == 'G') | (c == 'T') | (c == 'N')
           : how == TO_QUALITIES ? (uint8_t)(c - '!') <= HIGHEST_QUALITY
                                 : is_latin_letter(c);
}

KERNEL_FUNCTION uint8_t converted_usual(Transcoding how, uint8_t c) {
    return (uint8_t)(how == TO_QUALITIES ? c - '!' : c);
}

KERNEL_FUNCTION int32_t converted(Transcoding how, uint8_t c) {
    if (is_usual(how, c)) return converted_usual(how, c);
    if (how != TO_BASES) return how == TO_LETTERS && is_sequence_sign(c) ? c : BAD_LETTER;
    const int32_t base = is_latin_letter(c) ? "ANCN  GN  N NN   NNTTNNNN "[(c | 0x20) - 'a']
                         : c == '.'         ? 'N'
                                            : ' ';
    return base == ' ' ? BAD_LETTER : base;
}

typedef struct {
    uint32_t length;
    int32_t bad_byte; /* the first, or BAD_LETTER if there is none */
} Converted;

KERNEL_FUNCTION Converted convert_with_care(Team team, Transcoding how, ByteView from, ByteView to) {
    uint32_t length = 0;
    FOR_ROUNDS (team, i, (int32_t)from.length) {
        const uint8_t c = i < (int32_t)from.length ? AT(from, i) : (uint8_t)' ';
        const int32_t letter = converted(how, c);
        LaneSet bad = team_ballot(team, !is_white(c) && letter == BAD_LETTER);
        const int bad_lane = take_first_lane(team, &bad);
        if (bad_lane >= 0) return (Converted){length, (int32_t)team_broadcast(team, c, bad_lane)};
        const LaneSet kept = team_ballot(team, !is_white(c));
        const uint32_t position = length + (uint32_t)count_lanes_before(team, kept);
        if (!is_white(c) && position < to.length) AT(to, position) = (uint8_t)letter;
        length += (uint32_t)count_lanes(team, kept);
    }
    return (Converted){length, BAD_LETTER};
}

/* Writes only as much as `to` has room for. */
KERNEL_FUNCTION Converted convert_text(Team team, Transcoding how, ByteView from, ByteView to) {
    enum { AT_ONCE = LOADED_TOGETHER(4) };
    const int32_t length = (int32_t)from.length, copied = (int32_t)min64(length, (int64_t)to.length);
    uint8_t unusual = 0;
    FOR_LANES_AT_ONCE (team, first, length, AT_ONCE)
        for (int32_t k = 0; k < AT_ONCE; k++)
            unusual |= !is_usual(how, AT(from, index_at_once(team, first, k, length)));
    if (team_any(team, unusual)) return convert_with_care(team, how, from, to);
    FOR_LANES_AT_ONCE (team, first, copied, AT_ONCE) {
        uint8_t bytes[AT_ONCE];
        for (int32_t k = 0; k < AT_ONCE; k++) bytes[k] = AT(from, index_at_once(team, first, k, copied));
        for (int32_t k = 0; k < AT_ONCE; k++)
            AT(to, index_at_once(team, first, k, copied)) = converted_usual(how, bytes[k]);
    }
    return (Converted){(uint32_t)from.length, BAD_LETTER};
}

/* Converts the record's qualities for TO_QUALITIES, and else its bases. */
KERNEL_FUNCTION Converted convert_field(Team team, Transcoding how, ByteView text, ReadsFormat format,
                                        const RecordFields *fields, ByteView to) {
    if (format != READS_BAM)
        return convert_text(team, how,
                            bytes_in(text, how == TO_QUALITIES ? fields->qualities : fields->bases), to);
    const uint32_t length = extent_size(fields->qualities);
    FOR_LANES (team, i, 0, (int32_t)min64(length, (int64_t)to.length))
        AT(to, i) = how == TO_QUALITIES ? bam_quality(text, fields, (uint32_t)i)
                                        : (uint8_t)converted(how, bam_letter(text, fields, (uint32_t)i));
    return (Converted){length, BAD_LETTER};
}

#endif
