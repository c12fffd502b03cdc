/* A look into an anchor's clipped ends, for what a gap could join to it.
 *
 * Most long clips are an adapter, or what lies beside another copy of a repeat. WFA is at its slowest on
 * those, and finds nothing. Comparing them along the nearby diagonals is far less work. */
#ifndef KERNELS_MAP_CLIP_H
#define KERNELS_MAP_CLIP_H

#include "kernels/map/diagonal.h"

enum {
    LONG_CLIP = 24,   /* bases. In a shorter one, as few as match by chance could pay for a gap. */
    CHANCE_PIECE = 8, /* in matches; what a clip often scores on some nearby diagonal */
    MOST_PIECES = 4,  /* that gaps are taken to cut a clip into */
};

/* What a gap must do for an anchor to matter. */
typedef struct {
    int32_t most_cost;
    int32_t least_gain; /* from the piece that it joins */
} GapTerms;

KERNEL_FUNCTION int32_t longest_gap_within(const Scoring *s, int32_t cost) {
    return min32(max32((cost - s->insertion.open) / s->insertion.extend,
                       (cost - s->deletion.open) / s->deletion.extend),
                 s->band);
}

/* Whether the clip has such a piece. It is compared by whole words, and never beyond the reference's margin.
 */
KERNEL_FUNCTION bool clip_meets(Team team, const Mapper *mapper, Sequence read, const Anchor *anchor,
                                bool at_end, GapTerms terms) {
    const Scoring *s = &mapper->scoring;
    const int32_t bases = at_end ? read.length - anchor->end : anchor->start;
    const int32_t first_word = at_end ? anchor->end / BASES_PER_WORD : 0,
                  skipped = first_word * BASES_PER_WORD;
    const Sequence clip = {VIEW(U64, read.words, first_word, read.words.length - (size_t)first_word),
                           at_end ? read.length - skipped : bases};
    const int32_t longest =
        min32(longest_gap_within(s, min32(terms.most_cost, s->match * bases)), MAX_SHORT_READ - bases);
    bool met = false;
    FOR_LANES (team, i, 0, 2 * longest) {
        const int32_t gap = i / 2 + 1;
        const bool deletes = i % 2;
        const int32_t piece =
            estimate_diagonal(mapper, clip, anchor->diagonal + skipped + (deletes == at_end ? gap : -gap));
        met |= piece > s->match * CHANCE_PIECE &&
               piece - cost_of(deletes ? s->deletion : s->insertion, gap) > terms.least_gain;
    }
    return team_any(team, met);
}

/* Whether gaps are worth looking for, to lift an anchor to `least_merit`. It must lie inside a contig. */
KERNEL_FUNCTION bool clips_may_hide_a_gap(Team team, const Mapper *mapper, Sequence read,
                                          const Anchor *anchor, int32_t least_merit) {
    const int32_t clipped = read.length - (anchor->end - anchor->start),
                  lacking = least_merit - anchor->score;
    const GapTerms terms = {mapper->scoring.match * clipped - lacking, max32(lacking, 0) / MOST_PIECES};
    if (terms.most_cost < cheapest_gap(&mapper->scoring)) return false;
    bool worth = max32(anchor->start, read.length - anchor->end) < LONG_CLIP;
    for (int side = 0; side < 2 && !worth; side++)
        worth = clip_meets(team, mapper, read, anchor, side, terms);
    return worth;
}

#endif
