/* Finds the pieces of a gzip stream without reading it from the start. The idea is that of pugz and
 * rapidgzip.
 *
 * A dynamic block is known by its header: guess_block_starts tries its first fields at every bit,
 * check_headers reads the rest where those pass, and measure_pieces decodes from there. A few only look like
 * a header. The host drops them, by following the pieces from one that it knows. */
#ifndef KERNELS_DEFLATE_FIND_PIECES_H
#define KERNELS_DEFLATE_FIND_PIECES_H

#include "kernels/deflate/inflate.h"
#include "kernels/deflate/piece.h"

typedef struct {
    uint32_t guesses, starts, pieces; /* may be more than their lists hold */
} PieceCounts;
DEFINE_SPAN(PieceCounts, PieceCounts);

typedef struct {
    GzipInput input;
    int32_t known_start;
    int32_t most_bits, most_text; /* of a piece */
    I32Span guesses, starts;      /* of the other blocks, in no order */
    GzipPieceSpan pieces;
    PieceCountsSpan counts;
} PieceSearch;

/* The positions in a header of its counts, and of the length code. */
enum { LITLEN_COUNT_AT = 3, DISTANCE_COUNT_AT = 8, LISTED_COUNT_AT = 13, LISTED_LENGTHS_AT = 17 };

/* Compressors use the whole code space. Random bits nearly always leave some unused, or overfill it. */
KERNEL_FUNCTION bool length_code_is_whole(U64View words, int32_t start) {
    enum { WHOLE = 1 << 7 };
    const uint32_t listed = 4 + (bits_at(words, start + LISTED_COUNT_AT) & 15);
    const uint64_t lengths = bits_at(words, start + LISTED_LENGTHS_AT) & ((UINT64_C(1) << 3 * listed) - 1);
    uint32_t space = 0;
    for (int i = 0; i < LENGTH_CODE_SYMBOLS; i++) space += WHOLE >> (lengths >> 3 * i & 7) & (WHOLE - 1);
    return space == WHOLE;
}

/* A count of five bits is too large if its upper four are set. */
KERNEL_FUNCTION uint64_t counts_too_large(uint64_t bits) {
    return bits >> 1 & bits >> 2 & bits >> 3 & bits >> 4;
}

/* An item is 32 positions. Their first fields are tested all at once. */
KERNEL_FUNCTION void guess_block_starts(Team team, const PieceSearch *search, uint32_t item) {
    (void)team;
    const U64View words = VIEW_ALL(U64, search->input.words);
    const uint64_t bits = bits_at(words, 32 * (int32_t)item), dynamic = ~bits >> 1 & bits >> 2;
    uint32_t possible = (uint32_t)(dynamic & ~counts_too_large(bits >> LITLEN_COUNT_AT) &
                                   ~counts_too_large(bits >> DISTANCE_COUNT_AT));
    for (; possible; possible &= possible - 1) {
        const int32_t start = 32 * (int32_t)item + trailing_zeros(possible);
        if (start <= search->known_start || start >= search->input.bits ||
            !length_code_is_whole(words, start))
            continue;
        const uint32_t slot = atomic_add(&AT(search->counts, 0).guesses, 1);
        if (slot < search->guesses.length) AT(search->guesses, slot) = start;
    }
}

/* A hundred guesses are wrong for each that is right, and one lane can tell. */
KERNEL_FUNCTION void check_headers(Team team, const PieceSearch *search, uint32_t item) {
    if (item >= AT(search->counts, 0).guesses) return;
    const int32_t start = AT(search->guesses, item);
    if (!is_dynamic_header(team, (BitReader){VIEW_ALL(U64, search->input.words), start + LITLEN_COUNT_AT}))
        return;
    const uint32_t slot = atomic_add(&AT(search->counts, 0).starts, 1);
    if (slot < search->starts.length) AT(search->starts, slot) = start;
}

/* Item 0 is the known start. A piece that outgrows its limits ends with its last whole block. */
KERNEL_FUNCTION void measure_pieces(Team team, const PieceSearch *search, uint32_t item) {
    const U64View words = VIEW_ALL(U64, search->input.words);
    const int32_t start = item == 0 ? search->known_start : AT(search->starts, item - 1);
    GzipPiece piece = {start, start, 0, false};
    TeamInflater inflater = start_inflating(&team, (BitReader){words, start},
                                            min32(search->input.bits, start + search->most_bits),
                                            (U16View){NULL, (size_t)search->most_text});
    while (inflate_block(team, &inflater) == BLOCK_ENDED) {
        piece = (GzipPiece){start, inflater.input.at, inflater.count, inflater.last};
        if (inflater.last || (bits_at(words, piece.end) >> 1 & 3) == BLOCK_DYNAMIC) break;
    }
    if (piece.end == start || !team_leads(team)) return;
    const uint32_t slot = atomic_add(&AT(search->counts, 0).pieces, 1);
    if (slot < search->pieces.length) AT(search->pieces, slot) = piece;
}

#endif
