/* The wavefront algorithm for gap-affine penalties (Marco-Sola et al., Bioinformatics 37, 2021).
 *
 * Diagonal k holds the points where k more target bases than query bases are used. For penalty s,
 * three wavefronts give each diagonal's offset: the most query bases that any alignment of that
 * penalty uses, ending in an insertion (I), in a deletion (D) or in anything (M).
 *
 *     I[s][k] = max(M[s - open - extend][k + 1], I[s - extend][k + 1]) + 1
 *     D[s][k] = max(M[s - open - extend][k - 1], D[s - extend][k - 1])
 *     M[s][k] = max(M[s - mismatch][k] + 1, I[s][k], D[s][k]), then on along matching bases
 *
 * I and D may each have their own costs, and two-piece gaps add a second of both. Only the wavefronts that
 * later ones need are kept, in rings. For traceback, a byte per cell records which term won. */
#ifndef KERNELS_WFA_WAVEFRONT_H
#define KERNELS_WFA_WAVEFRONT_H

#include "kernels/core/letters.h"
#include "kernels/wfa/kmers.h"

DEFINE_SPAN(Offset, int32_t);

/* For texts of KMERS, which are short. Smaller wavefronts let more warps share a multiprocessor. */
DEFINE_SPAN(ShortOffset, Scratch16);

enum { NO_OFFSET = INT16_MIN };

/* A gap of k bases costs open + k * extend, and extend is positive. */
typedef struct {
    int32_t open, extend;
} Gap;

typedef struct {
    Gap insertion, deletion;
} GapPiece;

typedef struct {
    int32_t mismatch;
    GapPiece first, second;
    bool two_pieces;
    int32_t unknown; /* of a base that is N, in place of `mismatch` and no higher */
} Penalties;

typedef struct {
    U64View words;
    int32_t length;
} Sequence;

/* What the words of two texts hold: see kmers.h and letters.h. */
typedef enum { KMERS, LETTERS } Encoding;

typedef struct {
    Sequence query, target;
    Encoding encoding;
    bool has_unknown; /* either has bases that are N */
} Texts;

KERNEL_FUNCTION U32View kmers_of(Sequence text) {
    return (U32View){(uint32_t *)text.words.items, 2 * text.words.length};
}

KERNEL_FUNCTION size_t texts_scratch_size(int32_t query_length, int32_t target_length) {
    return SCRATCH_SIZE(U32, kmers_for(query_length) + kmers_for(target_length));
}

/* Texts in the team's scratch memory, of a read and of the reference. */
KERNEL_FUNCTION Texts stage_texts(Team *team, Flank read, Flank reference) {
    const Sequence query = {SCRATCH(U64, team, kmers_for(read.length) / 2), read.length};
    const Sequence target = {SCRATCH(U64, team, kmers_for(reference.length) / 2), reference.length};
    const bool in_query = list_kmers(*team, read, true, kmers_of(query)),
               in_target = list_kmers(*team, reference, false, kmers_of(target));
    return (Texts){query, target, KMERS, team_any(*team, in_query || in_target)};
}

/* From lo to hi, both included. */
typedef struct {
    int32_t lo, hi;
} Diagonals;

/* An offset and its diagonal. */
typedef struct {
    int32_t offset, diagonal;
} WavefrontPoint;

/* The wavefronts, in the order in which they win ties. In a byte of the traceback matrix, the low bits name
 * the wavefront that M came from: WAVE_M for a mismatch, FROM_UNKNOWN for a step over N, and FROM_START where
 * the alignment begins. One more bit for each gap wavefront tells whether its gap was extended, which ties
 * prefer, or opened. */
typedef enum { WAVE_M, WAVE_D, WAVE_I, WAVE_D2, WAVE_I2, WAVES } Wave;
enum { FROM_START = WAVES, FROM_UNKNOWN, FROM_MASK = 7 };

KERNEL_FUNCTION int32_t extends_bit(Wave wave) { return 4 << wave; }
KERNEL_FUNCTION bool inserts(Wave wave) { return wave == WAVE_I || wave == WAVE_I2; }
KERNEL_FUNCTION int32_t cost_of(Gap gap, int32_t length) { return gap.open + length * gap.extend; }

KERNEL_FUNCTION Gap gap_of(Penalties p, Wave wave) {
    const GapPiece piece = wave >= WAVE_D2 ? p.second : p.first;
    return inserts(wave) ? piece.insertion : piece.deletion;
}

