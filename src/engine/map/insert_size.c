#include "engine/map/insert_size.h"

#include <math.h>
#include <stdlib.h>

#include "base/sizes.h"

enum {
    LEAST_INSERTS = 20, /* with fewer, the quartiles are mostly chance */
    /* Inserts over twice the median and over this are chimeras or rearrangements. */
    LONGEST_USUAL_INSERT = 10000,
    LEAST_STD_DEV = 20,  /* an amplicon's is near 0, which would make any indel look unlikely */
    PROPER_STD_DEVS = 5, /* one more than bwa's 4, as the estimate leaves outliers out */
    /* Amplicon and ATAC libraries have peaks far from the main one. The proper range takes in those up to
       this length. */
    FURTHEST_PEAK = 2000,
    PEAK_RARITY = 1000, /* a peak needs one pair in so many */
    PEAK_LOCI = 8,      /* and so many loci, unless it is an amplicon; a few deletions make none */
    LEAST_AMPLICON = 3, /* pairs; two may be duplicates of a chimera */
};

static int by_insert(const void *a, const void *b) {
    return order_of(((const MeasuredPair *)a)->insert, ((const MeasuredPair *)b)->insert);
}

static int by_start(const void *a, const void *b) {
    const int order = order_of(((const MeasuredPair *)a)->start, ((const MeasuredPair *)b)->start);
    return order != 0 ? order : by_insert(a, b);
}

/* Keeps the plausible inserts of the commoner sign, as lengths, and sorts them. Mate-pair libraries face
 * outwards. */
static size_t keep_plausible(MeasuredPair *pairs, size_t count, bool *outwards) {
    size_t facing[2] = {0}, kept = 0;
    for (size_t i = 0; i < count; i++)
        facing[pairs[i].insert <= 0] += abs64(pairs[i].insert) <= LONGEST_INSERT;
    *outwards = facing[1] > facing[0];
    for (size_t i = 0; i < count; i++)
        if (abs64(pairs[i].insert) <= LONGEST_INSERT && (pairs[i].insert <= 0) == *outwards)
            pairs[kept++] = (MeasuredPair){pairs[i].start, abs(pairs[i].insert)};
    if (kept == 0) return 0;
    qsort(pairs, kept, sizeof *pairs, by_insert);
    const int32_t longest = max32(2 * pairs[kept / 2].insert, LONGEST_USUAL_INSERT);
    while (pairs[kept - 1].insert > longest) kept--;
    return kept;
}

/* Outliers beyond two interquartile ranges are left out. */
static InsertSize fit_normal(const MeasuredPair *sorted, size_t count) {
    const int32_t lower = sorted[count / 4].insert, upper = sorted[count * 3 / 4].insert,
                  reach = 2 * (upper - lower);
    int64_t n = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const int64_t insert = sorted[i].insert;
        if (insert < lower - reach || insert > upper + reach) continue;
        n++;
        sum += insert;
        squares += insert * insert;
    }
    n = max64(n, 1);
    const int64_t variance = (n * squares - sum * sum) / (n * n);
    return (InsertSize){.mean = (int32_t)(sum / n),
                        .std_dev = max32((int32_t)sqrt((double)variance), LEAST_STD_DEV)};
}

/* Returns how many pairs from the first on share a point of the reference. They are sorted by start. */
static size_t pairs_at_one_locus(const MeasuredPair *pairs, size_t count) {
    size_t together = 0;
    for (int64_t end = INT64_MAX; together < count && pairs[together].start < end; together++)
        end = min64(end, pairs[together].start + pairs[together].insert);
    return together;
}

/* The pairs of an amplicon start at one base. Those that span a deletion start anywhere before it. */
static bool is_amplicon(const MeasuredPair *pairs, size_t count) {
    size_t repeated = 0;
    for (size_t i = 1; i < count; i++)
        repeated += pairs[i].start == pairs[i - 1].start && pairs[i].insert == pairs[i - 1].insert;
    return count >= LEAST_AMPLICON && 2 * repeated >= count;
}

static MeasuredPair longest_of(const MeasuredPair *pairs, size_t count) {
    MeasuredPair longest = pairs[0];
    for (size_t i = 1; i < count; i++)
        if (pairs[i].insert > longest.insert) longest = pairs[i];
    return longest;
}

/* The insert at which the library's furthest peak beyond `main_end` ends, or 0 if it has none. Each locus
 * counts once. */
static int32_t end_of_far_peaks(MeasuredPair *sorted, size_t count, int32_t main_end) {
    const size_t rare = count / PEAK_RARITY, needed = larger(rare, PEAK_LOCI);
    while (count > 0 && sorted[count - 1].insert > FURTHEST_PEAK) count--;
    for (; count > 0 && sorted->insert <= main_end; count--) sorted++;
    qsort(sorted, count, sizeof *sorted, by_start);
    size_t loci = 0;
    int32_t end = 0;
    for (size_t first = 0, together; first < count; first += together) {
        together = pairs_at_one_locus(sorted + first, count - first);
        const MeasuredPair longest = longest_of(sorted + first, together);
        if (together > rare && is_amplicon(sorted + first, together)) end = max32(end, longest.insert);
        sorted[loci++] = longest;
    }
    qsort(sorted, loci, sizeof *sorted, by_insert);
    return loci < needed ? end : max32(end, sorted[loci - needed].insert);
}

bool estimate_insert_size(MeasuredPair *pairs, size_t count, InsertSize *size) {
    bool outwards = false;
    count = keep_plausible(pairs, count, &outwards);
    if (count < LEAST_INSERTS) return false;
    const InsertSize fit = fit_normal(pairs, count);
    const int32_t main_end = fit.mean + PROPER_STD_DEVS * fit.std_dev,
                  margin = PROPER_STD_DEVS * LEAST_STD_DEV;
    const int32_t longest = max32(main_end, end_of_far_peaks(pairs, count, main_end - margin) + margin);
    *size = (InsertSize){.mean = outwards ? -fit.mean : fit.mean,
                         .std_dev = fit.std_dev,
                         .low = outwards ? -longest : 1,
                         .high = outwards ? 0 : longest};
    return true;
}
