/* Normalises a CIGAR, on one lane, so that reads of one variant all show it alike.
 *
 * Where an extension puts a gap depends on its direction and its start, and a long gap lies wherever
 * extension stopped. So each gap is moved to where its two flanks score best together, and among such
 * positions to the leftmost. A long gap takes in its neighbours, and two short gaps that cancel vanish, if
 * that scores no less. */
#ifndef KERNELS_MAP_EXTEND_NORMALISE_H
#define KERNELS_MAP_EXTEND_NORMALISE_H

#include "kernels/wfa/extension.h"

enum {
    SLIDE_DROP = 2, /* mismatches. On the way to its true position, a gap meets only the read's own errors. */
    LEAST_LONG_GAP = 8, /* a shorter gap comes from one WFA extension, which has already weighed it against
                           its neighbours */
    NEAR_GAPS = 16, /* bases between two short gaps that cancel, within which mismatches may score as well */
    /* In a long read, a longer gap or run of N costs a candidate no more, since it is one event. */
    LONGEST_CHARGED_GAP = 100,
    FURTHEST_MERGE = 4096, /* bases between gaps that merge; bounds the work in long tandem repeats */
};

/* An insertion beside a deletion can be optimal, but many tools reject it. So a base of each is paired up
 * between them. All aligned bases become M. */
KERNEL_FUNCTION void append_normalised(Cigar *cigar, uint32_t op) {
    const CigarKind kind = query_bases_in(op) == target_bases_in(op) ? CIGAR_MATCH : op_kind(op);
    int32_t length = op_length(op);
    const uint32_t last = cigar->count > 0 ? AT(cigar->ops, cigar->count - 1) : 0;
    if (length > 0 && is_gap(op) && is_gap(last) && op_kind(last) != kind) {
        cigar->count--;
        cigar_append(cigar, op_kind(last), op_length(last) - 1);
        cigar_append(cigar, CIGAR_MATCH, 1);
        length--;
    }
    cigar_append(cigar, kind, length);
}

typedef struct {
    const Scoring *scoring;
    U64View read, reference;
} AlignedSequences;

/* A gap between two runs of M. */
typedef struct {
    int64_t in_reference; /* where it starts */
    int32_t in_read;
    int32_t left, right; /* the lengths of the runs */
    int32_t shift;       /* positive for a deletion, negative for an insertion */
} FlankedGap;

KERNEL_FUNCTION int32_t shift_cost(const Scoring *s, int32_t shift) {
    const int32_t charged =
        s->long_gap.extend > 0 ? min32(gap_length(shift), LONGEST_CHARGED_GAP) : gap_length(shift);
    return shift == 0 ? 0 : gap_cost(s, gap_kind(shift), charged);
}

KERNEL_FUNCTION int32_t column_score(const AlignedSequences *a, int32_t in_read, int64_t in_reference) {
    return score_of_bases(a->scoring, base_at(a->read, (uint32_t)in_read),
                          base_at(a->reference, (uint64_t)in_reference));
}

/* The score of the aligned pair that lies `column` pairs from the gap, if it is on the gap's right side. */
KERNEL_FUNCTION int32_t score_after(const AlignedSequences *a, const FlankedGap *gap, int32_t column) {
    return column_score(a, gap->in_read + column + max32(-gap->shift, 0),
                        gap->in_reference + column + max32(gap->shift, 0));
}

/* What that pair gains by lying on the gap's left side instead. */
KERNEL_FUNCTION int32_t gain_before(const AlignedSequences *a, const FlankedGap *gap, int32_t column) {
    return column_score(a, gap->in_read + column, gap->in_reference + column) - score_after(a, gap, column);
}

/* Moves a gap to its best position, and returns the gain in score. Every position up to `sure_reach` to the
 * right is tried. An aligned pair stays on each side. */
KERNEL_FUNCTION int32_t slide_gap(const AlignedSequences *a, FlankedGap *gap, int32_t sure_reach) {
    const int32_t drop = SLIDE_DROP * (a->scoring->match + a->scoring->mismatch);
    const bool looks_right = sure_reach > 0 || gap_length(gap->shift) >= LEAST_LONG_GAP;
    int32_t best = 0, move = 0;
    for (int32_t by = 1, gain = 0; looks_right && by < gap->right && (by <= sure_reach || gain > best - drop);
         by++) {
        gain += gain_before(a, gap, by - 1);
        if (gain > best) best = gain, move = by;
    }
    for (int32_t by = 1, gain = 0, best_left = 0; by < gap->left && gain > best_left - drop; by++) {
        gain -= gain_before(a, gap, -by);
        best_left = max32(best_left, gain);
        if (gain >= best) best = gain, move = -by;
    }
    *gap = (FlankedGap){gap->in_reference + move, gap->in_read + move, gap->left + move, gap->right - move,
                        gap->shift};
    return best;
}