/* A byte for each cell, in a row for each penalty from the first on. Empty if only the score is wanted. */
typedef struct {
    ByteView bytes;
    int32_t first_penalty, first_diagonal, width;
} TracebackMatrix;

/* Rows `first` to `first + rows` of the cells. Penalty s has row s modulo `rows`. */
typedef struct {
    int32_t first, rows, newest;
} Ring;

/* The caller keeps the diagonals on either side of those that it updates valid or null, so that the update
 * needs no range tests. */
typedef struct {
    Penalties penalties;
    Texts texts;
    TracebackMatrix matrix;
    OffsetView cells;              /* for LETTERS */
    ShortOffsetView short_cells;   /* for KMERS */
    int32_t first_diagonal, width; /* of each row */
    int32_t penalty;               /* of the newest wavefronts */
    Ring rings[WAVES];
} Wavefronts;

KERNEL_FUNCTION int32_t cheapest_opening(GapPiece piece) {
    return min32(cost_of(piece.insertion, 1), cost_of(piece.deletion, 1));
}

KERNEL_FUNCTION int32_t dearest_opening(GapPiece piece) {
    return max32(cost_of(piece.insertion, 1), cost_of(piece.deletion, 1));
}

KERNEL_FUNCTION int32_t ring_rows(Penalties p, Wave wave) {
    if (wave != WAVE_M) return wave < WAVE_D2 || p.two_pieces ? gap_of(p, wave).extend + 1 : 0;
    return max32(max32(p.mismatch, p.two_pieces ? dearest_opening(p.second) : 0), dearest_opening(p.first)) +
           1;
}

KERNEL_FUNCTION int32_t all_rows(Penalties p) {
    int32_t rows = 0;
    for (int wave = 0; wave < WAVES; wave++) rows += ring_rows(p, (Wave)wave);
    return rows;
}

KERNEL_FUNCTION int32_t width_of(Diagonals range) { return range.hi - range.lo + 1; }
KERNEL_FUNCTION bool holds(Diagonals range, int32_t diagonal) {
    return diagonal >= range.lo && diagonal <= range.hi;
}
KERNEL_FUNCTION Diagonals widened(Diagonals range, int32_t by) {
    return (Diagonals){range.lo - by, range.hi + by};
}
KERNEL_FUNCTION Diagonals overlap_of(Diagonals a, Diagonals b) {
    return (Diagonals){max32(a.lo, b.lo), min32(a.hi, b.hi)};
}

KERNEL_FUNCTION Diagonals hull_of(Diagonals a, Diagonals b) {
    return (Diagonals){min32(a.lo, b.lo), max32(a.hi, b.hi)};
}

KERNEL_FUNCTION size_t wavefronts_scratch_size(Penalties penalties, Encoding encoding, int32_t width) {
    const int32_t cells = all_rows(penalties) * width;
    return encoding == KMERS ? scratch_size((size_t)cells, sizeof(int16_t)) : SCRATCH_SIZE(Offset, cells);
}

/* Wavefronts in the team's scratch memory, whose next update gives `penalty`. No cell is set. */
KERNEL_FUNCTION Wavefronts wavefronts_before(Team *team, int32_t penalty, Penalties penalties, Texts texts,
                                             Diagonals columns, TracebackMatrix matrix) {
    const int32_t count = all_rows(penalties) * width_of(columns);
    const OffsetView cells = SCRATCH(Offset, team, texts.encoding == KMERS ? 0 : count);
    const ShortOffsetView short_cells = SCRATCH(ShortOffset, team, texts.encoding == KMERS ? count : 0);
    Wavefronts w = {.penalties = penalties,
                    .texts = texts,
                    .matrix = matrix,
                    .cells = cells,
                    .short_cells = short_cells,
                    .first_diagonal = columns.lo,
                    .width = width_of(columns),
                    .penalty = penalty - 1};
    for (int wave = 0, first = 0; wave < WAVES; wave++) {
        const int32_t rows = ring_rows(penalties, (Wave)wave);
        w.rings[wave] = (Ring){first, rows, rows == 0 ? 0 : penalty == 0 ? rows - 1 : (penalty - 1) % rows};
        first += rows;
    }
    return w;
}

