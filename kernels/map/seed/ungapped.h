/* Ungapped extension: a read against one diagonal of the reference, on one lane. */
#ifndef KERNELS_MAP_SEED_UNGAPPED_H
#define KERNELS_MAP_SEED_UNGAPPED_H

#include "kernels/map/batch.h"

/* One bit for each mismatch in the word of the read from `position` on, up to the read's base `end`. */
KERNEL_FUNCTION uint64_t mismatches_at(const Mapper *mapper, Sequence read, int64_t diagonal,
                                       int32_t position, int32_t end) {
    const uint64_t differ =
        differing_bases(bases_at(read.words, (uint32_t)position),
                        bases_at(reference_bases(&mapper->reference), diagonal + position));
    return one_bit_each(first_bases(differ, end - position));
}

/* The words of the reference along a diagonal, which do not start where the read's do. */
typedef struct {
    U64View words;
    int skipped_bits;
} DiagonalWords;

KERNEL_FUNCTION DiagonalWords words_along(const Mapper *mapper, Sequence read, int64_t diagonal) {
    return (DiagonalWords){
        VIEW(U64, mapper->reference.bases, (uint64_t)diagonal / BASES_PER_WORD, words_for(read.length)),
        (int)((uint64_t)diagonal % BASES_PER_WORD) * BITS_PER_BASE};
}

/* The best ungapped score, or a little less, since N counts as a mismatch and an alignment may start or end
 * only at the first or last mismatch of a word. In return the loop has no branches, which matters as most
 * diagonals are poor. */
KERNEL_FUNCTION int32_t estimate_diagonal(const Mapper *mapper, Sequence read, int64_t diagonal) {
    const int32_t words = words_for(read.length) - 1, match = mapper->scoring.match;
    const DiagonalWords reference = words_along(mapper, read, diagonal);
    int32_t best = 0, running = 0;
    uint64_t last = AT(reference.words, 0);
    NOT_UNROLLED
    for (int32_t w = 0; w < words; w++) {
        const uint64_t next = AT(reference.words, w + 1),
                       differ = one_bit_each(differing_bases(AT(read.words, w),
                                                             join_words(last, next, reference.skipped_bits)));
        const int32_t whole_word =
            match * BASES_PER_WORD - (match + mapper->scoring.mismatch) * count_ones(differ);
        best = max32(best, running + match * leading_matches(differ));
        running = max32(running + whole_word, match * trailing_matches(differ));
        last = next;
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

/* The search for the best ungapped alignment along a diagonal, from one run of matches to the next. */
typedef struct {
    Ungapped open, best;
    int32_t longest_match; /* in `open` */
    int32_t best_with_clips;
    int32_t scanned; /* bases; those after them match up to the next mismatch that is added */
} DiagonalScan;

/* Adds the bases from `start` to `end`, which all match. */
KERNEL_FUNCTION void scan_matches(DiagonalScan *scan, const Scoring *s, int32_t start, int32_t end,
                                  int32_t read_length) {
    Ungapped *open = &scan->open;
    if (end - start > scan->longest_match) {
        scan->longest_match = end - start;
        open->pivot = start + scan->longest_match / 2;
    }
    open->end = end;
    open->score = (int16_t)(open->score + s->match * (end - start));
    const int32_t with_clips = open->score - clip_penalty(s, open->start, end, read_length);
    if (with_clips <= scan->best_with_clips || scan->longest_match == 0) return;
    scan->best = *open;
    scan->best_with_clips = with_clips;
}

/* Adds the mismatches up to `end`, or starts afresh after them if that is no worse. */
KERNEL_FUNCTION void scan_mismatches(DiagonalScan *scan, const Scoring *s, int32_t end, int32_t penalty) {
    Ungapped *open = &scan->open;
    open->score = (int16_t)(open->score - penalty);
    if (open->score > (open->start == 0 ? -s->start_bonus : 0)) return;
    open->start = end;
    open->score = 0;
    scan->longest_match = 0;
}

/* The column of the first match after `column`. */
KERNEL_FUNCTION int next_match(uint64_t differ, int column) {
    const uint64_t equal = one_bit_each(differ) ^ one_bit_each(UINT64_MAX);
    return leading_matches(equal ^ first_bases(equal, column));
}

/* Adds the mismatches of the read's word at a position, and the matches before each. */
KERNEL_FUNCTION void scan_word(DiagonalScan *scan, const Scoring *s, uint64_t bases, uint64_t reference,
                               int32_t at, int32_t read_length) {
    const bool has_unknown = read_has_unknown_bases(bases, read_length - at) || !all_bases_known(reference);
    for (uint64_t differ = first_bases(differing_bases(bases, reference), read_length - at); differ != 0;) {
        const int column = leading_matches(differ),
                  end = has_unknown ? column + 1 : next_match(differ, column);
        scan_matches(scan, s, scan->scanned, at + column, read_length);
        scan->scanned = at + end;
        scan_mismatches(scan, s, scan->scanned,
                        has_unknown
                            ? substitution_penalty(s, base_in(bases, column), base_in(reference, column))
                            : s->mismatch * (end - column));
        differ ^= first_bases(differ, end);
    }
}

/* The ungapped alignment with the best score with clip penalties, exactly. */
KERNEL_FUNCTION Ungapped extend_ungapped(const Mapper *mapper, Sequence read, int64_t diagonal,
                                         bool reverse) {
    const Scoring along_strand = oriented(ungapped_scoring(mapper->scoring), reverse), *s = &along_strand;
    const Ungapped empty = {.diagonal = diagonal, .reverse = reverse};
    DiagonalScan scan = {.open = empty, .best = empty, .best_with_clips = INT32_MIN, .scanned = 0};
    const DiagonalWords along = words_along(mapper, read, diagonal);
    NOT_UNROLLED
    for (int32_t w = 0; w * BASES_PER_WORD < read.length; w++) {
        const uint64_t bases = AT(read.words, w),
                       reference = join_words(AT(along.words, w), AT(along.words, w + 1), along.skipped_bits);
        if (differing_bases(bases, reference) == 0) continue;
        scan_word(&scan, s, bases, reference, w * BASES_PER_WORD, read.length);
        const int32_t best_possible = max32(scan.open.score, 0) + s->match * (read.length - scan.scanned);
        if (best_possible <= scan.best_with_clips) return scan.best;
    }
    scan_matches(&scan, s, scan.scanned, read.length, read.length);
    return scan.best;
}

#endif
