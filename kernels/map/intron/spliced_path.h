/* The best alignment of a task's bases through its exons, by dynamic programming.
 *
 * Each row is a position in the read, and each column a diagonal near an exon, so an intron of any length is
 * a step within a row. WFA does not suit this: an intron's cost depends on where it starts, so a point
 * further along a diagonal can be the worse one. That cost is one term for each site, so the best start for
 * every column comes from a running maximum along the row, as it does for a deletion. */
#ifndef KERNELS_MAP_INTRON_SPLICED_PATH_H
#define KERNELS_MAP_INTRON_SPLICED_PATH_H

#include "kernels/map/intron/task.h"
#include "kernels/map/trace_memory.h"

enum {
    COLUMN_BITS = 8,
    NO_PATH = -(1 << 21), /* leaves room for a column's number below it */
    WIDEST_STEP =
        1 << 16, /* between two bands; no path pays for such a deletion, and its cost fits in 32 bits */
};

/* The flags of a cell in the traceback matrix, in the order of its steps. The bits above them hold the column
 * from which its intron comes. */
enum {
    CELL_INSERTED = 1, /* the row's base is inserted, and not aligned */
    CELL_INSERTION_GOES_ON = 2,
    CELL_DELETED = 4,
    CELL_DELETION_OPENS = 8, /* deletions to later columns come from this one, up to the next that says so */
    CELL_INTRON = 16,
    AFTER_INTRON = 3, /* shifts the two flags of a deletion to those of a second one */
    CELL_START = 128,
};

typedef struct {
    int32_t shift;      /* its diagonal, less the first column's */
    int32_t place;      /* the same, with steps of at most WIDEST_STEP */
    int32_t last_donor; /* the last column from which an intron can lead here, or -1 */
    int32_t annotated;  /* the next annotated intron to end in this column */
    int32_t annotated_row;
    int32_t arrived; /* the score before any intron */
    int32_t best;
    int32_t inserted[2];    /* in even and odd rows */
    int32_t intron_keys[2]; /* for each strand: the running maximum of a score and a column's number */
    uint32_t site;
} Column;
DEFINE_SPAN(Column, Column);

typedef struct {
    const SplicingTask *task;
    ColumnView columns;
    int64_t first_diagonal;
    U16View matrix;
} SplicedGrid;

typedef struct {
    int32_t score; /* with clip penalties; negative beyond any score if the fixed ends cannot be joined */
    ReadRegion bases;
    Interval span;
} SplicedPath;

KERNEL_FUNCTION int32_t most_columns(const IntronCosts *costs) {
    return MOST_EXONS * (2 * costs->radius + 1);
}

KERNEL_FUNCTION size_t spliced_matrix_size(const IntronCosts *costs, int32_t bases) {
    return scratch_size((size_t)(bases + 1) * (size_t)most_columns(costs), sizeof(uint16_t));
}

KERNEL_FUNCTION size_t spliced_path_scratch_size(const IntronCosts *costs) {
    return SCRATCH_SIZE(Column, most_columns(costs));
}

KERNEL_FUNCTION int32_t key_of_column(int32_t score, int32_t column) {
    return score * (1 << COLUMN_BITS) + column;
}
KERNEL_FUNCTION int32_t keyed_column(int32_t key) { return key & ((1 << COLUMN_BITS) - 1); }
KERNEL_FUNCTION int32_t keyed_score(int32_t key) { return key >> COLUMN_BITS; }

/* The first column whose shift is at least this. */
KERNEL_FUNCTION int32_t column_from(ColumnView columns, int64_t shift) {
    int32_t low = 0, high = (int32_t)columns.length;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (AT(columns, middle).shift < shift) low = middle + 1;
        else high = middle;
    }
    return low;
}

KERNEL_FUNCTION int64_t exon_diagonal_after(const SplicingTask *task, int64_t diagonal) {
    int64_t next = INT64_MAX;
    for (int32_t i = 0; i < task->exon_count; i++)
        if (AT(task->exons, i).diagonal > diagonal) next = min64(next, AT(task->exons, i).diagonal);
    return next;
}

