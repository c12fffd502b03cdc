/* Ungapped extension: a read against one diagonal of the reference, on one lane. */
#ifndef KERNELS_MAP_SEED_UNGAPPED_H
#define KERNELS_MAP_SEED_UNGAPPED_H

#include "kernels/map/batch.h"

/* The best ungapped score, or a little less, since N counts as a mismatch and an alignment may start or end
 * only at the first or last mismatch of a word. In return the loop has no branches, which matters as most
 * diagonals are poor. */
KERNEL_FUNCTION int32_t estimate_diagonal(const Mapper *mapper, Sequence read, int64_t diagonal) {
    const int32_t words = words_for(read.length) - 1, match = mapper->scoring.match;
    const U64View reference =
        VIEW(U64, mapper->reference.bases, (uint64_t)diagonal / BASES_PER_WORD, words + 1);
    const int skipped_bits = (int)((uint64_t)diagonal % BASES_PER_WORD) * BITS_PER_BASE;
    int32_t best = 0, running = 0;
    for (int32_t w = 0; w < words; w++) {
        const uint64_t differ = one_bit_each(differing_bases(
            AT(read.words, w), join_words(AT(reference, w), AT(reference, w + 1), skipped_bits)));
        const int32_t whole_word =
            match * BASES_PER_WORD - (match + mapper->scoring.mismatch) * count_ones(differ);
        best = max32(best, running + match * leading_matches(differ));
        running = max32(running + whole_word, match * trailing_matches(differ));
    }
    return max32(best, running);
}

/* With high clip penalties, an ungapped extension would run on through the mismatches beyond a gap, and hide
 * the gap. So here clipping costs no more than a gap does, and WFA carries on from the clip. */
KERNEL_FUNCTION Scoring ungapped_scoring(Scoring s) {
    s.start_bonus = min32(s.start_bonus, cheapest_gap(&s));
    s.end_bonus = min32(s.end_bonus, cheapest_gap(&s));
    return s;
}

/* The ungapped alignment with the best score with clip penalties, exactly. */
KERNEL_FUNCTION Ungapped extend_ungapped(const Mapper *mapper, Sequence read, int64_t diagonal,
                                         bool reverse) {
    const Scoring along_strand = oriented(ungapped_scoring(mapper->scoring), reverse), *s = &along_strand;
    Ungapped best = {.diagonal = diagonal, .reverse = reverse}, open = best;
    int32_t best_with_clips = INT32_MIN, longest_match = 0;
    for (int32_t at = 0;; at = open.end + 1) {
        const int32_t matches = count_matches(read.words, (uint32_t)at, reference_bases(&mapper->reference),
                                              (uint64_t)diagonal + at, read.length - at);
        if (matches > longest_match) {
            longest_match = matches;
            open.pivot = at + matches / 2;
        }
        open.end = at + matches;
        open.score = (int16_t)(open.score + s->match * matches);
        const int32_t with_clips = open.score - clip_penalty(s, open.start, open.end, read.length);
        if (with_clips > best_with_clips && longest_match > 0) {
            best = open;
            best_with_clips = with_clips;
        }
        if (open.end == read.length) break;
        open.score = (int16_t)(open.score - substitution_penalty(s, base_at(read.words, (uint32_t)open.end),
                                                                 base_at(reference_bases(&mapper->reference),
                                                                         (uint64_t)(diagonal + open.end))));
        if (open.score > (open.start == 0 ? -s->start_bonus : 0)) continue;
        open.start = open.end + 1;
        open.score = 0;
        longest_match = 0;
    }
    return best;
}

#endif
