/* Extension with soft clipping: the best-scoring alignment of a prefix of the query to a prefix of
 * the target.
 *
 * WFA minimises penalties and knows no reward for a match. But if every query base is paid `match`
 * in advance, a mismatch or an inserted base only has to pay that back on top of its own cost.
 * A point with i query bases at penalty s then scores match * i - s. */
#ifndef KERNELS_WFA_EXTENSION_H
#define KERNELS_WFA_EXTENSION_H

#include "kernels/wfa/look_ahead.h"
#include "kernels/wfa/traceback.h"

/* For aligning a base with N, whatever the other scores; as in bwa and minimap2. */
enum { UNKNOWN_PENALTY = 1 };

/* Penalties are given as positive numbers. */
typedef struct {
    int32_t match, mismatch;
    Gap insertion, deletion;
    Gap long_gap;                   /* the second piece of two-piece affine gaps; all 0 for none */
    int32_t start_bonus, end_bonus; /* for reaching the query's start and its end: the costs of clipping */
    int32_t z_drop;                 /* give up once the score is this far below its peak */
    int32_t band;                   /* the longest net gap */
    /* A net gap is longer than this, or a drop deeper than that, only on the way to an exact match that
     * look_ahead() finds. */
    int32_t core_band, unmatched_z_drop;
} Scoring;

typedef struct {
    WavefrontPoint end;
    int32_t penalty;
    int32_t score; /* without the end bonus */
} Extension;

KERNEL_FUNCTION int32_t gap_cost(const Scoring *s, CigarKind kind, int32_t length) {
    const int32_t cost = cost_of(kind == CIGAR_INSERTION ? s->insertion : s->deletion, length);
    return s->long_gap.extend > 0 ? min32(cost, cost_of(s->long_gap, length)) : cost;
}

/* For two bases that differ. */
KERNEL_FUNCTION int32_t substitution_penalty(const Scoring *s, uint32_t read_code, uint32_t reference_code) {
    return is_unknown_pair(read_code, reference_code) ? (int32_t)UNKNOWN_PENALTY : s->mismatch;
}

KERNEL_FUNCTION int32_t score_of_bases(const Scoring *s, uint32_t read_code, uint32_t reference_code) {
    return differing_bases(read_code, reference_code) == 0
               ? s->match
               : -substitution_penalty(s, read_code, reference_code);
}

KERNEL_FUNCTION int32_t cheapest_gap(const Scoring *s) {
    return min32(gap_cost(s, CIGAR_INSERTION, 1), gap_cost(s, CIGAR_DELETION, 1));
}

/* The least that one mismatch or gap takes off a perfect score. */
KERNEL_FUNCTION int32_t cheapest_difference(const Scoring *s) {
    return min32(s->match + s->mismatch, cheapest_gap(s));
}

KERNEL_FUNCTION int32_t both_bonuses(const Scoring *s) { return s->start_bonus + s->end_bonus; }

/* Swaps the two end bonuses if the query is read backwards. */
KERNEL_FUNCTION Scoring oriented(Scoring s, bool backwards) {
    const int32_t both = both_bonuses(&s);
    s.end_bonus = backwards ? s.start_bonus : s.end_bonus;
    s.start_bonus = both - s.end_bonus;
    return s;
}

/* Lets the compiler drop the second piece's wavefronts. */
KERNEL_FUNCTION Scoring without_long_gaps(Scoring s) {
    s.long_gap = (Gap){0, 0};
    return s;
}

KERNEL_FUNCTION Penalties penalties_of(const Scoring *s) {
    const GapPiece gap = {{s->insertion.open, s->insertion.extend + s->match}, s->deletion},
                   long_gap = {{s->long_gap.open, s->long_gap.extend + s->match}, s->long_gap};
    return (Penalties){.mismatch = s->match + s->mismatch,
                       .first = gap,
                       .second = s->long_gap.extend > 0 ? long_gap : gap,
                       .two_pieces = s->long_gap.extend > 0,
                       .unknown = s->match + UNKNOWN_PENALTY};
}

/* The band, and a null diagonal on either side. */
KERNEL_FUNCTION Diagonals columns_of(const Scoring *s) { return widened((Diagonals){0, 0}, s->band + 1); }

KERNEL_FUNCTION size_t extension_scratch_size(const Scoring *s) {
    return wavefronts_scratch_size(penalties_of(s), KMERS, width_of(columns_of(s)));
}

/* No extension of a query this long goes past this penalty. */
KERNEL_FUNCTION int32_t highest_penalty(const Scoring *s, int32_t query_length) {
    return s->match * query_length + s->end_bonus;
}

/* The bytes of traceback matrix that extending such a query needs, in either direction. */
KERNEL_FUNCTION size_t matrix_size(const Scoring *s, int32_t query_length) {
    return (size_t)(highest_penalty(s, query_length) + s->start_bonus + 1) * width_of(columns_of(s));
}

