#include "engine/map/insert_size.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_INSERTS = 20,     /* with fewer, the quartiles are mostly chance */
    LONGEST_INSERT = 10000, /* longer ones are chimeras or rearrangements */
    LEAST_STD_DEV = 20,     /* an amplicon's is near 0, which would make any indel look unlikely */
    PROPER_STD_DEVS = 5,    /* one more than bwa's 4, as the estimate leaves outliers out */
    /* Amplicon and ATAC libraries have peaks far from the main one, so the proper range also takes in
     * all but the outermost thousandth, as long as that lies no further than this. */
    FURTHEST_PEAK = 2000,
};

static int compare(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) - (*(const int32_t *)a < *(const int32_t *)b);
}

/* Keeps the plausible inserts of the commoner sign, as lengths. Mate-pair libraries face outwards. */
static size_t keep_plausible(int32_t *inserts, size_t count, bool *outwards) {
    size_t facing[2] = {0}, kept = 0;
    for (size_t i = 0; i < count; i++) facing[inserts[i] < 0] += abs64(inserts[i]) <= LONGEST_INSERT;
    *outwards = facing[1] > facing[0];
    for (size_t i = 0; i < count; i++)
        if (abs64(inserts[i]) <= LONGEST_INSERT && (inserts[i] < 0) == *outwards)
            inserts[kept++] = abs(inserts[i]);
    return kept;
}

/* Outliers beyond two interquartile ranges are left out. */
static InsertSize fit_normal(const int32_t *sorted, size_t count) {
    const int32_t lower = sorted[count / 4], upper = sorted[count * 3 / 4], reach = 2 * (upper - lower);
    int64_t n = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (sorted[i] < lower - reach || sorted[i] > upper + reach) continue;
        n++;
        sum += sorted[i];
        squares += (int64_t)sorted[i] * sorted[i];
    }
    n = max64(n, 1);
    const int64_t variance = (n * squares - sum * sum) / (n * n);
    return (InsertSize){.mean = (int32_t)(sum / n),
                        .std_dev = max32((int32_t)sqrt((double)variance), LEAST_STD_DEV)};
}

bool estimate_insert_size(int32_t *inserts, size_t count, InsertSize *size) {
    bool outwards = false;
    count = keep_plausible(inserts, count, &outwards);
    if (count < LEAST_INSERTS) return false;
    qsort(inserts, count, sizeof *inserts, compare);
    const InsertSize fit = fit_normal(inserts, count);
    size_t near = count;
    while (near > 1 && inserts[near - 1] > FURTHEST_PEAK) near--;
    const int32_t longest = max32(fit.mean + PROPER_STD_DEVS * fit.std_dev,
                                  inserts[(near - 1) * 999 / 1000] + PROPER_STD_DEVS * LEAST_STD_DEV);
    *size = (InsertSize){.mean = outwards ? -fit.mean : fit.mean,
                         .std_dev = fit.std_dev,
                         .low = outwards ? -longest : 1,
                         .high = outwards ? 0 : longest};
    return true;
}