KERNEL_FUNCTION int32_t offset_at(const Wavefronts *w, int32_t row, int32_t column) {
    return w->texts.encoding == KMERS
               ? AT(VIEW(ShortOffset, w->short_cells, row * w->width, w->width), column)
               : AT(VIEW(Offset, w->cells, row * w->width, w->width), column);
}

KERNEL_FUNCTION void set_offset(const Wavefronts *w, int32_t row, int32_t column, int32_t offset) {
    if (w->texts.encoding == KMERS)
        AT(VIEW(ShortOffset, w->short_cells, row * w->width, w->width), column) = (ShortOffsetItem)offset;
    else AT(VIEW(Offset, w->cells, row * w->width, w->width), column) = offset;
}

/* The row of the wavefront whose penalty is `back` less than the newest. */
KERNEL_FUNCTION int32_t row_of(const Wavefronts *w, Wave wave, int32_t back) {
    const Ring ring = w->rings[wave];
    return ring.first + ring.newest - back + (back > 0 && ring.newest < back ? ring.rows : 0);
}

KERNEL_FUNCTION uint8_t *matrix_cell(const TracebackMatrix *matrix, int32_t penalty, int32_t diagonal) {
    const ByteView row =
        VIEW(Byte, matrix->bytes, (penalty - matrix->first_penalty) * matrix->width, matrix->width);
    return &AT(row, diagonal - matrix->first_diagonal);
}

/* Offsets are never negated, so unlike max32() and min32() these may be fused. */
KERNEL_FUNCTION int32_t further(int32_t a, int32_t b) { return a > b ? a : b; }
KERNEL_FUNCTION int32_t nearer(int32_t a, int32_t b) { return a < b ? a : b; }

/* The offset at which a diagonal runs out of query or of target. */
KERNEL_FUNCTION int32_t last_offset(const Texts *texts, int32_t diagonal) {
    return nearer(texts->query.length, texts->target.length - diagonal);
}

KERNEL_FUNCTION int32_t offset_or_null(int32_t offset, int32_t last) {
    return (uint32_t)offset <= (uint32_t)last ? offset : NO_OFFSET;
}

KERNEL_FUNCTION int32_t matches_from(const Texts *texts, WavefrontPoint point) {
    const uint32_t in_query = (uint32_t)point.offset, in_target = (uint32_t)(point.offset + point.diagonal);
    if (texts->encoding == KMERS)
        return count_equal_bases(kmers_of(texts->query), in_query, kmers_of(texts->target), in_target);
    return count_many_equal_letters(texts->query.words, in_query, texts->target.words, in_target,
                                    last_offset(texts, point.diagonal) - point.offset);
}

/* A cell of M, as its terms are tried. */
typedef struct {
    int32_t offset, from, extends;
} Cell;

/* Computes one cell of I or D, and lets it compete for M. */
KERNEL_FUNCTION Cell try_gap(const Wavefronts *w, Wave wave, int32_t column, int32_t last, Cell cell) {
    const Gap gap = gap_of(w->penalties, wave);
    const int32_t beside = inserts(wave) ? column + 1 : column - 1;
    const int32_t opened = offset_at(w, row_of(w, WAVE_M, gap.open + gap.extend), beside);
    const int32_t extended = offset_at(w, row_of(w, wave, gap.extend), beside);
    const int32_t offset = offset_or_null(further(opened, extended) + inserts(wave), last);
    set_offset(w, row_of(w, wave, 0), column, offset);
    return (Cell){further(offset, cell.offset), offset > cell.offset ? (int32_t)wave : cell.from,
                  cell.extends | (extended >= opened ? extends_bit(wave) : 0)};
}

/* The flags are constants at each call, so each form compiles to a loop without branches. */
KERNEL_FUNCTION void update_cells(Team team, const Wavefronts *w, Diagonals range, bool two_pieces,
                                  bool traced, bool extends) {
    INDEPENDENT_ITERATIONS
    FOR_LANES (team, k, range.lo, range.hi + 1) {
        const int32_t column = k - w->first_diagonal, last = last_offset(&w->texts, k);
        Cell cell = {offset_or_null(offset_at(w, row_of(w, WAVE_M, w->penalties.mismatch), column) + 1, last),
                     WAVE_M, 0};
        cell = try_gap(w, WAVE_I, column, last, try_gap(w, WAVE_D, column, last, cell));
        if (two_pieces) cell = try_gap(w, WAVE_I2, column, last, try_gap(w, WAVE_D2, column, last, cell));
        if (extends && cell.offset >= 0)
            cell.offset += matches_from(&w->texts, (WavefrontPoint){cell.offset, k});
        set_offset(w, row_of(w, WAVE_M, 0), column, cell.offset);
        if (traced) *matrix_cell(&w->matrix, w->penalty, k) = (uint8_t)(cell.from | cell.extends);
    }
}

