/* The wavefront algorithm for gap-affine penalties (Marco-Sola et al., Bioinformatics 37, 2021).
 *
 * Diagonal k holds the points where k more target bases than query bases are used. For penalty s,
 * three wavefronts give each diagonal's offset: the most query bases that any alignment of that
 * penalty uses, ending in an insertion (I), in a deletion (D) or in anything (M).
 *
 *     I[s][k] = max(M[s - open - insertion][k + 1], I[s - insertion][k + 1]) + 1
 *     D[s][k] = max(M[s - open - deletion ][k - 1], D[s - deletion ][k - 1])
 *     M[s][k] = max(M[s - mismatch][k] + 1, I[s][k], D[s][k]), then on along matching bases
 *
 * Only the wavefronts that later ones need are kept, in three rings. For traceback, a byte per
 * cell records which term won. */
#ifndef KERNELS_WFA_WAVEFRONT_H
#define KERNELS_WFA_WAVEFRONT_H

#include "kernels/bases.h"
#include "kernels/team.h"

DEFINE_SPAN(Offset, int16_t);

enum { NO_OFFSET = -16384 };

/* A gap of k bases costs gap_open plus k times insertion or deletion. All but gap_open are positive. */
typedef struct {
    int32_t mismatch, gap_open, insertion, deletion;
} Penalties;

typedef struct {
    U64View words;
    int32_t length;
} Sequence;

/* The bits of a traceback byte. With neither FROM_ bit, M came from a mismatch. */
enum { FROM_INSERTION = 1, FROM_DELETION = 2, INSERTION_EXTENDS = 4, DELETION_EXTENDS = 8 };

/* Rows `first` to `first + rows` of the cells, reused in turn. */
typedef struct {
    int32_t first, rows, newest;
} Ring;

typedef struct {
    Penalties penalties;
    Sequence query, target;
    int32_t band;    /* no diagonal beyond -band or band is used */
    int32_t penalty; /* of the newest wavefronts */
    int32_t lo, hi;  /* the diagonals that this penalty can reach */
    Ring m, i, d;
    OffsetView cells;
    ByteView origins; /* a row of traceback bytes for each penalty; empty for a score alone */
} Wavefronts;

/* An offset and its diagonal. */
typedef struct {
    int32_t offset, diagonal;
} WavefrontPoint;

/* Rows have a null column on either side of the band, so that the update needs no range tests. */
KERNEL_FUNCTION int32_t row_width(int32_t band) { return 2 * band + 3; }
KERNEL_FUNCTION int32_t column_of(const Wavefronts *w, int32_t diagonal) { return diagonal + w->band + 1; }

KERNEL_FUNCTION int32_t m_rows(Penalties p) {
    return max32(p.mismatch, p.gap_open + max32(p.insertion, p.deletion)) + 1;
}
KERNEL_FUNCTION int32_t all_rows(Penalties p) { return m_rows(p) + p.insertion + 1 + p.deletion + 1; }

KERNEL_FUNCTION size_t wavefronts_scratch_size(Penalties penalties, int32_t band) {
    return SCRATCH_SIZE(Offset, all_rows(penalties) * row_width(band));
}

/* The wavefront whose penalty is `back` less than the newest. */
KERNEL_FUNCTION OffsetView ring_row(const Wavefronts *w, Ring ring, int32_t back) {
    const int32_t row = ring.newest - back + (ring.newest < back ? ring.rows : 0);
    return VIEW(Offset, w->cells, (ring.first + row) * row_width(w->band), row_width(w->band));
}

KERNEL_FUNCTION void ring_turn(Ring *ring) {
    ring->newest = ring->newest + 1 < ring->rows ? ring->newest + 1 : 0;
}

KERNEL_FUNCTION ByteView origins_row(const Wavefronts *w, int32_t penalty) {
    return VIEW(Byte, w->origins, (size_t)penalty * row_width(w->band), row_width(w->band));
}

/* Nulls a diagonal in every row. Doing so as the range grows spares easy alignments the rest. */
KERNEL_FUNCTION void clear_diagonal(Team team, const Wavefronts *w, int32_t diagonal) {
    FOR_LANES (team, row, 0, all_rows(w->penalties))
        AT(w->cells, row * row_width(w->band) + column_of(w, diagonal)) = NO_OFFSET;
}

/* The wavefronts of penalty 0, not yet extended. They live in the team's scratch memory. */
KERNEL_FUNCTION Wavefronts wavefronts_start(Team *team, Penalties penalties, int32_t band, Sequence query,
                                            Sequence target, ByteView origins) {
    const Ring m = {0, m_rows(penalties), 0};
    const Ring i = {m.rows, penalties.insertion + 1, 0};
    const Ring d = {m.rows + i.rows, penalties.deletion + 1, 0};
    const OffsetView cells = SCRATCH(Offset, team, all_rows(penalties) * row_width(band));
    const Wavefronts w = {penalties, query, target, band, 0, 0, 0, m, i, d, cells, origins};
    for (int32_t diagonal = -1; diagonal <= 1; diagonal++) clear_diagonal(*team, &w, diagonal);
    team_sync(*team);
    if (team_leads(*team)) AT(ring_row(&w, m, 0), column_of(&w, 0)) = 0;
    return w;
}

