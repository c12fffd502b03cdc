/* Places a long gap between a segment's two paths, on one lane.
 *
 * In a tandem repeat each path runs on past the gap, since the next repeat unit matches almost as well. Where
 * the paths overlap, the gap goes to the point at which the two score best together. */
#ifndef KERNELS_MAP_LONG_SPLICE_H
#define KERNELS_MAP_LONG_SPLICE_H

#include "kernels/map/long/long_batch.h"

KERNEL_FUNCTION int32_t op_score(const Scoring *s, uint32_t op) {
    if (is_gap(op)) return -gap_cost(s, op_kind(op), op_length(op));
    const int32_t each = op_kind(op) == CIGAR_EQUAL     ? s->match
                         : op_kind(op) == CIGAR_UNKNOWN ? -UNKNOWN_PENALTY
                                                        : -s->mismatch;
    return each * op_length(op);
}

/* A point on a path, which is kept up to there. */
typedef struct {
    Point at;
    int32_t ops, last_length; /* how many operations are kept, and how much of the last */
    int32_t score;            /* relative to where the search started */
} PathCut;

/* One aligned pair of an operation, or a whole gap. */
KERNEL_FUNCTION uint32_t column_of(uint32_t op) { return is_gap(op) ? op : cigar_op(op_kind(op), 1); }

KERNEL_FUNCTION Point point_after(Point point, uint32_t op) {
    return (Point){point.in_reference + target_bases_in(op), point.in_read + query_bases_in(op)};
}

/* Keeps one more column of the forward path. Returns false at its end. */
KERNEL_FUNCTION bool lengthen(const Scoring *s, U32View ops, PathCut *cut) {
    if (cut->ops == 0 || cut->last_length == op_length(AT(ops, cut->ops - 1))) {
        if (cut->ops == (int32_t)ops.length) return false;
        cut->ops++;
        cut->last_length = 0;
    }
    const uint32_t column = column_of(AT(ops, cut->ops - 1));
    cut->at = point_after(cut->at, column);
    cut->last_length += op_length(column);
    cut->score += op_score(s, column);
    return true;
}

/* Keeps one column less of the backward path, whose operations run from the segment's end. */
KERNEL_FUNCTION void shorten(const Scoring *s, U32View ops, PathCut *cut) {
    const uint32_t column = column_of(AT(ops, cut->ops - 1));
    cut->at = point_after(cut->at, column);
    cut->last_length -= op_length(column);
    cut->score -= op_score(s, column);
    if (cut->last_length == 0 && --cut->ops > 0) cut->last_length = op_length(AT(ops, cut->ops - 1));
}

KERNEL_FUNCTION bool comes_before(Point a, Point b) {
    return a.in_read <= b.in_read && a.in_reference <= b.in_reference;
}

KERNEL_FUNCTION int32_t cost_between(const Scoring *s, Point from, Point to) {
    const int32_t inserted = to.in_read - from.in_read,
                  deleted = (int32_t)(to.in_reference - from.in_reference);
    return (inserted > 0 ? gap_cost(s, CIGAR_INSERTION, inserted) : 0) +
           (deleted > 0 ? gap_cost(s, CIGAR_DELETION, deleted) : 0);
}

/* `room` holds the forward path and then the backward one. Cuts both back so that they no longer overlap. */
KERNEL_FUNCTION void splice_paths(const Scoring *s, Segment *segment, U32View room) {
    const U32View forwards = VIEW(U32, room, 0, segment->ops[PATH_FORWARDS]),
                  backwards = VIEW(U32, room, forwards.length, segment->ops[PATH_BACKWARDS]);
    PathCut left = {.at = segment->from}, right = {.at = segment->rest_to, .ops = (int32_t)backwards.length};
    if (right.ops > 0) right.last_length = op_length(AT(backwards, right.ops - 1));
    PathCut best_left = left, best_right = right;
    int32_t best = INT32_MIN;
    do {
        while (!comes_before(left.at, right.at)) shorten(s, backwards, &right);
        const int32_t score = left.score + right.score - cost_between(s, left.at, right.at);
        if (score > best) best = score, best_left = left, best_right = right;
    } while (lengthen(s, forwards, &left));

    if (best_left.ops > 0)
        AT(room, best_left.ops - 1) = cigar_op(op_kind(AT(room, best_left.ops - 1)), best_left.last_length);
    for (int32_t i = 0; i < best_right.ops; i++) {
        const uint32_t op = AT(backwards, i);
        AT(room, best_left.ops + i) =
            i + 1 < best_right.ops ? op : cigar_op(op_kind(op), best_right.last_length);
    }
    segment->ops[PATH_FORWARDS] = best_left.ops;
    segment->ops[PATH_BACKWARDS] = best_right.ops;
    segment->rest_from = best_left.at;
    segment->rest_to = best_right.at;
}

#endif
