#include "metrics/insert_sizes.h"

#include <inttypes.h>
#include <math.h>

enum {
    LEAST_PERCENT = 5, /* of all pairs, for an orientation to be shown */
    DEVIATIONS = 10,   /* above the median; a longer insert is left out of the mean and the histogram */
};

static const int WIDTH_PERCENTS[] = {10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99};
enum { WIDTHS = sizeof WIDTH_PERCENTS / sizeof *WIDTH_PERCENTS };

static const struct {
    const char *name, *column;
} NAMES[ORIENTATIONS] = {{"FR", "fr"}, {"RF", "rf"}, {"TANDEM", "tandem"}};

/* A median may lie halfway between two sizes, so the next three functions count in half bases. */

static uint64_t pairs_within(Bins bins, int64_t centre, int64_t radius) {
    uint64_t pairs = 0;
    for (size_t i = 0; i < bins.length; i++)
        if (abs64(2 * (int64_t)bins.items[i].value - centre) <= radius) pairs += bins.items[i].count;
    return pairs;
}

/* The least radius that holds so many pairs. */
static int64_t radius_for(Bins bins, int64_t centre, uint64_t pairs) {
    int64_t low = 0;
    for (int64_t high = 2 * (int64_t)bins.items[bins.length - 1].value; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (pairs_within(bins, centre, middle) < pairs) low = middle + 1;
        else high = middle;
    }
    return low;
}

static double median_distance(Bins bins, int64_t centre, uint64_t pairs) {
    return (double)(radius_for(bins, centre, (pairs + 1) / 2) + radius_for(bins, centre, pairs / 2 + 1)) / 2;
}

static uint64_t pairs_in(Bins bins) { return pairs_within(bins, 0, INT64_MAX); }

static uint64_t mode_of(Bins bins) {
    const Bin *mode = bins.items;
    for (size_t i = 1; i < bins.length; i++)
        if (bins.items[i].count > mode->count) mode = &bins.items[i];
    return mode->value;
}

static void print_mean_and_deviation(MetricsPage *page, Bins bins) {
    const double pairs = (double)pairs_in(bins);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < bins.length; i++) sum += (double)bins.items[i].value * (double)bins.items[i].count;
    for (size_t i = 0; i < bins.length; i++)
        squares += (double)bins.items[i].count * pow((double)bins.items[i].value - sum / pairs, 2);
    page_print_decimal(page, sum / pairs);
    page_print_decimal(page, sqrt(squares / (pairs - 1)));
}

/* Returns the bins without the outliers. */
static Bins print_row(MetricsPage *page, Bins bins, Orientation orientation) {
    const uint64_t pairs = pairs_in(bins);
    const int64_t halves = (int64_t)median_distance(bins, 0, pairs);
    const double median = (double)halves / 2, deviation = median_distance(bins, halves, pairs) / 2;
    Bins trimmed = bins;
    while ((double)trimmed.items[trimmed.length - 1].value > median + DEVIATIONS * deviation)
        trimmed.length--;
    page_print(page, "%" PRId64 "%s\t%" PRIu64, halves / 2, halves % 2 ? ".5" : "", mode_of(bins));
    page_print_decimal(page, deviation);
    page_print(page, "\t%" PRIu64 "\t%" PRIu64, bins.items[0].value, bins.items[bins.length - 1].value);
    print_mean_and_deviation(page, trimmed);
    page_print(page, "\t%" PRIu64 "\t%s", pairs, NAMES[orientation].name);
    for (int i = 0; i < WIDTHS; i++)
        page_print(page, "\t%" PRId64,
                   1 + radius_for(bins, halves / 2 * 2, (pairs * (uint64_t)WIDTH_PERCENTS[i] + 99) / 100));
    page_print(page, "\t\t\t\n");
    return trimmed;
}

/* An orientation without bins has no column. */
static void print_histogram(MetricsPage *page, const Bins all[ORIENTATIONS]) {
    Bins columns[ORIENTATIONS];
    int count = 0;
    page_print(page, "\n## HISTOGRAM\tjava.lang.Integer\ninsert_size");
    for (int i = 0; i < ORIENTATIONS; i++) {
        if (all[i].length == 0) continue;
        page_print(page, "\tAll_Reads.%s_count", NAMES[i].column);
        columns[count++] = all[i];
    }
    for (uint64_t size; (size = lowest_value(columns, count)) != NO_VALUE;) {
        page_print(page, "\n%" PRIu64, size);
        for (int i = 0; i < count; i++) page_print(page, "\t%" PRIu64, take_count(&columns[i], size));
    }
    page_print(page, "\n\n");
}

static void print_tables(MetricsPage *page, Bins bins[ORIENTATIONS], uint64_t pairs) {
    page_print(page, "## METRICS CLASS\tpicard.analysis.InsertSizeMetrics\n"
                     "MEDIAN_INSERT_SIZE\tMODE_INSERT_SIZE\tMEDIAN_ABSOLUTE_DEVIATION\tMIN_INSERT_SIZE\t"
                     "MAX_INSERT_SIZE\tMEAN_INSERT_SIZE\tSTANDARD_DEVIATION\tREAD_PAIRS\tPAIR_ORIENTATION");
    for (int i = 0; i < WIDTHS; i++) page_print(page, "\tWIDTH_OF_%d_PERCENT", WIDTH_PERCENTS[i]);
    page_print(page, "\tSAMPLE\tLIBRARY\tREAD_GROUP\n");
    for (int i = 0; i < ORIENTATIONS; i++)
        bins[i] = 100 * pairs_in(bins[i]) >= LEAST_PERCENT * pairs ? print_row(page, bins[i], (Orientation)i)
                                                                   : (Bins){NULL, 0};
    print_histogram(page, bins);
}

void print_insert_sizes(MetricsPage *page, InsertSizes *inserts, Text sample) {
    Buffer drained[ORIENTATIONS] = {{0}};
    Bins bins[ORIENTATIONS];
    uint64_t pairs = 0;
    for (int i = 0; i < ORIENTATIONS; i++) {
        bins[i] = page_drain(page, &inserts->sizes[i], &drained[i]);
        pairs += pairs_in(bins[i]);
    }
    page_print_picard_head(page, "CollectInsertSizeMetrics", sample);
    if (pairs > 0) print_tables(page, bins, pairs);
    for (int i = 0; i < ORIENTATIONS; i++) buffer_free(&drained[i]);
}

void insert_sizes_free(InsertSizes *inserts) {
    for (int i = 0; i < ORIENTATIONS; i++) histogram_free(&inserts->sizes[i]);
}
