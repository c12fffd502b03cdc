/* Inflates deflate blocks, with all lanes of a warp decoding at once.
 *
 * Each lane takes its own range of the bits. It cannot know where its first token starts, and guesses. But
 * a Huffman decoder that starts at a wrong bit soon falls in step, so the lane nearly always ends at the
 * right one, and that is where the next lane should have started. Lanes decode again until they all join up:
 * at worst once for each lane, and most often twice. Then they write their tokens, and the matches are
 * copied. */
#ifndef KERNELS_DEFLATE_INFLATE_H
#define KERNELS_DEFLATE_INFLATE_H

#include "kernels/deflate/back_references.h"
#include "kernels/deflate/block_header.h"

enum {
    RANGE_BITS = 512, /* some 50 tokens, of which falling in step takes about ten */
    /* Longer codewords are rare, and larger tables would let fewer warps share a multiprocessor. */
    LITLEN_LOOKUP_BITS = 10,
    DISTANCE_LOOKUP_BITS = 8,
};

typedef struct {
    BitReader input;
    int32_t input_end; /* in bits */
    /* Symbols, as in back_references.h. If this has a length but no memory, they are only counted. */
    U16View out;
    int32_t count; /* of symbols written */
    bool last;     /* the block that was last begun ends its stream */
    BlockCodes codes;
    /* By the next bits: 16 times the symbol, plus the codeword's length. */
    U16View litlen_table, distance_table;
    I32View ends; /* of each lane's range */
} TeamInflater;

enum {
    INFLATER_SCRATCH = CODES_SCRATCH +
                       sizeof(uint16_t) * ((1 << LITLEN_LOOKUP_BITS) + (1 << DISTANCE_LOOKUP_BITS)) +
                       TEAM_WARP * sizeof(int32_t) + COPYING_SCRATCH
};

KERNEL_FUNCTION TeamInflater start_inflating(Team *team, BitReader input, int32_t input_end, U16View out) {
    TeamInflater inflater = {.input = input, .input_end = input_end, .out = out};
    inflater.codes = codes_in_scratch(team);
    inflater.litlen_table = SCRATCH(U16, team, 1 << LITLEN_LOOKUP_BITS);
    inflater.distance_table = SCRATCH(U16, team, 1 << DISTANCE_LOOKUP_BITS);
    inflater.ends = SCRATCH(I32, team, TEAM_WARP);
    return inflater;
}

typedef enum { BLOCK_GOES_ON, BLOCK_ENDED, BLOCK_CORRUPT, INPUT_ENDED, OUTPUT_FULL } BlockState;

KERNEL_FUNCTION void fill_lookup(Team team, U16View table, CanonicalCode code, int32_t table_bits) {
    FOR_LANES (team, bits, 0, 1 << table_bits) {
        const Decoded decoded = decode_slowly(code, (uint32_t)bits, table_bits);
        AT(table, bits) = (uint16_t)(decoded.symbol * 16 + decoded.length);
    }
}

KERNEL_FUNCTION Decoded look_up_codeword(U16View table, CanonicalCode code, uint32_t bits) {
    const int32_t entry = AT(table, bits & (table.length - 1));
    return entry ? (Decoded){entry >> 4, entry & 15} : decode_slowly(code, bits, LONGEST_CODEWORD);
}

typedef struct {
    int32_t bits;   /* that it takes; 0 if there is no such token */
    int32_t length; /* of its text; 0 for the block's end */
    int32_t cell;
} Token;

KERNEL_FUNCTION Token token_at_bit(const TeamInflater *inflater, int32_t at) {
    const uint64_t bits = bits_at(inflater->input.words, at);
    const Decoded litlen = look_up_codeword(inflater->litlen_table, inflater->codes.litlens, (uint32_t)bits);
    if (litlen.length == 0 || litlen.symbol >= LITLENS) return (Token){0, 0, 0};
    if (litlen.symbol <= END_OF_BLOCK)
        return (Token){litlen.length, litlen.symbol < END_OF_BLOCK, LITERAL_CELL + litlen.symbol};

    Token match = {litlen.length, LONGEST_MATCH, 0};
    if (litlen.symbol < LITLENS - 1) {
        const uint32_t symbol = (uint32_t)litlen.symbol - (END_OF_BLOCK + 1);
        match.length =
            SHORTEST_MATCH + (int32_t)decode_number(symbol, LENGTH_PRECISION, (uint32_t)bits >> match.bits);
        match.bits += (int32_t)extra_bits_of(symbol, LENGTH_PRECISION);
    }
    const uint32_t rest = (uint32_t)(bits >> match.bits);
    const Decoded distance = look_up_codeword(inflater->distance_table, inflater->codes.distances, rest);
    if (distance.length == 0) return (Token){0, 0, 0};
    match.cell =
        MATCH_CELL + 1 +
        (int32_t)decode_number((uint32_t)distance.symbol, DISTANCE_PRECISION, rest >> distance.length);
    match.bits += distance.length + (int32_t)extra_bits_of((uint32_t)distance.symbol, DISTANCE_PRECISION);
    return match;
}

/* A lane's share of the tokens. */
typedef struct {
    int32_t start, limit; /* it has the tokens that start in this range of bits */
    int32_t end, length;  /* of their bits, and of their text */
    BlockState state;
} LaneRange;

