/* The first half of a search with gaps: it lists the blocks of the text in which a hit of a strand may end.
 *
 * An exact piece, or for a strand whose pieces are too short every position, is put to Myers' bit-parallel
 * test (J. ACM 46, 1999): whether the pattern's last letters end there with few enough edits. At a piece
 * those are 32 letters; a sweep of every position takes more if many edits are allowed. Several pieces may
 * list one block, so the list is then sorted, and each block is confirmed once (edits.h, bulges.h). */
#ifndef KERNELS_SEARCH_FILTER_H
#define KERNELS_SEARCH_FILTER_H

#include "kernels/search/pams.h"

/* A block is confirmed on its own diagonals, and on 2K on either side that bear on it. For a small K all
 * those make one for each of a warp's lanes. Otherwise half are the block's own, as far as scratch memory
 * allows. */
KERNEL_FUNCTION uint32_t ends_per_block(SearchParams params) {
    enum { MOST_ENDS = 512 };
    const int32_t margins = 4 * (int32_t)params.edits;
    return (uint32_t)min32(max32(TEAM_WARP - margins, margins), MOST_ENDS);
}

/* 32 rows of a column of the dynamic programming, as the differences between them. The pattern takes the top
 * bits. */
typedef struct {
    uint32_t rises, falls;
} Rows;

/* How a row's distance changes from one column to the next. Each is 1 or 0. */
typedef struct {
    uint32_t gain, loss;
} Change;

KERNEL_FUNCTION uint32_t either(uint32_t choice, uint32_t if_set, uint32_t if_clear) {
    return (choice & if_set) | (~choice & if_clear);
}

/* A choice by masks, since an index would put the filter in a GPU's slow memory. */
KERNEL_FUNCTION uint32_t matches_of(const StrandFilter *filter, uint32_t letter_class) {
    const uint32_t low = 0U - (letter_class & 1), high = 0U - (letter_class >> 1 & 1);
    return either(high, either(low, filter->matches[3], filter->matches[2]),
                  either(low, filter->matches[1], filter->matches[0]));
}

/* Moves the rows to the next column. Takes the change of the row before them, and returns their last one's.
 */
KERNEL_FUNCTION Change advance_rows(Rows *rows, uint32_t matches, Change before) {
    const uint32_t vertical = matches | rows->falls, seeds = matches | before.loss,
                   horizontal = (((seeds & rows->rises) + rows->rises) ^ rows->rises) | seeds,
                   gains = rows->falls | ~(horizontal | rows->rises), losses = rows->rises & horizontal,
                   gains_before = gains << 1 | before.gain;
    *rows = (Rows){losses << 1 | before.loss | ~(vertical | gains_before), gains_before & vertical};
    return (Change){gains >> 31, losses >> 31};
}

enum { CLASSES_AT_ONCE = 16 };

/* The classes of so many letters from a position on, the first lowest. */
KERNEL_FUNCTION uint32_t classes_at(const ScanArgs *args, uint32_t position, uint32_t count) {
    if (args->tables.params.nucleotides)
        return (uint32_t)bits_at(VIEW_ALL(U64, args->text.packed), (uint64_t)NUCLEOTIDE_BITS * position, 32);
    uint32_t classes = 0;
    for (uint32_t i = 0; i < count; i++)
        classes |= class_of_literal(code_at(&args->text, position + i)) << 2 * i;
    return classes;
}

/* Where a strand's pattern, without any PAM after it, may end for the hit to be wanted. */
KERNEL_FUNCTION Range wanted_ends(const ScanArgs *args, Range pattern) {
    const uint32_t drift = most_drift(args->tables.params);
    return (Range){args->starts.first + pattern.end - drift,
                   (uint32_t)min64((int64_t)args->starts.end + pattern.end + drift, args->text.length + 1LL)};
}