/* The offset at which a diagonal runs out of query or of target. */
KERNEL_FUNCTION int32_t last_offset(const Wavefronts *w, int32_t diagonal) {
    return min32(w->query.length, w->target.length - diagonal);
}

KERNEL_FUNCTION int32_t offset_or_null(int32_t offset, int32_t last) {
    return (uint32_t)offset <= (uint32_t)last ? offset : NO_OFFSET;
}

/* Takes in the next diagonal on each side once the penalty pays for a gap that long. */
KERNEL_FUNCTION void widen_range(Team team, Wavefronts *w) {
    const int32_t for_gap_bases = w->penalty - w->penalties.gap_open;
    if (for_gap_bases >= (1 - w->lo) * w->penalties.insertion && -w->lo < min32(w->band, w->query.length))
        clear_diagonal(team, w, --w->lo - 1);
    if (for_gap_bases >= (w->hi + 1) * w->penalties.deletion && w->hi < min32(w->band, w->target.length))
        clear_diagonal(team, w, ++w->hi + 1);
    team_sync(team);
}

/* The band update: computes the wavefronts of the next penalty, by the recurrence above.
 * Ties go to a mismatch, then a deletion, and to extending a gap over opening one. */
KERNEL_FUNCTION void wavefronts_update(Team team, Wavefronts *w) {
    w->penalty++;
    ring_turn(&w->m);
    ring_turn(&w->i);
    ring_turn(&w->d);
    widen_range(team, w);

    const Penalties p = w->penalties;
    const OffsetView m_mismatch = ring_row(w, w->m, p.mismatch);
    const OffsetView m_open_i = ring_row(w, w->m, p.gap_open + p.insertion),
                     i_extend = ring_row(w, w->i, p.insertion);
    const OffsetView m_open_d = ring_row(w, w->m, p.gap_open + p.deletion),
                     d_extend = ring_row(w, w->d, p.deletion);
    const OffsetView m_new = ring_row(w, w->m, 0), i_new = ring_row(w, w->i, 0), d_new = ring_row(w, w->d, 0);

    FOR_LANES (team, k, w->lo, w->hi + 1) {
        const int32_t c = column_of(w, k), last = last_offset(w, k);
        const int32_t i_opened = AT(m_open_i, c + 1), i_extended = AT(i_extend, c + 1);
        const int32_t d_opened = AT(m_open_d, c - 1), d_extended = AT(d_extend, c - 1);
        const int32_t insertion = offset_or_null(max32(i_opened, i_extended) + 1, last);
        const int32_t deletion = offset_or_null(max32(d_opened, d_extended), last);
        const int32_t mismatch = offset_or_null(AT(m_mismatch, c) + 1, last);
        const int32_t any = max32(mismatch, max32(insertion, deletion));
        AT(i_new, c) = (int16_t)insertion;
        AT(d_new, c) = (int16_t)deletion;
        AT(m_new, c) = (int16_t)any;
        if (w->origins.length == 0) continue;
        const int32_t gap = any == deletion ? FROM_DELETION : FROM_INSERTION;
        AT(origins_row(w, w->penalty), c) =
            (uint8_t)((any == mismatch ? 0 : gap) | (i_extended >= i_opened ? INSERTION_EXTENDS : 0) |
                      (d_extended >= d_opened ? DELETION_EXTENDS : 0));
    }
}

KERNEL_FUNCTION int32_t matches_from(const Wavefronts *w, WavefrontPoint point) {
    return count_matches(w->query.words, (uint32_t)point.offset, w->target.words,
                         (uint32_t)(point.offset + point.diagonal),
                         last_offset(w, point.diagonal) - point.offset);
}

/* Moves the newest M along matching bases. Returns its point with the most query bases, and among
 * those the fewest target bases; the offset is negative if no alignment has this penalty.
 * Each lane extends the diagonals that it has just updated, so no sync is needed in between. */
KERNEL_FUNCTION WavefrontPoint wavefronts_extend(Team team, const Wavefronts *w) {
    const OffsetView m = ring_row(w, w->m, 0);
    WavefrontPoint furthest = {NO_OFFSET, 0};
    FOR_LANES (team, k, w->lo, w->hi + 1) {
        WavefrontPoint point = {AT(m, column_of(w, k)), k};
        if (point.offset < 0) continue;
        point.offset += matches_from(w, point);
        AT(m, column_of(w, k)) = (int16_t)point.offset;
        if (point.offset > furthest.offset) furthest = point;
    }
    const int32_t offset = team_max(team, furthest.offset);
    return (WavefrontPoint){offset,
                            team_min(team, furthest.offset == offset ? furthest.diagonal : INT32_MAX)};
}

#endif
