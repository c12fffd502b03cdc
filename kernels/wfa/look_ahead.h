/* Looks ahead of an extension for short exact matches, which tell where it could still gain.
 *
 * WFA is at its slowest on unrelated bases, where it fills the whole band until the z-drop. But a path that
 * repays a long gap or a deep drop nearly always has an exact match of a dozen bases, and looking for those
 * takes one comparison for every third cell of the band, once. */
#ifndef KERNELS_WFA_LOOK_AHEAD_H
#define KERNELS_WFA_LOOK_AHEAD_H

#include "kernels/wfa/wavefront.h"

enum {
    /* Bases. By chance, one in 250 searches of 384 bases on 129 diagonals finds a match. */
    LOOK_AHEAD_MATCH = 11,
    LOOK_AHEAD_STRIDE = 3, /* finds any match of 13 bases, and any of 11 at the query's end */
};

/* Where the matches lie. */
typedef struct {
    Diagonals diagonals;
    int32_t last_offset; /* at which one ends; 0 if there is none */
} MatchesAhead;

KERNEL_FUNCTION MatchesAhead with_match(MatchesAhead ahead, WavefrontPoint end) {
    return (MatchesAhead){
        {nearer(ahead.diagonals.lo, end.diagonal), further(ahead.diagonals.hi, end.diagonal)},
        further(ahead.last_offset, end.offset)};
}

/* Adds the matches that start at one offset on the calling lane's share of these diagonals. The first loop
 * has no branch, and is nearly always the only one. */
KERNEL_FUNCTION MatchesAhead add_matches_at(Team team, const Texts *texts, int32_t offset, Diagonals among,
                                            MatchesAhead ahead) {
    enum { REST = LOOK_AHEAD_MATCH - KMER_BASES };
    const U32View query = kmers_of(texts->query), target = kmers_of(texts->target);
    among = overlap_of(among, (Diagonals){-offset, texts->target.length - LOOK_AHEAD_MATCH - offset});
    uint32_t found = 0;
    FOR_LANES (team, k, among.lo, among.hi + 1)
        found |= !differing_bases(AT(query, offset), AT(target, offset + k));
    if (!found) return ahead;
    FOR_LANES (team, k, among.lo, among.hi + 1)
        if (!differing_bases(AT(query, offset), AT(target, offset + k)) &&
            !differing_bases(AT(query, offset + REST), AT(target, offset + REST + k)))
            ahead = with_match(ahead, (WavefrontPoint){offset + LOOK_AHEAD_MATCH, k});
    return ahead;
}

/* The matches within `band` that end beyond an offset. Of those within `core`, only the offset counts. */
KERNEL_FUNCTION MatchesAhead look_ahead(Team team, const Texts *texts, int32_t beyond, Diagonals core,
                                        Diagonals band) {
    MatchesAhead ahead = {{0, 0}, 0}, in_core = ahead;
    for (int32_t offset = texts->query.length - LOOK_AHEAD_MATCH;
         offset >= max32(beyond - LOOK_AHEAD_MATCH + 1, 0); offset -= LOOK_AHEAD_STRIDE) {
        ahead = add_matches_at(team, texts, offset, (Diagonals){band.lo, core.lo - 1}, ahead);
        ahead = add_matches_at(team, texts, offset, (Diagonals){core.hi + 1, band.hi}, ahead);
        if (in_core.last_offset == 0) in_core = add_matches_at(team, texts, offset, core, in_core);
    }
    return (MatchesAhead){{team_min(team, ahead.diagonals.lo), team_max(team, ahead.diagonals.hi)},
                          team_max(team, further(ahead.last_offset, in_core.last_offset))};
}

#endif
