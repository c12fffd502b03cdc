/* The text that is searched, in two forms: its letters, a code byte each, which hits are verified
 * against, and its key string, which windows are hashed from. */
#ifndef KERNELS_SEARCH_TEXT_H
#define KERNELS_SEARCH_TEXT_H

#include "kernels/core/letters.h"
#include "kernels/core/team.h"

/* A nucleotide's code is the set of bases that it stands for, and these flags. A letter of the text
 * matches one of a pattern if it has no bit that the pattern's lacks. */
enum {
    CODE_BASES = 0x0f,
    CODE_TWO_BASES = 0x10, /* keeps R from matching V; a pattern's N has it too */
    CODE_NO_BASE = 0x20,
    CODE_SEPARATOR = 0x40,
};

enum { NUCLEOTIDE_KEY_BITS = 2, LITERAL_KEY_BITS = 8, LETTERS_PER_KEY_WORD = 64 / NUCLEOTIDE_KEY_BITS };

typedef struct {
    U64Span letters;
    U64Span keys; /* of nucleotides, two bits each; any other letters are their own keys */
    uint32_t length;
} SearchText;

/* These leave room to read past the end. */
KERNEL_FUNCTION size_t key_words_for(size_t length) { return length / LETTERS_PER_KEY_WORD + 3; }
KERNEL_FUNCTION size_t letter_words_for(size_t length) {
    return key_words_for(length) * LETTERS_PER_KEY_WORD / 8;
}

/* The keys of eight codes. An ambiguous letter takes that of its first base, which is among those
 * of any code that it matches. */
KERNEL_FUNCTION uint64_t keys_of_codes(uint64_t codes) {
    const uint64_t ones = 0x0101010101010101U, not_a = ~codes & ones, not_c = ~codes >> 1 & ones,
                   not_g = ~codes >> 2 & ones;
    uint64_t keys = not_a + (not_a & not_c) + (not_a & not_c & not_g);
    keys = (keys | keys >> 6) & 0x000f000f000f000fU;
    keys = (keys | keys >> 12) & 0x000000ff000000ffU;
    return (keys | keys >> 24) & 0xffffU;
}

typedef struct {
    SearchText text;
    ByteSpan codes; /* of each byte */
    bool nucleotides;
} EncodeArgs;

/* Turns the bytes of one key word into codes, in place. */
KERNEL_FUNCTION void encode_text(Team team, const EncodeArgs *args, uint32_t item) {
    (void)team;
    const U64View letters =
        VIEW(U64, args->text.letters, (size_t)item * LETTERS_PER_KEY_WORD / 8, LETTERS_PER_KEY_WORD / 8);
    uint64_t keys = 0;
    for (int word = 0; word < LETTERS_PER_KEY_WORD / 8; word++) {
        const uint64_t bytes = AT(letters, word);
        uint64_t codes = 0;
        for (int shift = 0; shift < 64; shift += 8)
            codes |= (uint64_t)AT(args->codes, bytes >> shift & 0xff) << shift;
        AT(letters, word) = codes;
        keys |= keys_of_codes(codes) << 8 * NUCLEOTIDE_KEY_BITS * word;
    }
    if (args->nucleotides) AT(args->text.keys, item) = keys;
}

#endif
