/* Inflates consecutive pieces of a gzip stream side by side, and resolves their references to one another.
 *
 * A piece can refer only to the tails of those before it: their last HISTORY symbols. Resolving the tails in
 * turn would take a step for each piece. So that is done within groups of pieces, all groups at once, which
 * leaves references to the group's history; and then from group to group. Any symbol is then two steps from
 * its byte. */
#ifndef KERNELS_DEFLATE_GUNZIP_H
#define KERNELS_DEFLATE_GUNZIP_H

#include "kernels/deflate/crc.h"
#include "kernels/deflate/inflate.h"
#include "kernels/deflate/piece.h"

typedef struct {
    GzipInput input;
    GzipPieceSpan pieces;
    I32Span bounds;  /* where each piece's symbols start, and where the last one's end */
    U16Span symbols; /* the bytes of the history come first */
    int32_t group;   /* how many pieces make one */
    ByteSpan text;
    PieceCrcSpan crcs;
} GunzipBatch;

KERNEL_FUNCTION int32_t bound_of(const GunzipBatch *batch, int32_t piece) {
    return AT(batch->bounds, min32(piece, (int32_t)batch->pieces.length));
}

/* The pieces have been measured, so no block fails. */
KERNEL_FUNCTION void inflate_pieces(Team team, const GunzipBatch *batch, uint32_t item) {
    const GzipPiece piece = AT(batch->pieces, item);
    TeamInflater inflater =
        start_inflating(&team, (BitReader){VIEW_ALL(U64, batch->input.words), piece.start}, piece.end,
                        VIEW(U16, batch->symbols, AT(batch->bounds, item), piece.size));
    while (inflater.input.at < piece.end && inflate_block(team, &inflater) == BLOCK_ENDED) continue;
}

/* Follows a reference to the history before `start`. If that lies before `base`, the result refers to the
 * history there. */
KERNEL_FUNCTION uint16_t follow_symbol(const GunzipBatch *batch, uint16_t symbol, int32_t start,
                                       int32_t base) {
    if (symbol < UNRESOLVED) return symbol;
    const int32_t source = start - HISTORY + symbol - UNRESOLVED;
    return source < base ? (uint16_t)(UNRESOLVED + source - (base - HISTORY)) : AT(batch->symbols, source);
}

/* A lane loads several symbols before it stores any, so that it waits for them all at once. */
KERNEL_FUNCTION void rebase_tail(Team team, const GunzipBatch *batch, int32_t start, int32_t end,
                                 int32_t base) {
    enum { AT_ONCE = 8 };
    for (int32_t first = max32(start, end - HISTORY) + team_lane(team); first < end;
         first += AT_ONCE * team_size(team)) {
        uint16_t symbols[AT_ONCE];
        for (int32_t k = 0, i = first; k < AT_ONCE; k++, i += team_size(team))
            symbols[k] = i < end ? AT(batch->symbols, i) : 0;
        for (int32_t k = 0; k < AT_ONCE; k++) symbols[k] = follow_symbol(batch, symbols[k], start, base);
        for (int32_t k = 0, i = first; k < AT_ONCE; k++, i += team_size(team))
            if (i < end) AT(batch->symbols, i) = symbols[k];
    }
    team_sync(team);
}

KERNEL_FUNCTION void resolve_in_groups(Team team, const GunzipBatch *batch, uint32_t item) {
    const int32_t first = (int32_t)item * batch->group,
                  end = min32(first + batch->group, (int32_t)batch->pieces.length);
    for (int32_t piece = first + 1; piece < end; piece++)
        rebase_tail(team, batch, bound_of(batch, piece), bound_of(batch, piece + 1), bound_of(batch, first));
}

/* There is one item. */
KERNEL_FUNCTION void resolve_across_groups(Team team, const GunzipBatch *batch, uint32_t item) {
    (void)item;
    for (int32_t first = 0; first < (int32_t)batch->pieces.length; first += batch->group)
        rebase_tail(team, batch, bound_of(batch, first), bound_of(batch, first + batch->group), 0);
}

KERNEL_FUNCTION void finish_pieces(Team team, const GunzipBatch *batch, uint32_t item) {
    const int32_t start = AT(batch->bounds, item), end = AT(batch->bounds, item + 1),
                  group_start = bound_of(batch, (int32_t)item / batch->group * batch->group);
    const ByteView text = VIEW(Byte, batch->text, start - HISTORY, end - start);
    FOR_LANES (team, i, start, end) {
        const uint16_t symbol = AT(batch->symbols, i),
                       in_group = i < end - HISTORY ? follow_symbol(batch, symbol, start, 0) : symbol;
        AT(text, i - start) = (uint8_t)follow_symbol(batch, in_group, group_start, 0);
    }
    const uint32_t crc = team_crc(team, text);
    if (team_leads(team)) AT(batch->crcs, item) = (PieceCrc){crc, crc_before(CRC_ONE, (uint32_t)text.length)};
}

#endif
