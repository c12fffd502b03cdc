/* A pair to align, and where its alignment may start and end.
 *
 * All modes look for the end point with the highest reward * offset - penalty. In global and infix
 * mode the reward is 0. In the other two, the penalties pay it back as wfa/extension.h explains,
 * and so does an overlap for the query bases that it skips at its start. */
#ifndef KERNELS_PAIRS_PROBLEM_H
#define KERNELS_PAIRS_PROBLEM_H

#include "kernels/wfa/traceback.h"

enum { LENGTH_BITS = 28 }; /* as in a CIGAR's runs */

typedef enum { MODE_GLOBAL, MODE_INFIX, MODE_OVERLAP, MODE_EXTEND } PairMode;

typedef struct {
    PairMode mode;
    Penalties penalties;
    int32_t reward;
    int32_t band; /* 0 for an exact result */
    bool traced;
} PairRules;

typedef struct {
    uint32_t query_word, target_word;
    int32_t query_length, target_length;
    int32_t max_penalty; /* no end point past this is wanted, or can be the best */
    uint32_t first_edit, edit_room;
} Pair;
DEFINE_SPAN(Pair, Pair);

typedef struct {
    int32_t penalty; /* negative if there is no end point within max_penalty */
    WavefrontPoint end;
    Traceback walk;
    uint32_t first_run;
    int32_t runs, matches;
} PairResult;
DEFINE_SPAN(PairResult, PairResult);

typedef struct {
    PairRules rules;
    PairSpan pairs;
    U64Span letters;
    PairResultSpan results;
    U32Span edits;
    U32Span run_count; /* one number: the room that all CIGARs need */
} PairBatch;

typedef struct {
    PairRules rules;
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
    return (Problem){batch->rules, {query, target, LETTERS}, pair.max_penalty};
}

KERNEL_FUNCTION U32View edits_of(const PairBatch *batch, uint32_t item) {
    return VIEW(U32, batch->edits, AT(batch->pairs, item).first_edit, AT(batch->pairs, item).edit_room);
}

KERNEL_FUNCTION Diagonals all_diagonals(const Problem *p) {
    return (Diagonals){-p->texts.query.length, p->texts.target.length};
}

/* The diagonals on which an alignment may begin with this penalty; often none. */
KERNEL_FUNCTION Diagonals starts_at(const Problem *p, int32_t penalty) {
    const PairMode mode = p->rules.mode;
    if (penalty == 0)
        return (Diagonals){0, mode == MODE_INFIX || mode == MODE_OVERLAP ? p->texts.target.length : 0};
    if (mode != MODE_OVERLAP || penalty % p->rules.reward != 0) return (Diagonals){1, 0};
    return (Diagonals){-penalty / p->rules.reward, -penalty / p->rules.reward};
}

KERNEL_FUNCTION Diagonals end_diagonals(const Problem *p) {
    const int32_t corner = p->texts.target.length - p->texts.query.length;
    if (p->rules.reward > 0) return all_diagonals(p);
    return (Diagonals){p->rules.mode == MODE_GLOBAL ? corner : all_diagonals(p).lo, corner};
}

/* An extension may end anywhere; the others only where a text does. Most points fail the first test. */
KERNEL_FUNCTION bool may_end_at(const Problem *p, WavefrontPoint point) {
    return point.offset >= (p->rules.mode == MODE_EXTEND ? 0 : last_offset(&p->texts, point.diagonal)) &&
           holds(end_diagonals(p), point.diagonal);
}

/* The most diagonals that an alignment can cross for some penalty, downwards and upwards. */
typedef struct {
    int32_t down, up;
} Drift;

KERNEL_FUNCTION Drift drift_within(const Problem *p, int32_t penalty) {
    const GapPiece cheapest =
        p->rules.penalties.two_pieces ? p->rules.penalties.second : p->rules.penalties.first;
    const int32_t down = p->rules.mode == MODE_OVERLAP ? p->rules.reward : cheapest.insertion.extend;
    return (Drift){(penalty + down - 1) / down,
                   (penalty + cheapest.deletion.extend - 1) / cheapest.deletion.extend};
}

KERNEL_FUNCTION Diagonals drifted(Diagonals from, Drift drift) {
    return (Diagonals){from.lo - drift.down, from.hi + drift.up};
}

/* The diagonals from which one of `goal` can be reached for some penalty. Leaving out the others
 * changes no cell of any path that gets there. A gap may have been paid for in part already. */
KERNEL_FUNCTION Diagonals cone_of(const Problem *p, Diagonals goal, int32_t penalty) {
    const Drift drift = drift_within(p, penalty);
    return (Diagonals){goal.lo - drift.up - 1, goal.hi + drift.down + 1};
}

#endif
