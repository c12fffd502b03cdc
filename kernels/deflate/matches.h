/* LZ77 with hash chains: finds the earlier copies of a block's bytes, and parses the block into tokens. */
#ifndef KERNELS_DEFLATE_MATCHES_H
#define KERNELS_DEFLATE_MATCHES_H

#include "kernels/deflate/batch.h"

enum {
    HASHED_BYTES = 4,
    HASH_BITS = 13, /* the largest table that fits the 48 KiB of shared memory that every GPU gives a block */
    LINKS_FOLLOWED = 2, /* one makes BAM 3% larger, and four 2% smaller */
    NEAR = 1024, /* the distance up to which a match of four bytes takes fewer bits than their literals */
    LINK_SCRATCH = ((1 << HASH_BITS) + TEAM_BLOCK) * sizeof(uint32_t),
};

KERNEL_FUNCTION uint32_t hash_at(BlockText text, int32_t position) {
    return (uint32_t)probe_at(text.words, (uint32_t)position) * 0x9e3779b1U >> (32 - HASH_BITS);
}

/* The table takes a round of TEAM_BLOCK positions at a time. Of those with one hash it keeps the first of the
 * latest round, which has the largest entry. So the order in which lanes arrive changes nothing. */
KERNEL_FUNCTION uint32_t entry_for(int32_t position) { return ((uint32_t)position ^ (TEAM_BLOCK - 1)) + 1; }
KERNEL_FUNCTION int32_t position_in(uint32_t entry) { return (int32_t)((entry - 1) ^ (TEAM_BLOCK - 1)); }

/* A position is linked to its round's first with the same hash. That one is linked to an earlier round. */
KERNEL_FUNCTION void link_positions(Team team, const DeflateBatch *batch, uint32_t block) {
    const BlockText text = block_text(batch, block);
    const U32View table = SCRATCH(U32, &team, 1 << HASH_BITS), replaced = SCRATCH(U32, &team, TEAM_BLOCK);
    const int32_t hashed = max32(text.size - (HASHED_BYTES - 1), 0);
    FOR_LANES (team, hash, 0, 1 << HASH_BITS) AT(table, hash) = 0;
    FOR_LANES (team, position, hashed, text.size) AT(text.links, position) = 0;
    team_sync(team);
    for (int32_t first = 0; first < hashed; first += TEAM_BLOCK) {
        const int32_t end = min32(first + TEAM_BLOCK, hashed);
        FOR_LANES (team, position, first, end)
            AT(replaced, position - first) = AT(table, hash_at(text, position));
        team_sync(team);
        FOR_LANES (team, position, first, end)
            atomic_max(&AT(table, hash_at(text, position)), entry_for(position));
        team_sync(team);
        FOR_LANES (team, position, first, end) {
            const uint32_t kept = AT(table, hash_at(text, position)),
                           earlier = kept == entry_for(position) ? AT(replaced, position - first) : kept;
            AT(text.links, position) = earlier ? (uint16_t)(position - position_in(earlier)) : 0;
        }
    }
}

typedef struct {
    int32_t length, distance;
} Match;

KERNEL_FUNCTION Match match_at(BlockText text, int32_t position, int32_t distance, int32_t end) {
    const uint32_t here = (uint32_t)position;
    return (Match){
        count_equal_letters(text.words, here, text.words, here - (uint32_t)distance, end - position),
        distance};
}

/* Links seldom lead to the byte just before, so that is tried too: it continues a run of one quality. */
KERNEL_FUNCTION Match longest_match(BlockText text, int32_t position, int32_t end) {
    Match best = position > 0 ? match_at(text, position, 1, end) : (Match){0, 0};
    NOT_UNROLLED
    for (int32_t followed = 0, distance = 0; followed < LINKS_FOLLOWED; followed++) {
        const int32_t link = AT(text.links, position - distance);
        distance += link;
        if (link == 0 || distance > LONGEST_DISTANCE) break;
        const Match match = match_at(text, position, distance, end);
        if (match.length > best.length) best = match;
    }
    return best;
}

/* A token is a literal, a match's length or a match's distance, each counted from its own first value. */
enum { LENGTH_TOKENS = 1 << 8, DISTANCE_TOKENS = 1 << 15 };

KERNEL_FUNCTION CodedNumber code_token(uint32_t token) {
    if (token >= DISTANCE_TOKENS) return code_distance(token - DISTANCE_TOKENS + 1);
    return token >= LENGTH_TOKENS ? code_length(token - LENGTH_TOKENS) : (CodedNumber){token, 0, 0};
}

/* The strips' tokens are interleaved, so that a warp reads and writes neighbouring memory. */
KERNEL_FUNCTION uint16_t *token_at(BlockText text, int32_t strip, int32_t number) {
    return &AT(text.tokens, number * STRIPS + strip);
}

KERNEL_FUNCTION bool is_worth_taking(Match match) {
    return match.length >= HASHED_BYTES + (match.distance > NEAR);
}

/* Returns the number of the strip's tokens. */
KERNEL_FUNCTION int32_t parse_strip(BlockText text, int32_t strip) {
    int32_t count = 0;
    for (int32_t position = strip * STRIP_SIZE, end = strip_end(text, strip); position < end;) {
        const Match match = longest_match(text, position, end);
        if (is_worth_taking(match)) {
            *token_at(text, strip, count++) = (uint16_t)(LENGTH_TOKENS + match.length);
            *token_at(text, strip, count++) = (uint16_t)(DISTANCE_TOKENS + match.distance - 1);
            position += match.length;
        } else {
            *token_at(text, strip, count++) = AT(text.bytes, position++);
        }
    }
    return count;
}

#endif
