/* Wu-Manber's tables, as flat arrays. src/engine/search/pattern_tables.c builds them.
 *
 * A pattern has one or two strands. With k mismatches or edits a strand is cut into k + 1 pieces, and a hit
 * matches at least one of them exactly. Each piece is looked for by one window of its letters. A key is a
 * table's entry for a window, and a block is a window's last few letters. Windows of one length form a group,
 * with tables of its own:
 *
 *     SHIFT    by the block of the text's window: how far the window can move without missing a key
 *     HASH     by the same block: where the bucket of keys with that block starts
 *     PREFIX   for each key: a fingerprint of its whole window, by which each bucket is sorted */
#ifndef KERNELS_SEARCH_TABLES_H
#define KERNELS_SEARCH_TABLES_H

#include "kernels/search/text.h"

enum { MAX_FINGERPRINT_BITS = 128, NO_PIECE = -1, NO_SEPARATOR = -1 };

typedef struct {
    uint32_t first_word, length; /* in SearchTables.letters; the PAM is included */
} Strand;
DEFINE_SPAN(Strand, Strand);

/* A piece's window. A window with IUPAC codes has a key for each of its expansions into plain bases. */
typedef struct {
    uint32_t strand; /* the pattern's number times strands_each, plus 1 for the minus strand */
    uint32_t offset; /* of the window in the strand */
    int32_t piece;   /* or NO_PIECE, if the strand has one empty window instead of pieces */
    /* The leading letters in common with the previous key's strand, if their offsets are equal. */
    uint32_t shared;
} Key;
DEFINE_SPAN(Key, Key);

typedef struct {
    uint32_t window, block; /* lengths in letters; an empty window matches at every position */
    uint32_t last_offset;   /* the highest offset of any key */
    bool needs_known_bases; /* the letters are nucleotides, and every window starts with A, C, G or T */
    uint32_t shift_bits, bucket_bits; /* log2 of the sizes of SHIFT and HASH */
    size_t first_shift, first_bucket;
} Group;
DEFINE_SPAN(Group, Group);

typedef struct {
    bool nucleotides;
    bool pam_before; /* on the plus strand */
    uint32_t strands_each, mismatches, pam_length;
    uint32_t dna_bulge, rna_bulge;
    uint32_t edits;    /* 0 unless there may be gaps. With bulges, the most that a hit can have. */
    int32_t separator; /* the newline's code if no hit may contain one, or else NO_SEPARATOR */
} SearchParams;

enum { FILTERED_LETTERS = 32, LETTER_CLASSES = 4 };

/* For filter.h: which of so many letters of a pattern match a class of the text's, the last as the top bit. A
 * nucleotide's class is as it is packed. A strand has filter_words() of these, from its last letters
 * backwards. */
typedef struct {
    uint32_t matches[LETTER_CLASSES];
} StrandFilter;
DEFINE_SPAN(StrandFilter, StrandFilter);

KERNEL_FUNCTION uint32_t class_of_literal(uint32_t code) {
    return (code ^ code >> 2 ^ code >> 4) % LETTER_CLASSES;
}

typedef struct {
    SearchParams params;
    StrandSpan strands;
    U64Span letters;
    GroupSpan groups;
    ByteSpan shifts;
    U32Span buckets; /* HASH: each bucket's first key; a bucket ends where the next starts */
    U32Span prefixes;
    KeySpan keys;
    /* For a search with gaps */
    StrandFilterSpan filters;
    U32Span swept;         /* the strands that have no pieces */
    uint32_t first_strand; /* that is not empty */
} SearchTables;

/* Letters, positions or keys. The end is excluded. */
typedef struct {
    uint32_t first, end;
} Range;

KERNEL_FUNCTION uint32_t bits_per_letter(SearchParams params) {
    return params.nucleotides ? NUCLEOTIDE_BITS : LITERAL_BITS;
}

KERNEL_FUNCTION bool is_minus(SearchParams params, uint32_t strand) {
    return strand & (params.strands_each - 1);
}
KERNEL_FUNCTION bool allows_gaps(SearchParams params) { return params.edits > 0; }
KERNEL_FUNCTION bool has_bulges(SearchParams params) { return params.dna_bulge + params.rna_bulge > 0; }

/* How far gaps can move a letter of a hit from where an exact piece would have it. */
KERNEL_FUNCTION uint32_t most_drift(SearchParams params) {
    return allows_gaps(params) ? params.edits - params.mismatches : 0;
}

/* With three letters for each edit, random text seldom passes the filter. */
enum { LETTERS_PER_EDIT = 3, MOST_FILTER_WORDS = LETTERS_PER_EDIT * 256 / FILTERED_LETTERS };

KERNEL_FUNCTION uint32_t filter_words(SearchParams params) {
    return LETTERS_PER_EDIT * params.edits / FILTERED_LETTERS + 1;
}

KERNEL_FUNCTION uint32_t pieces_each(SearchParams params) {
    return (allows_gaps(params) ? params.edits : params.mismatches) + 1;
}

KERNEL_FUNCTION Range pam_region(SearchParams params, uint32_t strand, uint32_t length) {
    return is_minus(params, strand) != params.pam_before ? (Range){0, params.pam_length}
                                                         : (Range){length - params.pam_length, length};
}

KERNEL_FUNCTION bool follows_pam(Range pattern) { return pattern.first > 0; }

/* A strand's other letters. */
KERNEL_FUNCTION Range pattern_region(SearchParams params, uint32_t strand, uint32_t length) {
    return is_minus(params, strand) != params.pam_before ? (Range){params.pam_length, length}
                                                         : (Range){0, length - params.pam_length};
}

/* The letters that are cut into pieces. Where there may be differences, they exclude the PAM. */
KERNEL_FUNCTION Range pieced_region(SearchParams params, uint32_t strand, uint32_t length) {
    return pieces_each(params) == 1 ? (Range){0, length} : pattern_region(params, strand, length);
}

/* Cuts `whole` into `shares` nearly equal parts, and returns one: a strand's piece, or a thread's work. */
KERNEL_FUNCTION Range share_of(Range whole, uint32_t share, uint32_t shares) {
    const uint32_t each = (whole.end - whole.first) / shares, longer = (whole.end - whole.first) % shares;
    const uint32_t first = whole.first + share * each + (share < longer ? share : longer);
    return (Range){first, first + each + (share < longer)};
}

/* Up to 64 bits of packed letters. */
KERNEL_FUNCTION uint64_t bits_at(U64View packed, uint64_t first, uint32_t count) {
    const U64View two = VIEW(U64, packed, first / 64, 2);
    const uint64_t bits = AT(two, 0) >> first % 64 | AT(two, 1) << 1 << (63 - first % 64);
    return count < 64 ? bits & ((1ULL << count) - 1) : bits;
}

/* Hashes up to MAX_FINGERPRINT_BITS of packed letters. The hash's high bits are the best mixed. */
KERNEL_FUNCTION uint32_t fingerprint(U64View packed, uint64_t first, uint32_t count) {
    uint64_t bits = bits_at(packed, first, count);
    if (count > 64) bits = mix64(bits) ^ bits_at(packed, first + 64, count - 64);
    return (uint32_t)(bits * 0x9e3779b97f4a7c15U >> 32);
}

KERNEL_FUNCTION size_t shift_slot(const Group *group, uint32_t block) {
    return group->first_shift + (block >> (32 - group->shift_bits));
}

KERNEL_FUNCTION size_t bucket_slot(const Group *group, uint32_t block) {
    return group->first_bucket + (block >> (32 - group->bucket_bits));
}

#endif
