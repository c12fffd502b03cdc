/* The text that is searched, in two forms: its letters, a code byte each, which hits are verified against,
 * and its packed letters, which windows are hashed from. */
#ifndef KERNELS_SEARCH_TEXT_H
#define KERNELS_SEARCH_TEXT_H

#include "kernels/core/letters.h"
#include "kernels/core/team.h"

/* A nucleotide's code is the set of bases that it stands for, and these flags. A letter of the text matches a
 * letter of a pattern if its code has no bit that the pattern's code lacks. */
enum {
    CODE_BASES = 0x0f,
    CODE_TWO_BASES = 0x10, /* keeps R from matching V; a pattern's N has it too */
    CODE_NO_BASE = 0x20,
    CODE_SEPARATOR = 0x40,
};

enum { NUCLEOTIDE_BITS = 2, LITERAL_BITS = 8, BASES_PER_PACKED_WORD = 64 / NUCLEOTIDE_BITS };

typedef struct {
    U64Span letters;
    U64Span packed; /* two bits for each nucleotide; for any other alphabet, the same span as `letters` */
    uint32_t length;
} SearchText;

/* Both sizes include spare words, since kernels read past the text's end. */
KERNEL_FUNCTION size_t packed_words_for(size_t length) { return length / BASES_PER_PACKED_WORD + 3; }
KERNEL_FUNCTION size_t letter_words_for(size_t length) {
    return packed_words_for(length) * BASES_PER_PACKED_WORD / 8;
}

KERNEL_FUNCTION uint32_t code_at(const SearchText *text, uint32_t position) {
    return AT(text->letters, position / 8) >> position % 8 * 8 & 0xff;
}

/* Packs eight codes into two bits each. An ambiguous letter packs as its first base. No hit is lost by that,
 * since any pattern code that the letter matches also stands for that base. */
KERNEL_FUNCTION uint64_t pack_codes(uint64_t codes) {
    const uint64_t ones = 0x0101010101010101U, not_a = ~codes & ones, not_c = ~codes >> 1 & ones,
                   not_g = ~codes >> 2 & ones;
    uint64_t packed = not_a + (not_a & not_c) + (not_a & not_c & not_g);
    packed = (packed | packed >> 6) & 0x000f000f000f000fU;
    packed = (packed | packed >> 12) & 0x000000ff000000ffU;
    return (packed | packed >> 24) & 0xffffU;
}

typedef struct {
    SearchText text;
    ByteSpan codes; /* the code of each byte value */
    bool nucleotides;
} EncodeArgs;

/* Turns the bytes of one packed word into codes, in place, and packs them if they are nucleotides. */
KERNEL_FUNCTION void encode_text(Team team, const EncodeArgs *args, uint32_t item) {
    (void)team;
    const U64View letters =
        VIEW(U64, args->text.letters, (size_t)item * BASES_PER_PACKED_WORD / 8, BASES_PER_PACKED_WORD / 8);
    uint64_t packed = 0;
    for (int word = 0; word < BASES_PER_PACKED_WORD / 8; word++) {
        const uint64_t bytes = AT(letters, word);
        uint64_t codes = 0;
        for (int shift = 0; shift < 64; shift += 8)
            codes |= (uint64_t)AT(args->codes, bytes >> shift & 0xff) << shift;
        AT(letters, word) = codes;
        packed |= pack_codes(codes) << 8 * NUCLEOTIDE_BITS * word;
    }
    if (args->nucleotides) AT(args->text.packed, item) = packed;
}

#endif