/* A column for each diagonal within the radius of an exon, in order. */
KERNEL_FUNCTION SplicedGrid lay_out_columns(Team *team, const SplicingTask *task, ByteView matrix) {
    const int32_t radius = task->costs->radius;
    const ColumnView room = SCRATCH(Column, team, most_columns(task->costs));
    const int64_t first = exon_diagonal_after(task, INT64_MIN) - radius;
    int32_t count = 0, last_shift = -1, last_place = 0;
    for (int64_t exon = first + radius; exon != INT64_MAX; exon = exon_diagonal_after(task, exon)) {
        const int32_t start = max32((int32_t)(exon - first) - radius, last_shift + 1),
                      width = (int32_t)(exon - first) + radius + 1 - start,
                      place = last_place + min32(start - last_shift, WIDEST_STEP);
        FOR_LANES (*team, i, 0, width) {
            AT(room, count + i).shift = start + i;
            AT(room, count + i).place = place + i;
        }
        count += width;
        last_shift = start + width - 1;
        last_place = place + width - 1;
    }
    team_sync(*team);
    return (SplicedGrid){
        task, VIEW(Column, room, 0, count), first, {(uint16_t *)matrix.items, matrix.length / 2}};
}

KERNEL_FUNCTION uint16_t *cell_at(const SplicedGrid *grid, int32_t row, int32_t column) {
    return &AT(grid->matrix, (size_t)(row - grid->task->bases.start) * grid->columns.length + (size_t)column);
}

KERNEL_FUNCTION int64_t position_at(const SplicedGrid *grid, int32_t row, int32_t column) {
    return grid->first_diagonal + AT(grid->columns, column).shift + row;
}

KERNEL_FUNCTION void await_annotated(const SplicedGrid *grid, Column *own, int32_t intron) {
    const IntronView introns = annotated_introns(grid->task->reference, true);
    own->annotated = intron;
    own->annotated_row =
        intron == (int32_t)introns.length
            ? INT32_MAX
            : (int32_t)min64(intron_end(AT(introns, intron)) - grid->first_diagonal - own->shift, INT32_MAX);
}

KERNEL_FUNCTION void start_columns(Team team, const SplicedGrid *grid) {
    const SplicingTask *task = grid->task;
    const int32_t row = task->bases.start;
    FOR_LANES (team, c, 0, (int32_t)grid->columns.length) {
        Column *own = &AT(grid->columns, c);
        own->last_donor = column_from(grid->columns, own->shift - LEAST_INTRON + 1) - 1;
        const bool may_start =
            position_at(grid, row, c) >= task->contig.start &&
            (!task->fixed_start || grid->first_diagonal + own->shift == task->first_diagonal);
        own->best = may_start ? 0 : (int32_t)NO_PATH;
        own->inserted[row % 2] = NO_PATH;
        await_annotated(grid, own,
                        first_intron_from(task->reference, position_at(grid, row + LEAST_OVERHANG, c), true));
        *cell_at(grid, row, c) = CELL_START;
    }
    team_sync(team);
}

/* A cell, as its steps are tried. */
typedef struct {
    int32_t score, flags;
} Way;

/* Takes a column past the read's base before `row`, aligned or inserted. */
KERNEL_FUNCTION Way arrive(const SplicedGrid *grid, int32_t row, int32_t c, uint32_t read_code) {
    const SplicingTask *task = grid->task;
    const Scoring *s = &task->scoring;
    Column *own = &AT(grid->columns, c);
    const int64_t position = position_at(grid, row, c);
    own->site = site_at(task->reference, position);
    const int32_t aligned = position <= task->contig.start || position > task->contig.end
                                ? (int32_t)NO_PATH
                                : own->best + score_of_bases(s, read_code, base_before(own->site));
    int32_t opened = NO_PATH, extended = NO_PATH;
    if (c + 1 < (int32_t)grid->columns.length && AT(grid->columns, c + 1).shift == own->shift + 1) {
        opened = AT(grid->columns, c + 1).best - cost_of(s->insertion, 1);
        extended = AT(grid->columns, c + 1).inserted[(row - 1) % 2] - s->insertion.extend;
    }
    const int32_t inserted = max32(max32(opened, extended), NO_PATH);
    own->inserted[row % 2] = inserted;
    return (Way){max32(aligned, inserted), (inserted > aligned ? CELL_INSERTED : 0) |
                                               (extended >= opened ? CELL_INSERTION_GOES_ON : 0)};
}

/* The running maximum of each lane's key, going on from the last round's. */
KERNEL_FUNCTION int32_t run_on(Team team, int32_t *carried, int32_t key) {
    key = team_prefix_max(team, max32(*carried, key));
    *carried = (int32_t)team_broadcast(team, key, team_size(team) - 1);
    return key;
}

/* All lanes call this, for their columns in order. */
KERNEL_FUNCTION Way try_deletion(Team team, Gap gap, int32_t *carried, int32_t place, Way way,
                                 int32_t flag_shift) {
    const int32_t own = way.score + gap.extend * place, best = run_on(team, carried, own),
                  deleted = best - gap.extend * place - gap.open;
    const int32_t flags = deleted > way.score ? CELL_DELETED : best == own ? CELL_DELETION_OPENS : 0;
    return (Way){max32(way.score, deleted), way.flags | flags << flag_shift};
}