/* Writes the tokens' cells too, unless `cells` is empty. */
KERNEL_FUNCTION LaneRange decode_range(const TeamInflater *inflater, int32_t start, int32_t limit,
                                       U16View cells) {
    LaneRange range = {start, limit, start, 0, BLOCK_GOES_ON};
    while (range.end < limit && range.state == BLOCK_GOES_ON) {
        const Token token =
            range.end < inflater->input_end ? token_at_bit(inflater, range.end) : (Token){1, 0, 0};
        if (token.length > 0 && cells.length > 0) AT(cells, range.length) = (uint16_t)token.cell;
        range.length += token.length;
        range.end += token.bits;
        if (token.length == 0) range.state = token.bits > 0 ? BLOCK_ENDED : BLOCK_CORRUPT;
        if (range.end > inflater->input_end) range.state = INPUT_ENDED;
    }
    return range;
}

/* Returns this lane's range. Those up to `*last_lane` join up, and later ones lie past the block's end. */
KERNEL_FUNCTION LaneRange join_ranges(Team team, const TeamInflater *inflater, int32_t *last_lane) {
    const int32_t lane = team_lane(team);
    int32_t start = inflater->input.at + lane * RANGE_BITS;
    LaneRange own = {-1, start + RANGE_BITS, 0, 0, BLOCK_GOES_ON};
    do {
        if (start != own.start) own = decode_range(inflater, start, own.limit, (U16View){NULL, 0});
        AT(inflater->ends, lane) = own.state == BLOCK_GOES_ON ? own.end : -1;
        *last_lane = team_min(team, own.state == BLOCK_GOES_ON ? team_size(team) - 1 : lane);
        if (lane > 0 && AT(inflater->ends, lane - 1) >= 0) start = AT(inflater->ends, lane - 1);
    } while (team_any(team, lane <= *last_lane && start != own.start));
    return own;
}

KERNEL_FUNCTION void write_ranges(Team team, const TeamInflater *inflater, LaneRange own, int32_t end) {
    const int32_t own_end = inflater->count + team_prefix_sum(team, own.length);
    FOR_LANES (team, i, inflater->count, end) AT(inflater->out, i) = 0;
    team_sync(team);
    if (own.length > 0)
        decode_range(inflater, own.start, own.limit,
                     VIEW(U16, inflater->out, own_end - own.length, own.length));
    team_sync(team);
    copy_matches(team, inflater->out, inflater->count, end);
}

KERNEL_FUNCTION BlockState inflate_ranges(Team team, TeamInflater *inflater) {
    int32_t last_lane = 0;
    LaneRange own = join_ranges(team, inflater, &last_lane);
    if (team_lane(team) > last_lane) own.length = 0;
    const int32_t end = inflater->count + team_sum(team, own.length);
    if (end > (int32_t)inflater->out.length) return OUTPUT_FULL;
    if (inflater->out.items) write_ranges(team, inflater, own, end);
    inflater->count = end;
    inflater->input.at = (int32_t)team_broadcast(team, own.end, last_lane);
    return (BlockState)team_broadcast(team, own.state, last_lane);
}

KERNEL_FUNCTION BlockState copy_stored_block(Team team, TeamInflater *inflater) {
    BitReader *input = &inflater->input;
    input->at = next_byte_boundary(input->at);
    const int32_t size = read_bits(input, 16), complement = read_bits(input, 16);
    if (input->at > inflater->input_end) return INPUT_ENDED;
    if (size + complement != UINT16_MAX) return BLOCK_CORRUPT;
    if (8 * size > inflater->input_end - input->at) return INPUT_ENDED;
    if (size > (int32_t)inflater->out.length - inflater->count) return OUTPUT_FULL;
    FOR_LANES (team, i, 0, inflater->out.items ? size : 0)
        AT(inflater->out, inflater->count + i) = (uint8_t)bits_at(input->words, input->at + 8 * i);
    team_sync(team);
    input->at += 8 * size;
    inflater->count += size;
    return BLOCK_ENDED;
}

/* Inflates the block at the input's position, which must not be past its end. */
KERNEL_FUNCTION BlockState inflate_block(Team team, TeamInflater *inflater) {
    inflater->last = read_bits(&inflater->input, 1);
    const BlockKind kind = (BlockKind)read_bits(&inflater->input, 2);
    if (kind == BLOCK_STORED) return copy_stored_block(team, inflater);
    const bool valid =
        team_any(team, team_leads(team) && read_block_codes(&inflater->input, kind, &inflater->codes));
    inflater->input.at = team_from_leader(team, inflater->input.at);
    if (inflater->input.at > inflater->input_end) return INPUT_ENDED;
    if (!valid) return BLOCK_CORRUPT;
    fill_lookup(team, inflater->litlen_table, inflater->codes.litlens, LITLEN_LOOKUP_BITS);
    fill_lookup(team, inflater->distance_table, inflater->codes.distances, DISTANCE_LOOKUP_BITS);
    team_sync(team);
    BlockState state = BLOCK_GOES_ON;
    while (state == BLOCK_GOES_ON) state = inflate_ranges(team, inflater);
    return state;
}

#endif
