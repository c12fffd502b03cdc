/* From traceback bytes to a CIGAR, on one lane.
 *
 * The bytes tell the edits but not the matches between them. So the path is walked twice: backwards
 * to list the edits, then forwards, counting matches as the wavefronts did. That takes a byte a
 * cell, where keeping the offsets would take six. */
#ifndef KERNELS_WFA_TRACEBACK_H
#define KERNELS_WFA_TRACEBACK_H

#include "kernels/wfa/cigar.h"
#include "kernels/wfa/wavefront.h"

/* Between two edits that use no query base there is one that does, or a match. */
KERNEL_FUNCTION int32_t most_edits(int32_t query_length) { return 2 * query_length + 1; }

typedef struct {
    int32_t penalty, diagonal;
} TraceCell;

KERNEL_FUNCTION uint32_t origin_of(const Wavefronts *w, TraceCell cell) {
    return AT(origins_row(w, cell.penalty), column_of(w, cell.diagonal));
}

/* Steps back over a whole gap, and returns it as a run. */
KERNEL_FUNCTION uint32_t trace_gap(const Wavefronts *w, TraceCell *cell, bool insertion) {
    int32_t length = 0;
    for (bool extends = true; extends; length++) {
        extends = origin_of(w, *cell) & (insertion ? INSERTION_EXTENDS : DELETION_EXTENDS);
        cell->penalty -= insertion ? w->penalties.insertion : w->penalties.deletion;
        cell->diagonal += insertion ? 1 : -1;
    }
    cell->penalty -= w->penalties.gap_open;
    return cigar_run(insertion ? CIGAR_INSERTION : CIGAR_DELETION, length);
}

/* Lists the edits on the way to a cell of M, last first, and returns their number. */
KERNEL_FUNCTION int32_t trace_edits(const Wavefronts *w, TraceCell cell, U32View edits) {
    int32_t count = 0;
    for (; cell.penalty > 0; count++) {
        const uint32_t origin = origin_of(w, cell);
        if (origin & (FROM_INSERTION | FROM_DELETION)) {
            AT(edits, count) = trace_gap(w, &cell, origin & FROM_INSERTION);
        } else {
            AT(edits, count) = cigar_run(CIGAR_MISMATCH, 1);
            cell.penalty -= w->penalties.mismatch;
        }
    }
    return count;
}

/* Appends the path to a cell of M, in M, I and D runs. `edits` is room for most_edits(). */
KERNEL_FUNCTION void trace_back(const Wavefronts *w, TraceCell end, U32View edits, Cigar *cigar) {
    WavefrontPoint point = {0, 0};
    for (int32_t left = trace_edits(w, end, edits);; left--) {
        const int32_t matches = matches_from(w, point);
        cigar_append(cigar, CIGAR_MATCH, matches);
        if (left == 0) return;
        const uint32_t edit = AT(edits, left - 1);
        cigar_append(cigar, is_gap(edit) ? run_kind(edit) : CIGAR_MATCH, run_length(edit));
        point.offset += matches + query_bases_in(edit);
        point.diagonal += target_bases_in(edit) - query_bases_in(edit);
    }
}

#endif
