/* Ungapped alignment of a read along one diagonal of the reference, on one lane. */
#ifndef KERNELS_MAP_SEED_UNGAPPED_H
#define KERNELS_MAP_SEED_UNGAPPED_H

#include "kernels/map/batch.h"

/* The best ungapped score, or a little less: stretches end only at a word's first or last
 * mismatch. In return the work has no branches, which matters as most diagonals are poor. */
KERNEL_FUNCTION int32_t estimate_diagonal(const Mapper *mapper, Sequence read, int64_t diagonal) {
    const int32_t words = words_for(read.length) - 1, match = mapper->scoring.match;
    const U64View reference =
        VIEW(U64, mapper->reference.bases, (uint64_t)diagonal / BASES_PER_WORD, words + 1);
    const int skipped_bits = (int)((uint64_t)diagonal % BASES_PER_WORD) * BITS_PER_BASE;
    int32_t best = 0, running = 0;
    for (int32_t w = 0; w < words; w++) {
        const uint64_t differ = mismatch_bits(
            AT(read.words, w), join_words(AT(reference, w), AT(reference, w + 1), skipped_bits));
        const int32_t whole_word =
            match * BASES_PER_WORD - (match + mapper->scoring.mismatch) * count_ones(differ);
        best = max32(best, running + match * leading_matches(differ));
        running = max32(running + whole_word, match * trailing_matches(differ));
    }
    return max32(best, running);
}

/* What clipping the ends that lie outside start..end would cost. */
KERNEL_FUNCTION int32_t clip_cost(const Scoring *scoring, int32_t start, int32_t end, int32_t length) {
    return (start > 0 ? scoring->start_bonus : 0) + (end < length ? scoring->end_bonus : 0);
}

/* Where clipping is dear, an anchor would run on through the mismatches beyond a gap, and hide it. So
 * anchors are clipped for no more than a gap costs, and WFA takes them on from there. */
KERNEL_FUNCTION Scoring anchoring_scores(Scoring s) {
    s.start_bonus = min32(s.start_bonus, cheapest_gap(&s));
    s.end_bonus = min32(s.end_bonus, cheapest_gap(&s));
    return s;
}

/* The best ungapped stretch, exactly, with clipping paid for. */
KERNEL_FUNCTION Anchor anchor_on_diagonal(const Mapper *mapper, Sequence read, int64_t diagonal,
                                          bool reverse) {
    const Scoring along_strand = turned(anchoring_scores(mapper->scoring), reverse), *s = &along_strand;
    Anchor best = {diagonal, 0, 0, 0, 0, reverse}, open = best;
    int32_t best_merit = INT32_MIN, longest_match = 0;
    for (int32_t at = 0; at <= read.length; at = open.end + 1) {
        const int32_t matches = count_matches(read.words, (uint32_t)at, reference_bases(&mapper->reference),
                                              (uint64_t)diagonal + at, read.length - at);
        if (matches > longest_match) {
            longest_match = matches;
            open.core = at + matches / 2;
        }
        open.end = at + matches;
        open.score = (int16_t)(open.score + s->match * matches);
        const int32_t merit = open.score - clip_cost(s, open.start, open.end, read.length);
        if (merit > best_merit && longest_match > 0) {
            best = open;
            best_merit = merit;
        }
        open.score = (int16_t)(open.score - s->mismatch);
        if (open.score > (open.start == 0 ? -s->start_bonus : 0)) continue;
        open.start = open.end + 1;
        open.score = 0;
        longest_match = 0;
    }
    return best;
}

#endif
