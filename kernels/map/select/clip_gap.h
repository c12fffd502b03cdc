/* Carries a short read's primary alignment across a long gap near its end, where affine costs clip it.
 *
 * Long indels are commoner than affine costs imply. Two-piece costs allow for that, but would triple WFA's
 * wavefronts. So only a clip is tried with them: as one gap, and then without gaps to the read's end. That
 * happens once the primary is chosen and rated, so all candidates compete at the same costs. */
#ifndef KERNELS_MAP_SELECT_CLIP_GAP_H
#define KERNELS_MAP_SELECT_CLIP_GAP_H

#include "kernels/map/seed/ungapped.h"

enum {
    /* The second piece opens at twice the cost and extends at half, as in minimap2's preset for short reads.
     */
    LONG_GAP_FACTOR = 2,
    CLIP_GAP_RATIO = 3, /* a gap of over a third of the read is left to a supplementary alignment */
    LEAST_FLANK = 17,   /* bases beyond the gap; fewer may match on some diagonal by chance */
};

KERNEL_FUNCTION int32_t long_gap_cost(Gap gap, int32_t length) {
    return LONG_GAP_FACTOR * gap.open + length * gap.extend / LONG_GAP_FACTOR;
}

/* The bases that would be aligned beyond a gap at one end of a candidate. */
KERNEL_FUNCTION Ungapped flank_beyond(const Candidate *candidate, int32_t read_length, bool at_end,
                                      int32_t shift) {
    const int32_t inserted = max32(-shift, 0);
    return at_end ? (Ungapped){.diagonal = end_diagonal(candidate) + shift,
                               .start = candidate->end + inserted,
                               .end = read_length}
                  : (Ungapped){.diagonal = start_diagonal(candidate) - shift,
                               .end = candidate->start - inserted};
}

/* With N as a mismatch. It is cut short once it cannot be above `to_beat`. */
KERNEL_FUNCTION int32_t score_of_flank(const Mapper *mapper, Sequence read, Ungapped flank, int32_t to_beat) {
    const Scoring *s = &mapper->scoring;
    int32_t score = s->match * (flank.end - flank.start);
    for (int32_t at = flank.start; at < flank.end && score > to_beat; at += BASES_PER_WORD)
        score -=
            (s->match + s->mismatch) * count_ones(mismatches_at(mapper, read, flank.diagonal, at, flank.end));
    return score;
}

/* By how much a gap and its flank beat the clip; 0 if they do not, or if at its affine cost the gap would
 * take the alignment under the least score. */
KERNEL_FUNCTION int32_t gain_over_clip(const Mapper *mapper, Sequence read, const Candidate *candidate,
                                       bool at_end, int32_t shift) {
    const Scoring *s = &mapper->scoring;
    const Gap gap = shift < 0 ? s->insertion : s->deletion;
    const int32_t cost = long_gap_cost(gap, gap_length(shift)), affine = cost_of(gap, gap_length(shift));
    const Ungapped flank = flank_beyond(candidate, read.length, at_end, shift);
    const Interval contig = contig_with_overlap(&mapper->reference, candidate->contig);
    if (cost >= affine || flank.end - flank.start < LEAST_FLANK ||
        flank.diagonal + flank.start < contig.start || flank.diagonal + flank.end > contig.end)
        return 0;
    const int32_t to_beat = cost - (at_end != candidate->reverse ? s->end_bonus : s->start_bonus),
                  score = score_of_flank(mapper, read, flank, to_beat);
    return candidate->score + score - affine >= mapper->min_score ? max32(score - to_beat, 0) : 0;
}

/* Gaps are numbered by length, a deletion before an insertion. */
KERNEL_FUNCTION int32_t numbered_shift(int32_t number) {
    return number % 2 ? -(number / 2 + 1) : number / 2 + 1;
}

/* The shift of the best gap at one end of a candidate, or 0 if the clip stays. Ties go to the shortest. */
KERNEL_FUNCTION int32_t best_clip_gap(Team team, const Mapper *mapper, Sequence read,
                                      const Candidate *candidate, bool at_end) {
    if ((at_end ? read.length - candidate->end : candidate->start) < LEAST_FLANK) return 0;
    const int32_t gaps = 2 * min32(read.length / CLIP_GAP_RATIO, min32(mapper->scoring.band, INT8_MAX));
    int64_t best = 0;
    FOR_LANES (team, i, 0, gaps)
        best =
            max64(best, key_with_tie_break(gain_over_clip(mapper, read, candidate, at_end, numbered_shift(i)),
                                           0, gaps - i));
    best = team_max64(team, best);
    return ranked_score(best) > 0 ? numbered_shift(gaps - ranked_index(best)) : 0;
}

/* The candidate with the flanks beyond its gaps. Its score stays. */
KERNEL_FUNCTION Candidate across_clip_gaps(Candidate candidate, int32_t read_length, const int8_t shifts[2]) {
    if (shifts[0] != 0) {
        candidate.span.start = flank_beyond(&candidate, read_length, false, shifts[0]).diagonal;
        candidate.start = 0;
    }
    if (shifts[1] != 0) {
        candidate.span.end = flank_beyond(&candidate, read_length, true, shifts[1]).diagonal + read_length;
        candidate.end = read_length;
    }
    return candidate;
}

#endif