KERNEL_FUNCTION TracebackMatrix matrix_in(const Scoring *s, ByteView bytes) {
    return (TracebackMatrix){
        .bytes = bytes, .first_diagonal = columns_of(s).lo, .width = width_of(columns_of(s))};
}

KERNEL_FUNCTION void clear_diagonal(Team team, const Wavefronts *w, int32_t diagonal) {
    FOR_LANES (team, row, 0, w->rings[WAVES - 1].first + w->rings[WAVES - 1].rows)
        set_offset(w, row, diagonal - w->first_diagonal, NO_OFFSET);
}

KERNEL_FUNCTION bool next_penalty_pays_for(const Wavefronts *w, Wave wave, int32_t length) {
    return w->penalty + 1 >= cost_of(gap_of(w->penalties, wave), length);
}

/* Takes in the next diagonal on each side once the next penalty pays for a gap that long. Clearing
 * diagonals only now spares easy alignments most of the band. */
KERNEL_FUNCTION Diagonals widen_range(Team team, const Wavefronts *w, Diagonals range, Diagonals band) {
    if ((next_penalty_pays_for(w, WAVE_I, 1 - range.lo) || next_penalty_pays_for(w, WAVE_I2, 1 - range.lo)) &&
        range.lo > band.lo)
        clear_diagonal(team, w, --range.lo - 1);
    if ((next_penalty_pays_for(w, WAVE_D, range.hi + 1) || next_penalty_pays_for(w, WAVE_D2, range.hi + 1)) &&
        range.hi < band.hi)
        clear_diagonal(team, w, ++range.hi + 1);
    team_sync(team);
    return range;
}

/* Until the penalty pays for a gap, the wavefronts between one mismatch and the next are empty, and can be
 * skipped. Their rows are still null, like all of I and D, since M's ring has not yet come round. Most
 * extensions end before any gap. */
KERNEL_FUNCTION void pass_empty_wavefronts(Wavefronts *w) {
    const int32_t first_gap =
        min32(cheapest_opening(w->penalties.first), cheapest_opening(w->penalties.second));
    if (w->penalty >= first_gap || w->texts.has_unknown) return;
    w->penalty = min32(w->penalty + w->penalties.mismatch, first_gap) - 1;
    w->rings[WAVE_M].newest = w->penalty;
}

/* With even costs, as noisy reads have but for long gaps, no odd penalty's wavefronts are ever read. */
KERNEL_FUNCTION void pass_odd_wavefronts(Wavefronts *w) {
    const GapPiece gaps = w->penalties.first;
    const int32_t all_bits = w->penalty | w->penalties.mismatch | gaps.insertion.open |
                             gaps.insertion.extend | gaps.deletion.open | gaps.deletion.extend;
    if (all_bits % 2 == 0 && !w->penalties.two_pieces && !w->texts.has_unknown) go_to_next_penalty(w);
}

/* Extends the newest M. Returns its point with the most query bases, and among those the one with the
 * shortest net gap, an insertion before a deletion. The offset is negative if no alignment has this
 * penalty. */
KERNEL_FUNCTION WavefrontPoint extend_to_furthest(Team team, const Wavefronts *w, Diagonals range) {
    enum { RANKS = 1 << 10 }; /* over twice any band */
    int32_t furthest = NO_OFFSET * RANKS;
    FOR_LANES (team, k, range.lo, range.hi + 1)
        furthest =
            further(furthest, wavefronts_extend(w, k) * RANKS + RANKS - 1 - (k < 0 ? -2 * k - 1 : 2 * k));
    furthest = team_max(team, furthest);
    const int32_t rank = ~furthest & (RANKS - 1);
    return (WavefrontPoint){furthest < 0 ? (int32_t)NO_OFFSET : furthest / RANKS,
                            rank & 1 ? -(rank + 1) / 2 : rank / 2};
}

/* Which points earn the end bonus. */
typedef enum { GOAL_QUERY_END, GOAL_BOTH_ENDS } Goal;

/* Whether the newest M has reached the goal. `point` is its furthest point, and is moved to the goal if
 * so. */
KERNEL_FUNCTION bool reaches_goal(const Wavefronts *w, Diagonals range, Goal goal, WavefrontPoint *point) {
    const int32_t length = w->texts.query.length, corner = w->texts.target.length - length;
    if (point->offset < length || goal == GOAL_QUERY_END) return point->offset == length;
    if (!holds(range, corner) || offset_at(w, row_of(w, WAVE_M, 0), corner - w->first_diagonal) < length)
        return false;
    point->diagonal = corner;
    return true;
}

/* How far an extension may go for now. */
typedef struct {
    Diagonals band;
    int32_t last_match; /* the offset at which the last exact match ends, or -1 before looking ahead */
    bool has_long_gap;  /* some match lies so far off that the second piece is the cheaper way to it */
} Bounds;

KERNEL_FUNCTION Diagonals band_within(const Texts *texts, int32_t band) {
    return (Diagonals){-min32(band, texts->query.length), min32(band, texts->target.length)};
}