KERNEL_FUNCTION bool list_block(const ScanArgs *args, uint32_t strand, uint32_t block) {
    const uint32_t slot = atomic_add(&AT(args->list_sizes, 0).blocks, 1);
    if (slot < args->blocks.length) AT(args->blocks, slot) = (uint64_t)block << args->strand_bits | strand;
    return slot < args->blocks.length;
}

/* A strand, as the filter takes it. */
typedef struct {
    uint32_t number;
    Range pattern;
} FilteredStrand;

KERNEL_FUNCTION FilteredStrand filtered_strand(const SearchTables *tables, uint32_t number) {
    return (FilteredStrand){number,
                            pattern_region(tables->params, number, AT(tables->strands, number).length)};
}

/* Whether there is a PAM for a pattern that ends within `radius` of `end`. */
KERNEL_FUNCTION bool may_have_pam(const ScanArgs *args, FilteredStrand strand, int64_t end, uint32_t radius) {
    return follows_pam(strand.pattern)
               ? has_pam_near(args, strand.number, end - strand.pattern.end, most_drift(args->tables.params))
               : has_pam_near(args, strand.number, end, radius);
}

/* Tests the wanted ends from `first_end` to `last_end`. `nominal_end` is where the first alignment to be seen
 * would end if it had no gaps. There is room in `rows` for so many words. Returns false if the list is full.
 */
KERNEL_FUNCTION bool filter_ends(const ScanArgs *args, FilteredStrand strand, int64_t nominal_end,
                                 int64_t first_end, int64_t last_end, Rows *rows, uint32_t words) {
    const SearchParams params = args->tables.params;
    const size_t first_filter = (size_t)strand.number * filter_words(params);
    const StrandFilter filter = AT(args->tables.filters, first_filter);
    const Range wanted = wanted_ends(args, strand.pattern);
    const uint32_t letters =
                       (uint32_t)min64(strand.pattern.end - strand.pattern.first, words * FILTERED_LETTERS),
                   first = (uint32_t)max64(first_end, wanted.first),
                   last = (uint32_t)min64(last_end, wanted.end - 1);
    for (uint32_t w = 0; w < words; w++)
        rows[w] = (Rows){UINT32_MAX << (w + 1 < words ? 0 : words * FILTERED_LETTERS - letters), 0};
    uint32_t listed = UINT32_MAX, distance = letters;
    for (uint32_t end = (uint32_t)max64(nominal_end - letters - most_drift(params), 0);
         end < last && first <= last;) {
        const uint32_t count = (uint32_t)min64(last - end, CLASSES_AT_ONCE),
                       classes = classes_at(args, end, count);
        uint32_t passed = 0;
        for (uint32_t i = 0; i < count; i++) {
            Change change = {0, 0};
            for (uint32_t w = words - 1; w > 0; w--)
                change = advance_rows(
                    &rows[w], matches_of(&AT(args->tables.filters, first_filter + w), classes >> 2 * i),
                    change);
            change = advance_rows(&rows[0], matches_of(&filter, classes >> 2 * i), change);
            distance += change.gain - change.loss;
            passed |= (uint32_t)(distance <= params.edits) << i;
        }
        for (; passed != 0; passed &= passed - 1) {
            const uint32_t own = end + 1 + (uint32_t)trailing_zeros(passed),
                           block = own / ends_per_block(params);
            if (own < first || block == listed || !may_have_pam(args, strand, own, 0)) continue;
            if (!list_block(args, strand.number, listed = block)) return false;
        }
        end += count;
    }
    return true;
}

/* Occurrences of pieces that await the test. Buckets differ in size, so if each were tested as it is found,
 * most of a warp's threads would be idle. */
enum { MOST_PENDING = 16 };

typedef struct {
    uint32_t count;
    uint32_t positions[MOST_PENDING], keys[MOST_PENDING];
} Pending;

KERNEL_FUNCTION bool has_keys(const CandidateKeys *candidates) {
    return candidates->keys.first < candidates->keys.end;
}

