/* Reads the header of a deflate block, which gives the block's two Huffman codes. One lane does that. */
#ifndef KERNELS_DEFLATE_BLOCK_HEADER_H
#define KERNELS_DEFLATE_BLOCK_HEADER_H

#include "kernels/core/team.h"
#include "kernels/deflate/format.h"

/* Readers of bits do not check for the end of their input, but read at most so many bytes past it. A header
 * has at most 563. */
enum { INPUT_OVERRUN = 1024 };

typedef struct {
    U64View words;
    int32_t at;
} BitReader;

/* The next 64 bits, the first of them lowest. */
KERNEL_FUNCTION uint64_t bits_at(U64View words, int32_t at) {
    const U64View two = VIEW(U64, words, (uint32_t)at / 64, 2);
    return AT(two, 0) >> (uint32_t)at % 64 | AT(two, 1) << 1 << (63 - (uint32_t)at % 64);
}

KERNEL_FUNCTION int32_t read_bits(BitReader *reader, int32_t count) {
    const uint64_t bits = bits_at(reader->words, reader->at);
    reader->at += count;
    return (int32_t)(bits & ((1U << count) - 1));
}

/* A canonical Huffman code. */
typedef struct {
    U16View counts;  /* of the codewords of each length */
    U16View symbols; /* in the order of their codewords */
} CanonicalCode;

/* The fixed code has two litlens that stand for nothing. */
enum { CODEWORD_LENGTHS = LONGEST_CODEWORD + 1, FIXED_LITLENS = LITLENS + 2 };

/* A codeword of n bits takes one part in 2^n of the code space, whose size is this. */
enum { WHOLE_CODE = 1 << LONGEST_CODEWORD };

KERNEL_FUNCTION int32_t share_of_code_space(int32_t length) { return length > 0 ? WHOLE_CODE >> length : 0; }

typedef struct {
    CanonicalCode litlens, distances;
    ByteView lengths; /* of the codewords, as the header lists them */
    U16View ranks;    /* while a code is made: where the next symbol of each length goes */
} BlockCodes;

KERNEL_FUNCTION CanonicalCode code_in_scratch(Team *team, int32_t symbols) {
    CanonicalCode code;
    code.counts = SCRATCH(U16, team, CODEWORD_LENGTHS);
    code.symbols = SCRATCH(U16, team, symbols);
    return code;
}

enum { CODES_SCRATCH = 2 * (3 * CODEWORD_LENGTHS + FIXED_LITLENS + 32) + FIXED_LITLENS + 32 };

KERNEL_FUNCTION BlockCodes codes_in_scratch(Team *team) {
    BlockCodes codes;
    codes.litlens = code_in_scratch(team, FIXED_LITLENS);
    codes.distances = code_in_scratch(team, DISTANCES);
    codes.lengths = SCRATCH(Byte, team, FIXED_LITLENS + DISTANCES);
    codes.ranks = SCRATCH(U16, team, CODEWORD_LENGTHS);
    return codes;
}

/* Makes a code from some of the listed lengths. Returns how much of the code space it takes. */
KERNEL_FUNCTION int32_t make_canonical(const BlockCodes *codes, CanonicalCode code, int32_t first,
                                       int32_t count) {
    const ByteView lengths = VIEW(Byte, codes->lengths, first, count);
    int32_t space = 0;
    NOT_UNROLLED
    for (int32_t length = 0; length < CODEWORD_LENGTHS; length++) AT(code.counts, length) = 0;
    NOT_UNROLLED
    for (int32_t symbol = 0; symbol < count; symbol++) AT(code.counts, AT(lengths, symbol))++;
    NOT_UNROLLED
    for (int32_t length = 1, shorter = 0; length < CODEWORD_LENGTHS; length++) {
        AT(codes->ranks, length) = (uint16_t)shorter;
        shorter += AT(code.counts, length);
        space += AT(code.counts, length) * share_of_code_space(length);
    }
    NOT_UNROLLED
    for (int32_t symbol = 0; symbol < count; symbol++) {
        if (AT(lengths, symbol) > 0)
            AT(code.symbols, AT(codes->ranks, AT(lengths, symbol))++) = (uint16_t)symbol;
    }
    return space;
}

typedef struct {
    int32_t symbol, length; /* the length is 0 if the code has no such codeword */
} Decoded;

/* Decodes a codeword of up to `longest` bits, slowly but with no table. `rank` counts the codewords, and the
 * starts of longer ones, that have the present length and sort before the bits read so far. */
KERNEL_FUNCTION Decoded decode_slowly(CanonicalCode code, uint32_t bits, int32_t longest) {
    NOT_UNROLLED
    for (int32_t length = 1, rank = 0, shorter = 0; length <= longest; length++, bits >>= 1) {
        const int32_t codewords = AT(code.counts, length);
        rank = 2 * rank + (int32_t)(bits & 1);
        if (rank < codewords) return (Decoded){AT(code.symbols, shorter + rank), length};
        rank -= codewords;
        shorter += codewords;
    }
    return (Decoded){0, 0};
}

