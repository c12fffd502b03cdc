/* A pair to align, and where its alignment may start and end.
 *
 * All modes look for the end point with the highest reward * offset - penalty. In global and infix mode the
 * reward is 0. In overlap and extend mode, every query base earns the reward, and the penalties are raised to
 * take it back from the bases that do not match, as wfa/extension.h explains. An overlap likewise pays the
 * reward back for each query base that it skips at its start. */
#ifndef KERNELS_PAIRS_PROBLEM_H
#define KERNELS_PAIRS_PROBLEM_H

#include "kernels/wfa/traceback.h"

enum { LENGTH_BITS = 28 }; /* of a sequence's length, as of a CIGAR operation's in BAM */

typedef enum { MODE_GLOBAL, MODE_INFIX, MODE_OVERLAP, MODE_EXTEND } PairMode;

typedef struct {
    PairMode mode;
    Penalties penalties;
    int32_t reward; /* for a match */
    int32_t band;   /* diagonals kept on each side of the furthest point; 0 for an exact result */
    bool traced;    /* a traceback is needed */
} PairParams;

typedef struct {
    uint32_t query_word, target_word; /* where the sequences start in the batch's letters */
    int32_t query_length, target_length;
    int32_t max_penalty;                /* a costlier end point is unwanted, or cannot be the best */
    uint32_t first_edit, edit_capacity; /* the pair's part of the batch's edits */
} Pair;
DEFINE_SPAN(Pair, Pair);

typedef struct {
    int32_t penalty; /* negative if there is no end point within max_penalty */
    WavefrontPoint end;
    Traceback walk;
    uint32_t first_op; /* where the CIGAR starts among the batch's operations */
    int32_t ops, matches;
} PairResult;
DEFINE_SPAN(PairResult, PairResult);

typedef struct {
    PairParams params;
    PairSpan pairs;
    U64Span letters;
    PairResultSpan results;
    U32Span edits;
    U32Span op_count; /* one number: the most operations that all the CIGARs can have */
} PairBatch;

typedef struct {
    PairParams params;
    Texts texts;
    int32_t max_penalty;
} Problem;

KERNEL_FUNCTION Problem problem_of(const PairBatch *batch, uint32_t item) {
    const Pair pair = AT(batch->pairs, item);
    const Sequence query = {VIEW(U64, batch->letters, pair.query_word, words_for_letters(pair.query_length)),
                            pair.query_length};
    const Sequence target = {
        VIEW(U64, batch->letters, pair.target_word, words_for_letters(pair.target_length)),
        pair.target_length};
    return (Problem){
        .params = batch->params, .texts = {query, target, LETTERS, false}, .max_penalty = pair.max_penalty};
}

KERNEL_FUNCTION U32View edits_of(const PairBatch *batch, uint32_t item) {
    return VIEW(U32, batch->edits, AT(batch->pairs, item).first_edit, AT(batch->pairs, item).edit_capacity);
}

KERNEL_FUNCTION Diagonals all_diagonals(const Problem *p) {
    return (Diagonals){-p->texts.query.length, p->texts.target.length};
}

/* The diagonals on which an alignment may begin with this penalty; often none. */
KERNEL_FUNCTION Diagonals starts_at(const Problem *p, int32_t penalty) {
    const PairMode mode = p->params.mode;
    if (penalty == 0)
        return (Diagonals){0, mode == MODE_INFIX || mode == MODE_OVERLAP ? p->texts.target.length : 0};
    if (mode != MODE_OVERLAP || penalty % p->params.reward != 0) return (Diagonals){1, 0};
    return (Diagonals){-penalty / p->params.reward, -penalty / p->params.reward};
}

/* Where both sequences end. */
KERNEL_FUNCTION WavefrontPoint corner_of(const Problem *p) {
    return (WavefrontPoint){p->texts.query.length, p->texts.target.length - p->texts.query.length};
}

KERNEL_FUNCTION Diagonals end_diagonals(const Problem *p) {
    const int32_t corner = corner_of(p).diagonal;
    if (p->params.reward > 0) return all_diagonals(p);
    return (Diagonals){p->params.mode == MODE_GLOBAL ? corner : all_diagonals(p).lo, corner};
}

/* An extension may end anywhere, and the other modes only at the end of a sequence. The offset is tested
 * first because most points fail there. */
KERNEL_FUNCTION bool may_end_at(const Problem *p, WavefrontPoint point) {
    return point.offset >= (p->params.mode == MODE_EXTEND ? 0 : last_offset(&p->texts, point.diagonal)) &&
           holds(end_diagonals(p), point.diagonal);
}

/* The most diagonals that an alignment can cross within a given penalty, downwards and upwards. */
typedef struct {
    int32_t down, up;
} Drift;

KERNEL_FUNCTION Drift drift_within(const Problem *p, int32_t penalty) {
    const GapPiece cheapest =
        p->params.penalties.two_pieces ? p->params.penalties.second : p->params.penalties.first;
    const int32_t down = p->params.mode == MODE_OVERLAP ? p->params.reward : cheapest.insertion.extend;
    return (Drift){(penalty + down - 1) / down,
                   (penalty + cheapest.deletion.extend - 1) / cheapest.deletion.extend};
}

KERNEL_FUNCTION Diagonals drifted(Diagonals from, Drift drift) {
    return (Diagonals){from.lo - drift.down, from.hi + drift.up};
}

/* The cone of `goal`: the diagonals from which it can be reached within `penalty`. Leaving out the other
 * diagonals changes no cell of any path that gets there. The cone has a diagonal to spare on each side,
 * because a gap may have been paid for in part already. */
KERNEL_FUNCTION Diagonals cone_of(const Problem *p, Diagonals goal, int32_t penalty) {
    const Drift drift = drift_within(p, penalty);
    return (Diagonals){goal.lo - drift.up - 1, goal.hi + drift.down + 1};
}

#endif
