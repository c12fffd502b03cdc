/* A look into an anchor's clipped ends, for what a gap could join to it.
 *
 * Most long clips are an adapter, or what lies beside another copy of a repeat. WFA is at its slowest on
 * those, and finds nothing. Comparing them along the nearby diagonals is far less work. It may miss a piece
 * of under 15 bases that does not touch the anchor, which estimate_diagonal() does not see inside a word. */
#ifndef KERNELS_MAP_EXTEND_GAP_FILTER_H
#define KERNELS_MAP_EXTEND_GAP_FILTER_H

#include "kernels/map/seed/ungapped.h"

enum {
    LONG_CLIP = 24,   /* bases. In a shorter one, as few as match by chance could pay for a gap. */
    CHANCE_PIECE = 8, /* in matches; what a clip often scores on some nearby diagonal */
    MOST_PIECES = 4,  /* that gaps are taken to cut a clip into */
};

typedef struct {
    bool at_end;
    int32_t bases;
    int32_t bonus, worth; /* for reaching the read's end; and that with a match for every base */
} Clip;

KERNEL_FUNCTION Clip clip_of(const Scoring *s, const Anchor *anchor, int32_t read_length, bool at_end) {
    const int32_t bases = at_end ? read_length - anchor->end : anchor->start;
    const int32_t bonus = bases == 0 ? 0 : at_end != anchor->reverse ? s->end_bonus : s->start_bonus;
    return (Clip){at_end, bases, bonus, s->match * bases + bonus};
}

KERNEL_FUNCTION int32_t longest_gap_within(const Scoring *s, int32_t cost) {
    return min32(max32((cost - s->insertion.open) / s->insertion.extend,
                       (cost - s->deletion.open) / s->deletion.extend),
                 s->band);
}

/* The score of the bases that match along a diagonal from a position of the read on, within a word. */
KERNEL_FUNCTION int32_t piece_from(const Mapper *mapper, Sequence read, int32_t position, int64_t diagonal,
                                   bool rightwards) {
    const U64View reference = reference_bases(&mapper->reference);
    if (position < 0 || position > read.length) return 0;
    const uint64_t differ =
        rightwards ? bases_at(read.words, position) ^ bases_at(reference, diagonal + position)
                   : bases_before(read.words, position) ^ bases_before(reference, diagonal + position);
    return mapper->scoring.match * leading_matches(differ);
}

/* What gaps of at most `most_cost` may add in a long clip, if all its pieces are as good as the best. It is
 * compared by whole words. */
KERNEL_FUNCTION int32_t hope_in_pieces(Team team, const Mapper *mapper, Sequence read, int64_t diagonal,
                                       Clip clip, int32_t most_cost) {
    const Scoring *s = &mapper->scoring;
    const int32_t first_word = clip.at_end ? (read.length - clip.bases) / BASES_PER_WORD : 0,
                  skipped = first_word * BASES_PER_WORD;
    const Sequence words = {VIEW(U64, read.words, first_word, read.words.length - (size_t)first_word),
                            clip.at_end ? read.length - skipped : clip.bases};
    const int32_t within_margin = MAX_SHORT_READ - clip.bases; /* see REFERENCE_MARGIN */
    const int32_t longest = min32(longest_gap_within(s, min32(most_cost, clip.worth)), within_margin);
    const int32_t outwards = clip.at_end ? 1 : -1, read_end = clip.at_end ? read.length : 0;
    const bool gaps_cancel =
        piece_from(mapper, read, read_end, diagonal, !clip.at_end) > s->match * CHANCE_PIECE;
    int32_t hope = gaps_cancel ? clip.worth - 2 * cheapest_gap(s) : 0;
    FOR_LANES (team, i, 0, 2 * longest) {
        const bool deletes = i % 2;
        const int32_t gap = i / 2 + 1, after_gap = read_end - outwards * (clip.bases - (deletes ? 0 : gap));
        const int64_t shifted = diagonal + outwards * (deletes ? gap : -gap);
        const int32_t piece = max32(piece_from(mapper, read, after_gap, shifted, clip.at_end),
                                    estimate_diagonal(mapper, words, shifted + skipped));
        const int32_t gain = piece - cost_of(deletes ? s->deletion : s->insertion, gap);
        if (piece > s->match * CHANCE_PIECE)
            hope = max32(hope, (gain > 0 ? MOST_PIECES * gain : gain) + clip.bonus);
    }
    return team_max(team, hope);
}

/* Whether gaps are worth looking for, to lift an anchor to `least_merit`. It must lie inside a contig. The
 * first one gets WFA in any case: it is likely to win, and must be rated as it will be printed. */
KERNEL_FUNCTION bool clips_may_hide_a_gap(Team team, const Mapper *mapper, Sequence read,
                                          const Anchor *anchor, int32_t least_merit) {
    const Scoring *s = &mapper->scoring;
    const Clip first = clip_of(s, anchor, read.length, false), last = clip_of(s, anchor, read.length, true);
    const int32_t lacking = least_merit - (anchor->score - first.bonus - last.bonus),
                  to_spare = first.worth + last.worth - lacking;
    if (max32(first.bonus, last.bonus) > cheapest_gap(s)) return to_spare >= 0; /* see anchoring_scores() */
    if (to_spare < cheapest_gap(s)) return false;
    if (least_merit == 0) return true;
    int32_t hope = 0;
    for (int side = 0; side < 2; side++) {
        const Clip clip = side ? last : first;
        hope += clip.bases < LONG_CLIP ? max32(clip.worth - cheapest_gap(s), 0)
                                       : hope_in_pieces(team, mapper, read, anchor->diagonal, clip, to_spare);
    }
    return hope >= max32(lacking, 1);
}

#endif