KERNEL_FUNCTION bool worth_merging(int32_t first_shift, const FlankedGap *second) {
    if (max32(gap_length(first_shift), gap_length(second->shift)) >= LEAST_LONG_GAP)
        return second->left <= FURTHEST_MERGE;
    return first_shift + second->shift == 0 && second->left <= NEAR_GAPS;
}

/* Joins a gap to the one before it, which has `first_left` aligned pairs on its left. Returns the gain in
 * score. */
KERNEL_FUNCTION int32_t merge_gaps(const AlignedSequences *a, int32_t first_left, int32_t first_shift,
                                   FlankedGap *gap) {
    const Scoring *s = a->scoring;
    const FlankedGap second = *gap;
    const int32_t shift = first_shift + second.shift,
                  cancelled = (gap_length(first_shift) + gap_length(second.shift) - gap_length(shift)) / 2,
                  between = second.left + cancelled;
    *gap = (FlankedGap){.in_reference = second.in_reference - second.left - max32(first_shift, 0),
                        .in_read = second.in_read - second.left - max32(-first_shift, 0),
                        .left = first_left,
                        .right = between + second.right,
                        .shift = shift};
    int32_t gain = shift_cost(s, first_shift) + shift_cost(s, second.shift) - shift_cost(s, shift);
    for (int32_t i = 1; i <= second.left; i++)
        gain -= column_score(a, second.in_read - i, second.in_reference - i);
    for (int32_t i = 0; i < between; i++) gain += score_after(a, gap, i);
    return shift == 0 ? gain : gain + slide_gap(a, gap, between);
}

/* Adds a gap and the run of M after it to a CIGAR that ends in M. Returns the gain in score. */
KERNEL_FUNCTION int32_t append_gap(const AlignedSequences *a, Cigar *cigar, FlankedGap gap) {
    gap.left = op_length(AT(cigar->ops, --cigar->count));
    int32_t gain = slide_gap(a, &gap, 0);
    while (gap.shift != 0 && cigar->count >= 2 && is_gap(AT(cigar->ops, cigar->count - 1)) &&
           op_kind(AT(cigar->ops, cigar->count - 2)) == CIGAR_MATCH) {
        const int32_t first_shift = shift_of(AT(cigar->ops, cigar->count - 1));
        if (!worth_merging(first_shift, &gap)) break;
        FlankedGap merged = gap;
        const int32_t merging =
            merge_gaps(a, op_length(AT(cigar->ops, cigar->count - 2)), first_shift, &merged);
        if (merging < 0) break;
        gap = merged;
        gain += merging;
        cigar->count -= 2;
    }
    cigar_append(cigar, CIGAR_MATCH, gap.left);
    cigar_append(cigar, gap_kind(gap.shift), gap_length(gap.shift));
    cigar_append(cigar, CIGAR_MATCH, gap.right);
    return gain;
}

/* Rewrites in place a CIGAR made by append_normalised(), which starts at `in_reference`. Returns the gain in
 * score. */
KERNEL_FUNCTION int32_t place_gaps(const AlignedSequences *a, Cigar *cigar, int64_t in_reference) {
    const int32_t count = cigar->count;
    int32_t in_read = 0, gain = 0;
    cigar->count = 0;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t op = AT(cigar->ops, i),
                       next = i + 1 < count ? AT(cigar->ops, i + 1) : cigar_op(CIGAR_SOFT_CLIP, 0);
        const bool flanked = is_gap(op) && op_kind(next) == CIGAR_MATCH && cigar->count > 0 &&
                             op_kind(AT(cigar->ops, cigar->count - 1)) == CIGAR_MATCH;
        const int32_t right = flanked ? op_length(next) : 0;
        if (flanked)
            gain += append_gap(
                a, cigar,
                (FlankedGap){
                    .in_reference = in_reference, .in_read = in_read, .right = right, .shift = shift_of(op)});
        else AT(cigar->ops, cigar->count++) = op;
        in_read += query_bases_in(op) + right;
        in_reference += target_bases_in(op) + right;
        i += flanked;
    }
    return gain;
}

#endif