/* Where the pattern would end if it had no gaps. */
KERNEL_FUNCTION int64_t end_by_piece(FilteredStrand strand, Key key, uint32_t position) {
    return (int64_t)position - key.offset + strand.pattern.end;
}

/* Takes keys off the candidates while there is room, and keeps those that have a PAM in reach. */
KERNEL_FUNCTION void add_pending(const ScanArgs *args, CandidateKeys *candidates, Pending *pending) {
    for (; has_keys(candidates) && pending->count < MOST_PENDING; candidates->keys.first++) {
        const Key key = AT(args->tables.keys, candidates->keys.first);
        const FilteredStrand strand = filtered_strand(&args->tables, key.strand);
        if (!may_have_pam(args, strand, end_by_piece(strand, key, candidates->position),
                          most_drift(args->tables.params)))
            continue;
        pending->positions[pending->count] = candidates->position;
        pending->keys[pending->count++] = candidates->keys.first;
    }
}

/* Returns false if the list is full. */
KERNEL_FUNCTION bool filter_pending(const ScanArgs *args, const Pending *pending) {
    const uint32_t drift = most_drift(args->tables.params);
    bool fits = true;
    for (uint32_t i = 0; fits && i < pending->count; i++) {
        const Key key = AT(args->tables.keys, pending->keys[i]);
        const FilteredStrand strand = filtered_strand(&args->tables, key.strand);
        const int64_t end = end_by_piece(strand, key, pending->positions[i]);
        Rows rows;
        fits = filter_ends(args, strand, end, end - drift, end + drift, &rows, 1);
    }
    return fits;
}

KERNEL_FUNCTION void filter_candidates(const ScanArgs *args, CandidateKeys candidates) {
    Pending pending;
    do {
        pending.count = 0;
        add_pending(args, &candidates, &pending);
    } while (filter_pending(args, &pending) && has_keys(&candidates));
}

/* A thread sweeps one segment for one of the strands without pieces. Its neighbours take other strands, and
 * so read the same text. */
KERNEL_FUNCTION FilteredStrand swept_strand(const ScanArgs *args, uint32_t item) {
    return filtered_strand(&args->tables, AT(args->tables.swept, item % (uint32_t)args->tables.swept.length));
}

/* Empty if the list is full already. */
KERNEL_FUNCTION Range swept_segment(const ScanArgs *args, uint32_t item, Range all) {
    if (all.first >= all.end || AT(args->list_sizes, 0).blocks > args->blocks.length) return (Range){0, 0};
    return share_of(all, item / (uint32_t)args->tables.swept.length, args->segments);
}

KERNEL_FUNCTION void sweep_text(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    const FilteredStrand strand = swept_strand(args, item);
    const Range own = swept_segment(args, item, wanted_ends(args, strand.pattern));
    if (own.first >= own.end) return;
    const uint32_t words =
        (uint32_t)min64(filter_words(args->tables.params),
                        (strand.pattern.end - strand.pattern.first - 1) / FILTERED_LETTERS + 1);
    Rows one, many[MOST_FILTER_WORDS]; /* one stays in registers */
    if (words == 1) filter_ends(args, strand, own.first, own.first, own.end - 1LL, &one, 1);
    else filter_ends(args, strand, own.first, own.first, own.end - 1LL, many, words);
}

/* A listed block's strand and ends. The ends are empty if the entry repeats the one before. */
typedef struct {
    uint32_t strand;
    Range ends;
} ListedBlock;

KERNEL_FUNCTION ListedBlock listed_block(const ScanArgs *args, uint32_t item) {
    const uint64_t entry = AT(args->blocks, item);
    const uint32_t size = ends_per_block(args->tables.params),
                   first = (uint32_t)(entry >> args->strand_bits) * size;
    const bool repeats = item > 0 && AT(args->blocks, item - 1) == entry;
    return (ListedBlock){(uint32_t)(entry & ((1ULL << args->strand_bits) - 1)),
                         {first, repeats ? first : (uint32_t)min64(first + size, args->text.length + 1LL)}};
}

#endif