/* A further term of M: a step over an N, at its own lower penalty. It is a pass of its own, since few texts
 * need it. A point further along a diagonal is still never worse, so the alignment stays optimal. */
KERNEL_FUNCTION void step_over_unknown_bases(Team team, const Wavefronts *w, Diagonals range) {
    FOR_LANES (team, k, range.lo, range.hi + 1) {
        const int32_t column = k - w->first_diagonal,
                      before = offset_at(w, row_of(w, WAVE_M, w->penalties.unknown), column);
        if (before < max32(offset_at(w, row_of(w, WAVE_M, 0), column) - 1, 0) ||
            before >= last_offset(&w->texts, k) ||
            !is_unknown_pair(first_base_of(AT(kmers_of(w->texts.query), before)),
                             first_base_of(AT(kmers_of(w->texts.target), before + k))))
            continue;
        set_offset(w, row_of(w, WAVE_M, 0), column, before + 1);
        if (w->matrix.bytes.length == 0) continue;
        uint8_t *cell = matrix_cell(&w->matrix, w->penalty, k);
        *cell = (uint8_t)((*cell & ~FROM_MASK) | FROM_UNKNOWN);
    }
}

KERNEL_FUNCTION void go_to_next_penalty(Wavefronts *w) {
    w->penalty++;
    for (int wave = 0; wave < WAVES; wave++)
        w->rings[wave].newest =
            w->rings[wave].newest + 1 < w->rings[wave].rows ? w->rings[wave].newest + 1 : 0;
}

KERNEL_FUNCTION void compute_next_penalty(Team team, Wavefronts *w, Diagonals range, bool extends) {
    go_to_next_penalty(w);
    const bool traced = w->matrix.bytes.length > 0;
    if (traced && w->penalties.two_pieces) update_cells(team, w, range, true, true, extends);
    else if (traced) update_cells(team, w, range, false, true, extends);
    else if (w->penalties.two_pieces) update_cells(team, w, range, true, false, extends);
    else update_cells(team, w, range, false, false, extends);
}

/* The band update: computes the wavefronts of the next penalty, by the recurrence above. */
KERNEL_FUNCTION void wavefronts_update(Team team, Wavefronts *w, Diagonals range) {
    compute_next_penalty(team, w, range, false);
    if (w->texts.has_unknown) step_over_unknown_bases(team, w, range);
}

/* Lets alignments begin, at the newest penalty, where these diagonals enter the texts. */
KERNEL_FUNCTION void wavefronts_enter(Team team, const Wavefronts *w, Diagonals starts) {
    team_sync(team);
    FOR_LANES (team, k, starts.lo, starts.hi + 1) {
        set_offset(w, row_of(w, WAVE_M, 0), k - w->first_diagonal, max32(-k, 0));
        if (w->matrix.bytes.length > 0) *matrix_cell(&w->matrix, w->penalty, k) = FROM_START;
    }
    team_sync(team);
}

/* Moves one diagonal of the newest M along matching bases, and returns its offset. The lane that
 * updated the diagonal needs no sync before this. */
KERNEL_FUNCTION int32_t wavefronts_extend(const Wavefronts *w, int32_t diagonal) {
    const int32_t row = row_of(w, WAVE_M, 0), column = diagonal - w->first_diagonal;
    int32_t offset = offset_at(w, row, column);
    if (offset < 0) return offset;
    offset += matches_from(&w->texts, (WavefrontPoint){offset, diagonal});
    set_offset(w, row, column, offset);
    return offset;
}

/* Updates and extends, for texts without unknown bases. Many lanes do both in one pass, and a single lane in
 * two, so that the update is vectorised. */
KERNEL_FUNCTION void wavefronts_advance(Team team, Wavefronts *w, Diagonals range) {
    compute_next_penalty(team, w, range, team_size(team) > 1);
    if (team_size(team) > 1) return;
    for (int32_t k = range.lo; k <= range.hi; k++) wavefronts_extend(w, k);
}

#endif
