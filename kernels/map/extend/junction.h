/* Scores an alignment that follows one ungapped extension, crosses one gap, and follows another.
 *
 * In a tandem repeat each extension runs on past the gap, since the next repeat unit matches almost as well.
 * Their scores then hold mismatches that the gapped alignment avoids, so chaining undervalues the two. */
#ifndef KERNELS_MAP_EXTEND_JUNCTION_H
#define KERNELS_MAP_EXTEND_JUNCTION_H

#include "kernels/map/seed/ungapped.h"

/* The fewest mismatches from the start of `left` to the end of `right`. Within a word, the gap is tried only
 * at the first mismatch of `left`. */
KERNEL_FUNCTION int32_t mismatches_with_gap(const Mapper *mapper, Sequence read, const Ungapped *left,
                                            const Ungapped *right, int32_t inserted) {
    int32_t before_gap = 0, after_gap = read.length;
    for (int32_t at = left->start; at + inserted < right->end; at += BASES_PER_WORD) {
        const uint64_t on_left = mismatches_at(mapper, read, left->diagonal, at, right->end - inserted),
                       on_right = mismatches_at(mapper, read, right->diagonal, at + inserted, right->end);
        const int32_t avoided = count_ones(first_bases(on_right, leading_matches(on_left)));
        after_gap = min32(after_gap, before_gap - avoided) + count_ones(on_right);
        before_gap += count_ones(on_left);
    }
    return after_gap;
}

/* Whether two extensions, joined by a gap, reach a score with clip penalties. */
KERNEL_FUNCTION bool junction_reaches(const Mapper *mapper, Sequence read, const Ungapped *left,
                                      const Ungapped *right, int32_t least) {
    const Scoring along_strand = oriented(mapper->scoring, left->reverse), *s = &along_strand;
    const int32_t shift = (int32_t)(right->diagonal - left->diagonal), inserted = max32(-shift, 0);
    const int32_t to_spare = s->match * (right->end - left->start - inserted) -
                             cost_of(shift < 0 ? s->insertion : s->deletion, (int32_t)abs64(shift)) -
                             clip_penalty(s, left->start, right->end, read.length) - least;
    return to_spare >= 0 &&
           (s->match + s->mismatch) * mismatches_with_gap(mapper, read, left, right, inserted) <= to_spare;
}

/* Whether one gap to another extension within the band lifts `own` to a score with clip penalties. */
KERNEL_FUNCTION bool any_junction_reaches(Team team, const Mapper *mapper, Sequence read,
                                          UngappedView ungapped, const Ungapped *own, int32_t least) {
    bool reaches = false;
    FOR_LANES (team, i, 0, (int32_t)ungapped.length) {
        const Ungapped *other = &AT(ungapped, i);
        if (reaches || other->reverse != own->reverse || other->diagonal == own->diagonal ||
            abs64(other->diagonal - own->diagonal) > mapper->scoring.band)
            continue;
        const bool follows = other->pivot > own->pivot;
        reaches = junction_reaches(mapper, read, follows ? own : other, follows ? other : own, least);
    }
    return team_any(team, reaches);
}

#endif
