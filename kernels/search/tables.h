/* Wu-Manber's tables, as flat arrays. src/matcher/ builds them.
 *
 * A pattern has one or two strands. With k mismatches a strand is cut into k + 1 pieces, of which a
 * hit has at least one exact. Each piece is looked for by one window of its letters, and windows of
 * one length form a group, with tables of its own:
 *
 *     SHIFT    by the block that ends a window: how far the next window that could be a key is
 *     HASH     by the same block: where its bucket of keys starts
 *     PREFIX   of each key: a fingerprint of its window from the start, in order within a bucket
 */
#ifndef KERNELS_SEARCH_TABLES_H
#define KERNELS_SEARCH_TABLES_H

#include "kernels/search/text.h"

enum { MAX_FINGERPRINT_BITS = 128, NO_PIECE = -1, NO_SEPARATOR = -1 };

typedef struct {
    uint32_t first_word, length; /* of its codes, the PAM's included */
} Strand;
DEFINE_SPAN(Strand, Strand);

/* One way to spell a piece's window. */
typedef struct {
    uint32_t strand; /* the pattern's number times the strands that each has, and 1 for the minus strand */
    uint32_t offset; /* of the window in the strand */
    int32_t piece;   /* or NO_PIECE, if this empty window stands for them all */
    uint32_t
        shared; /* leading letters that its strand has in common with the previous key's, at one offset */
} Key;
DEFINE_SPAN(Key, Key);

typedef struct {
    uint32_t window, block; /* in letters; the empty window is everywhere */
    uint32_t last_offset;
    bool needs_known_bases; /* it is of nucleotides, and each of its windows starts with A, C, G or T */
    uint32_t shift_bits, bucket_bits;
    size_t first_shift, first_bucket;
} Group;
DEFINE_SPAN(Group, Group);

typedef struct {
    bool nucleotides;
    uint32_t strands_each, mismatches, pam_length;
    int32_t separator; /* a code that no hit holds, or NO_SEPARATOR */
} SearchRules;

typedef struct {
    SearchRules rules;
    StrandSpan strands;
    U64Span letters;
    GroupSpan groups;
    ByteSpan shifts;
    U32Span buckets; /* each ends where the next starts */
    U32Span prefixes;
    KeySpan keys;
} SearchTables;

typedef struct {
    uint32_t first, end;
} Section;

KERNEL_FUNCTION uint32_t key_bits_of(SearchRules rules) {
    return rules.nucleotides ? NUCLEOTIDE_KEY_BITS : LITERAL_KEY_BITS;
}

/* The letters that may mismatch: all but the PAM, which leads on the minus strand. */
KERNEL_FUNCTION Section loose_letters(SearchRules rules, uint32_t strand, uint32_t length) {
    if (rules.mismatches == 0) return (Section){0, length};
    const bool minus = strand & (rules.strands_each - 1);
    return minus ? (Section){rules.pam_length, length} : (Section){0, length - rules.pam_length};
}

/* One of `shares` parts that are as equal as can be: a strand's pieces, or a lane's work. */
KERNEL_FUNCTION Section share_of(Section whole, uint32_t share, uint32_t shares) {
    const uint32_t each = (whole.end - whole.first) / shares, longer = (whole.end - whole.first) % shares;
    const uint32_t first = whole.first + share * each + (share < longer ? share : longer);
    return (Section){first, first + each + (share < longer)};
}

/* Up to 64 bits of a string of keys. */
KERNEL_FUNCTION uint64_t bits_at(U64View keys, uint64_t first, uint32_t count) {
    const U64View two = VIEW(U64, keys, first / 64, 2);
    const uint64_t bits = AT(two, 0) >> first % 64 | AT(two, 1) << 1 << (63 - first % 64);
    return count < 64 ? bits & ((1ULL << count) - 1) : bits;
}

/* A hash of up to MAX_FINGERPRINT_BITS, which is best in its high bits. */
KERNEL_FUNCTION uint32_t fingerprint(U64View keys, uint64_t first, uint32_t count) {
    uint64_t bits = bits_at(keys, first, count);
    if (count > 64) bits = mix64(bits) ^ bits_at(keys, first + 64, count - 64);
    return (uint32_t)(bits * 0x9e3779b97f4a7c15U >> 32);
}

KERNEL_FUNCTION size_t shift_slot(const Group *group, uint32_t block) {
    return group->first_shift + (block >> (32 - group->shift_bits));
}

KERNEL_FUNCTION size_t bucket_slot(const Group *group, uint32_t block) {
    return group->first_bucket + (block >> (32 - group->bucket_bits));
}

#endif