/* The steps of a row before any intron. Returns the calling lane's best key of an aligned base. */
KERNEL_FUNCTION int32_t arrive_in_row(Team team, const SplicedGrid *grid, int32_t row) {
    const SplicingTask *task = grid->task;
    const int32_t count = (int32_t)grid->columns.length;
    const uint32_t read_code = base_at(task->read.words, (uint32_t)row - 1);
    int32_t best = INT32_MIN, deletions = INT32_MIN, introns[2] = {INT32_MIN, INT32_MIN};
    FOR_ROUNDS (team, c, count) {
        const bool present = c < count;
        Column *own = &AT(grid->columns, present ? c : 0);
        Way way = present ? arrive(grid, row, c, read_code) : (Way){NO_PATH, CELL_INSERTED};
        if (!(way.flags & CELL_INSERTED)) best = max32(best, key_of_column(way.score, c));
        way = try_deletion(team, task->scoring.deletion, &deletions, own->place, way, 0);
        for (int strand = 0; strand < 2; strand++) {
            const int32_t score = present ? way.score - left_site_cost(task->costs, own->site, strand)
                                          : (int32_t)NO_PATH,
                          key = run_on(team, &introns[strand], key_of_column(score, c));
            if (present) own->intron_keys[strand] = key;
        }
        if (!present) continue;
        own->arrived = way.score;
        *cell_at(grid, row, c) = (uint16_t)way.flags;
    }
    team_sync(team);
    return best;
}

KERNEL_FUNCTION Way by_intron_if_better(Way way, int32_t score, int32_t from) {
    return score > way.score ? (Way){score, CELL_INTRON | from << COLUMN_BITS} : way;
}

KERNEL_FUNCTION Way try_introns(const SplicedGrid *grid, int32_t row, Column *own, Way way) {
    const SplicingTask *task = grid->task;
    for (int strand = 0; strand < 2 && own->last_donor >= 0; strand++) {
        const int32_t key = AT(grid->columns, own->last_donor).intron_keys[strand];
        if (keyed_score(key) <= way.score || task->strand == (strand ? 1 : -1)) continue;
        const int32_t length = own->shift - AT(grid->columns, keyed_column(key)).shift,
                      cost = right_site_cost(task->costs, own->site, strand) +
                             novel_intron_cost(task->costs, length);
        if (length <= task->max_intron)
            way = by_intron_if_better(way, keyed_score(key) - cost, keyed_column(key));
    }
    for (; own->annotated_row == row; await_annotated(grid, own, own->annotated + 1)) {
        const int32_t length = AT(task->reference->introns_by_end, own->annotated).length,
                      from = column_from(grid->columns, own->shift - length);
        const Column *donor = &AT(grid->columns, from);
        if (donor->shift != own->shift - length || length > task->max_intron) continue;
        const int32_t cost =
            annotated_intron_cost(task->costs, rate_sites(task->costs, donor->site, own->site));
        way = by_intron_if_better(way, donor->arrived - cost, from);
    }
    return way;
}

/* The rest of a row's steps. */
KERNEL_FUNCTION void jump_in_row(Team team, const SplicedGrid *grid, int32_t row) {
    const SplicingTask *task = grid->task;
    const int32_t count = (int32_t)grid->columns.length;
    const bool may_splice =
        row >= task->bases.start + LEAST_OVERHANG && row <= task->bases.end - LEAST_OVERHANG;
    int32_t deletions = INT32_MIN;
    FOR_ROUNDS (team, c, count) {
        Column *own = &AT(grid->columns, c < count ? c : 0);
        Way way = {own->arrived, 0};
        if (may_splice && c < count) way = try_introns(grid, row, own, way);
        way = try_deletion(team, task->scoring.deletion, &deletions, own->place, way, AFTER_INTRON);
        if (!task->fixed_start && way.score <= -task->scoring.start_bonus)
            way = (Way){-task->scoring.start_bonus, way.flags | CELL_START};
        if (c >= count) continue;
        own->best = way.score;
        *cell_at(grid, row, c) |= (uint16_t)way.flags;
    }
    team_sync(team);
}

typedef struct {
    int32_t row, column;
} GridPoint;

KERNEL_FUNCTION CigarKind kind_of_pair(uint32_t read_code, uint32_t reference_code) {
    if (differing_bases(read_code, reference_code) == 0) return CIGAR_EQUAL;
    return is_unknown_pair(read_code, reference_code) ? CIGAR_UNKNOWN : CIGAR_MISMATCH;
}