/* Adds the core band around these diagonals to a band. */
KERNEL_FUNCTION Diagonals band_around(const Scoring *s, const Texts *texts, Diagonals band, Diagonals added) {
    return hull_of(band, overlap_of(widened(added, s->core_band), band_within(texts, s->band)));
}

/* Widens the band to the exact matches beyond an offset. A goal at both ends counts as one. */
KERNEL_FUNCTION Bounds bounds_by_matches(Team team, const Scoring *s, const Texts *texts, Goal goal,
                                         Diagonals band, int32_t beyond) {
    const WavefrontPoint corner = {texts->query.length, texts->target.length - texts->query.length};
    MatchesAhead ahead = look_ahead(team, texts, beyond, band, band_within(texts, s->band));
    if (goal == GOAL_BOTH_ENDS) ahead = with_match(ahead, corner);
    return (Bounds){band_around(s, texts, band, ahead.diagonals), ahead.last_offset,
                    cost_of(s->long_gap, -ahead.diagonals.lo) < cost_of(s->insertion, -ahead.diagonals.lo) ||
                        cost_of(s->long_gap, ahead.diagonals.hi) < cost_of(s->deletion, ahead.diagonals.hi)};
}

/* The least penalty with which a path leaves the core band. Most extensions end before that. */
KERNEL_FUNCTION int32_t penalty_to_look_ahead(const Scoring *s) {
    if (s->core_band >= s->band) return INT32_MAX;
    return min32(gap_cost(s, CIGAR_INSERTION, s->core_band + 1),
                 gap_cost(s, CIGAR_DELETION, s->core_band + 1));
}

/* Whether a path at this penalty has fallen too far, if it has come to `reach` or even to the last match. */
KERNEL_FUNCTION bool has_fallen(const Scoring *s, Bounds bounds, int32_t reach, int32_t penalty,
                                int32_t peak) {
    return s->match * reach - penalty < peak - s->z_drop ||
           (bounds.last_match >= 0 &&
            s->match * max32(reach, bounds.last_match) - penalty < peak - s->unmatched_z_drop);
}

/* Advances until no later point can win, and returns the best point. Ties go to the lowest
 * penalty, then the shortest net gap. Penalties above `max_penalty` are not tried, which leaves a
 * true alignment but perhaps not the best. `matrix` is empty, or has matrix_size(). */
KERNEL_FUNCTION Extension extend_to_best_point(Team team, const Scoring *s, Texts texts, Goal goal,
                                               ByteView matrix, int32_t max_penalty) {
    Wavefronts w = wavefronts_before(&team, 0, penalties_of(s), texts, columns_of(s), matrix_in(s, matrix));
    Extension best = {.penalty = 0};
    Diagonals range = {0, 0};
    Bounds bounds = {band_around(s, &texts, range, range), -1, false};
    const int32_t look_ahead_at = penalty_to_look_ahead(s);
    for (int32_t diagonal = -1; diagonal <= 1; diagonal++) clear_diagonal(team, &w, diagonal);
    for (int32_t best_with_bonus = -1, reach = 0;;) {
        if (bounds.last_match < 0 && w.penalty + 1 >= look_ahead_at) {
            bounds = bounds_by_matches(team, s, &texts, goal, bounds.band, best.end.offset);
            w.penalties.two_pieces &= bounds.has_long_gap;
        }
        range = widen_range(team, &w, range, bounds.band);
        wavefronts_update(team, &w, range);
        if (w.penalty == 0) wavefronts_enter(team, &w, range);
        WavefrontPoint point = extend_to_furthest(team, &w, range);
        const int32_t score = s->match * point.offset - w.penalty;
        const int32_t with_bonus = score + (reaches_goal(&w, range, goal, &point) ? s->end_bonus : 0);
        if (with_bonus > best_with_bonus) {
            best = (Extension){point, w.penalty, score};
            best_with_bonus = with_bonus;
        }
        if (point.offset > reach) {
            reach = point.offset;
            bounds.band = band_around(s, &texts, bounds.band, (Diagonals){point.diagonal, point.diagonal});
        }
        pass_empty_wavefronts(&w);
        pass_odd_wavefronts(&w);
        const bool can_win = highest_penalty(s, texts.query.length) - (w.penalty + 1) > best_with_bonus;
        if (!can_win || has_fallen(s, bounds, reach, w.penalty, best.score) || w.penalty >= max_penalty)
            return best;
    }
}

/* Appends an extension's path, on one lane. `edits` is room for most_edits(). With `eqx` the path has = and
 * X. */
KERNEL_FUNCTION void trace_extension(const Scoring *s, const Texts *texts, ByteView matrix,
                                     Extension extension, U32View edits, bool eqx, Cigar *cigar) {
    const TracebackMatrix recorded = matrix_in(s, matrix);
    Traceback walk = traceback_from(extension.penalty, extension.end.diagonal);
    trace_edits(&walk, penalties_of(s), &recorded, edits);
    replay_edits(texts, &walk, edits, eqx, cigar);
}

#endif