/* The header lists the length code's own lengths in the order 16, 17, 18, 0, 8, 7, 9, 6, 10 ... 1, 15. */
KERNEL_FUNCTION int32_t listed_length_symbol(int32_t i) {
    return i < 3 ? REPEAT_LAST + i : i == 3 ? 0 : i % 2 ? 9 - i / 2 : 6 + i / 2;
}

KERNEL_FUNCTION int32_t read_repeats(BitReader *reader, int32_t symbol) {
    if (symbol < REPEAT_LAST) return 1;
    return symbol == MANY_ZEROS ? 11 + read_bits(reader, 7)
                                : 3 + read_bits(reader, symbol == FEW_ZEROS ? 3 : 2);
}

/* The length code is kept where the distances' code will be. Bits that are no header soon overfill the two
 * codes, so that is checked after every length. Lengths for which there is no room are only checked. */
KERNEL_FUNCTION bool read_code_lengths(BitReader *reader, const BlockCodes *codes, int32_t litlens,
                                       int32_t count) {
    const int32_t listed = 4 + read_bits(reader, 4);
    NOT_UNROLLED
    for (int32_t i = 0; i < LENGTH_CODE_SYMBOLS; i++) {
        AT(codes->lengths, listed_length_symbol(i)) = (uint8_t)(i < listed ? read_bits(reader, 3) : 0);
    }
    if (make_canonical(codes, codes->distances, 0, LENGTH_CODE_SYMBOLS) > WHOLE_CODE) return false;
    int32_t litlen_space = 0;
    for (int32_t i = 0, length = 0, space = 0; i < count;) {
        const Decoded next = decode_slowly(codes->distances, (uint32_t)bits_at(reader->words, reader->at), 7);
        reader->at += next.length;
        if (next.length == 0 || (next.symbol == REPEAT_LAST && i == 0)) return false;
        if (next.symbol != REPEAT_LAST) length = next.symbol < REPEAT_LAST ? next.symbol : 0;
        const int32_t end = i + read_repeats(reader, next.symbol);
        space += (end - i) * share_of_code_space(length);
        litlen_space += max32(min32(end, litlens) - i, 0) * share_of_code_space(length);
        if (end > count || litlen_space > WHOLE_CODE || space - litlen_space > WHOLE_CODE) return false;
        NOT_UNROLLED
        for (; i < min32(end, (int32_t)codes->lengths.length); i++) AT(codes->lengths, i) = (uint8_t)length;
        i = end;
    }
    return litlen_space == WHOLE_CODE;
}

enum { CHECKING_SCRATCH = 2 * (2 * CODEWORD_LENGTHS + LENGTH_CODE_SYMBOLS + 1) + 32 };

/* Whether the bits after a block's first three are sound for a dynamic block. It makes no codes. */
KERNEL_FUNCTION bool is_dynamic_header(Team team, BitReader reader) {
    BlockCodes codes;
    codes.distances = code_in_scratch(&team, LENGTH_CODE_SYMBOLS);
    codes.lengths = SCRATCH(Byte, &team, LENGTH_CODE_SYMBOLS);
    codes.ranks = SCRATCH(U16, &team, CODEWORD_LENGTHS);
    const int32_t litlens = END_OF_BLOCK + 1 + read_bits(&reader, 5);
    return read_code_lengths(&reader, &codes, litlens, litlens + 1 + read_bits(&reader, 5));
}

KERNEL_FUNCTION void list_fixed_lengths(ByteView lengths) {
    NOT_UNROLLED
    for (int32_t i = 0; i < FIXED_LITLENS + DISTANCES; i++) {
        AT(lengths, i) = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < FIXED_LITLENS ? 8 : 5;
    }
}

/* Makes the codes of a fixed or dynamic block, whose first three bits have been read. Returns whether they
 * are such as compressors make: the litlens take the whole code space, and the distances no more. */
KERNEL_FUNCTION bool read_block_codes(BitReader *reader, BlockKind kind, const BlockCodes *codes) {
    const int32_t litlens = kind == BLOCK_FIXED ? FIXED_LITLENS : END_OF_BLOCK + 1 + read_bits(reader, 5),
                  distances = kind == BLOCK_FIXED ? DISTANCES : 1 + read_bits(reader, 5);
    if (kind == BLOCK_FIXED) list_fixed_lengths(codes->lengths);
    else if (kind != BLOCK_DYNAMIC || litlens > LITLENS || distances > DISTANCES ||
             !read_code_lengths(reader, codes, litlens, litlens + distances) ||
             AT(codes->lengths, END_OF_BLOCK) == 0)
        return false;
    return make_canonical(codes, codes->litlens, 0, litlens) == WHOLE_CODE &&
           make_canonical(codes, codes->distances, litlens, distances) <= WHOLE_CODE;
}

#endif