/* Goes back to an earlier column of a row. */
KERNEL_FUNCTION GridPoint trace_jump(const SplicedGrid *grid, GridPoint at, int32_t column, CigarKind kind,
                                     Cigar *cigar) {
    cigar_append(cigar, kind, AT(grid->columns, at.column).shift - AT(grid->columns, column).shift);
    return (GridPoint){at.row, column};
}

KERNEL_FUNCTION GridPoint trace_deletion(const SplicedGrid *grid, GridPoint at, int32_t flag_shift,
                                         Cigar *cigar) {
    if (!(*cell_at(grid, at.row, at.column) >> flag_shift & CELL_DELETED)) return at;
    int32_t column = at.column;
    while (!(*cell_at(grid, at.row, column) >> flag_shift & CELL_DELETION_OPENS)) column--;
    return trace_jump(grid, at, column, CIGAR_DELETION, cigar);
}

KERNEL_FUNCTION GridPoint trace_within_row(const SplicedGrid *grid, GridPoint at, Cigar *cigar) {
    at = trace_deletion(grid, at, AFTER_INTRON, cigar);
    const int32_t cell = *cell_at(grid, at.row, at.column);
    if (cell & CELL_INTRON) at = trace_jump(grid, at, cell >> COLUMN_BITS, CIGAR_SKIP, cigar);
    return trace_deletion(grid, at, 0, cigar);
}

/* Appends the path's operations, last first, and returns its start. A free end is an aligned base. On one
 * lane. */
KERNEL_FUNCTION GridPoint trace_spliced(const SplicedGrid *grid, GridPoint at, Cigar *cigar) {
    const SplicingTask *task = grid->task;
    for (bool at_free_end = !task->fixed_end && at.row > task->bases.start;; at_free_end = false) {
        if (!at_free_end && *cell_at(grid, at.row, at.column) & CELL_START) return at;
        if (!at_free_end) at = trace_within_row(grid, at, cigar);
        if (!(*cell_at(grid, at.row, at.column) & CELL_INSERTED)) {
            at.row--;
            cigar_append(cigar,
                         kind_of_pair(base_at(task->read.words, (uint32_t)at.row),
                                      base_at(reference_bases(task->reference),
                                              (uint64_t)position_at(grid, at.row, at.column))),
                         1);
            continue;
        }
        for (bool goes_on = true; goes_on; at = (GridPoint){at.row - 1, at.column + 1}) {
            goes_on = *cell_at(grid, at.row, at.column) & CELL_INSERTION_GOES_ON;
            cigar_append(cigar, CIGAR_INSERTION, 1);
        }
    }
}

/* The path goes to the trace's CIGAR, in = and X and without clips, and its count is true on the leading lane
 * only. Its matrix must have spliced_matrix_size(). */
KERNEL_FUNCTION SplicedPath align_across_introns(Team team, const SplicingTask *task, Trace *trace) {
    const SplicedGrid grid = lay_out_columns(&team, task, trace->matrix);
    const int32_t first_row = task->bases.start, last_row = task->bases.end;
    start_columns(team, &grid);
    int64_t best =
        task->fixed_start
            ? key_with_tie_break(0, last_row - first_row,
                                 column_from(grid.columns, task->first_diagonal - grid.first_diagonal))
            : INT64_MIN;
    for (int32_t row = first_row + 1; row <= last_row; row++) {
        const int32_t key = arrive_in_row(team, &grid, row),
                      clip = row < last_row ? task->scoring.end_bonus : 0;
        best = max64(best, key_with_tie_break(keyed_score(key) - clip, last_row - row, keyed_column(key)));
        jump_in_row(team, &grid, row);
    }
    best = team_max64(team, best);
    GridPoint end = {last_row - ranked_tie_break(best), ranked_index(best)};
    if (task->fixed_end)
        end = (GridPoint){last_row, column_from(grid.columns, task->last_diagonal - grid.first_diagonal)};
    const int32_t score = task->fixed_end ? AT(grid.columns, end.column).best : ranked_score(best);
    GridPoint start = end;
    trace->cigar.count = 0;
    if (team_leads(team) && score > -WIDEST_STEP / 2) {
        start = trace_spliced(&grid, end, &trace->cigar);
        cigar_reverse(&trace->cigar);
    }
    start = (GridPoint){team_from_leader(team, start.row), team_from_leader(team, start.column)};
    const SplicedPath path = {
        score,
        {start.row, end.row},
        {position_at(&grid, start.row, start.column), position_at(&grid, end.row, end.column)}};
    team_sync(team);
    return path;
}

#endif
