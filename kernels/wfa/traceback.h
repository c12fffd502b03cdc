/* From a traceback matrix to a CIGAR, on one lane.
 *
 * The matrix tells the edits but not the matches between them. So the path is walked twice: backwards
 * to list the edits, then forwards, counting matches as the wavefronts did. That takes a byte a
 * cell, where keeping the offsets would take twelve. */
#ifndef KERNELS_WFA_TRACEBACK_H
#define KERNELS_WFA_TRACEBACK_H

#include "kernels/core/cigar.h"
#include "kernels/wfa/wavefront.h"

/* On an optimal path, two gaps of one kind have a base of each text between them. */
KERNEL_FUNCTION int32_t most_edits(int32_t shorter_length) { return 2 * shorter_length + 1; }

/* A walk backwards, which can stop at any cell and go on later. */
typedef struct {
    int32_t penalty, diagonal;
    int32_t wave;  /* or FROM_START once it is over */
    int32_t edits; /* listed so far, last first */
} Traceback;

KERNEL_FUNCTION Traceback traceback_from(int32_t penalty, int32_t diagonal) {
    return (Traceback){.penalty = penalty, .diagonal = diagonal, .wave = WAVE_M};
}

KERNEL_FUNCTION void leave_m(Traceback *walk, Penalties penalties, int32_t cell, U32View edits) {
    walk->wave = cell & FROM_MASK;
    if (walk->wave == FROM_START) return;
    if (walk->wave == FROM_UNKNOWN) {
        AT(edits, walk->edits++) = cigar_op(CIGAR_UNKNOWN, 1);
        walk->penalty -= penalties.unknown;
        walk->wave = WAVE_M;
        return;
    }
    const CigarKind gap = inserts((Wave)walk->wave) ? CIGAR_INSERTION : CIGAR_DELETION;
    AT(edits, walk->edits++) = walk->wave == WAVE_M ? cigar_op(CIGAR_MISMATCH, 1) : cigar_op(gap, 0);
    if (walk->wave == WAVE_M) walk->penalty -= penalties.mismatch;
}

KERNEL_FUNCTION void leave_gap(Traceback *walk, Penalties penalties, int32_t cell, U32View edits) {
    const Wave wave = (Wave)walk->wave;
    AT(edits, walk->edits - 1) += cigar_op(CIGAR_MATCH, 1);
    walk->penalty -= gap_of(penalties, wave).extend;
    walk->diagonal += inserts(wave) ? 1 : -1;
    if (cell & extends_bit(wave)) return;
    walk->penalty -= gap_of(penalties, wave).open;
    walk->wave = WAVE_M;
}

/* Walks back to the alignment's start, or as far as the matrix reaches. */
KERNEL_FUNCTION void trace_edits(Traceback *walk, Penalties penalties, const TracebackMatrix *matrix,
                                 U32View edits) {
    while (walk->wave != FROM_START && walk->penalty >= matrix->first_penalty) {
        const int32_t cell = *matrix_cell(matrix, walk->penalty, walk->diagonal);
        if (walk->wave == WAVE_M) leave_m(walk, penalties, cell, edits);
        else leave_gap(walk, penalties, cell, edits);
    }
}

KERNEL_FUNCTION WavefrontPoint start_of(const Traceback *walk) {
    return (WavefrontPoint){max32(-walk->diagonal, 0), walk->diagonal};
}

/* Appends a finished walk's path, in = and X if `eqx`, else in M. Returns its matches. */
KERNEL_FUNCTION int32_t replay_edits(const Texts *texts, const Traceback *walk, U32View edits, bool eqx,
                                     Cigar *cigar) {
    WavefrontPoint point = start_of(walk);
    for (int32_t left = walk->edits, all_matches = 0;; left--) {
        const int32_t matches = matches_from(texts, point);
        cigar_append(cigar, eqx ? CIGAR_EQUAL : CIGAR_MATCH, matches);
        all_matches += matches;
        if (left == 0) return all_matches;
        const uint32_t edit = AT(edits, left - 1);
        cigar_append(cigar, eqx || is_gap(edit) ? op_kind(edit) : CIGAR_MATCH, op_length(edit));
        point.offset += matches + query_bases_in(edit);
        point.diagonal += target_bases_in(edit) - query_bases_in(edit);
    }
}

#endif
