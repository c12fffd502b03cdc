/* Extension with soft clipping: the best-scoring alignment of a prefix of the query to a prefix of
 * the target.
 *
 * WFA minimises penalties and knows no reward for a match. But if every query base is paid `match`
 * in advance, a mismatch or an inserted base only has to pay that back on top of its own cost.
 * A point with i query bases at penalty s then scores match * i - s. */
#ifndef KERNELS_WFA_EXTENSION_H
#define KERNELS_WFA_EXTENSION_H

#include "kernels/wfa/wavefront.h"

/* All are magnitudes. A gap of k bases costs gap_open + k * gap_extend. */
typedef struct {
    int32_t match, mismatch, gap_open, gap_extend;
    int32_t end_bonus; /* for reaching the query's end: the cost of clipping */
    int32_t z_drop;    /* give up once the score is this far below its peak */
    int32_t band;      /* the longest net gap */
} Scoring;

typedef struct {
    WavefrontPoint end;
    int32_t penalty;
    int32_t score; /* without the end bonus */
} Extension;

KERNEL_FUNCTION Penalties penalties_of(const Scoring *s) {
    return (Penalties){s->match + s->mismatch, s->gap_open, s->gap_extend + s->match, s->gap_extend};
}

/* No extension of a query this long goes past this penalty. */
KERNEL_FUNCTION int32_t highest_penalty(const Scoring *s, int32_t query_length) {
    return s->match * query_length + s->end_bonus;
}

KERNEL_FUNCTION size_t origins_size(const Scoring *s, int32_t query_length) {
    return (size_t)(highest_penalty(s, query_length) + 1) * row_width(s->band);
}

/* Advances fresh wavefronts until no later point can win, and returns the best point. Ties go to
 * the fewest query bases, then the fewest target bases. Penalties above `max_penalty` are not
 * tried, which leaves a true alignment but perhaps not the best. */
KERNEL_FUNCTION Extension extend_to_best_point(Team team, Wavefronts *w, const Scoring *s,
                                               int32_t max_penalty) {
    Extension best = {{0, 0}, 0, 0};
    int32_t best_with_bonus = -1, reach = 0;
    for (;;) {
        const WavefrontPoint point = wavefronts_extend(team, w);
        const int32_t score = s->match * point.offset - w->penalty;
        const int32_t with_bonus = score + (point.offset == w->query.length ? s->end_bonus : 0);
        if (with_bonus > best_with_bonus) {
            best = (Extension){point, w->penalty, score};
            best_with_bonus = with_bonus;
        }
        reach = max32(reach, point.offset);
        const bool can_win = highest_penalty(s, w->query.length) - (w->penalty + 1) > best_with_bonus;
        const bool dropped = s->match * reach - w->penalty < best.score - s->z_drop;
        if (!can_win || dropped || w->penalty >= max_penalty) return best;
        wavefronts_update(team, w);
    }
}

#endif
