#include "metrics/duplicate_metrics.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_MULTIPLE = 100 }; /* the yield is estimated for up to so many times the present sequencing */

void add_duplicate_counts(DuplicateCounts *total, const DuplicateCounts *part) {
    total->pairs += part->pairs;
    total->duplicate_pairs += part->duplicate_pairs;
    total->optical_pairs += part->optical_pairs;
    total->unpaired_reads += part->unpaired_reads;
    total->duplicate_unpaired_reads += part->duplicate_unpaired_reads;
    total->unmapped_reads += part->unmapped_reads;
    total->non_primary_records += part->non_primary_records;
}

bool duplicate_metrics_start(DuplicateMetrics *metrics, size_t libraries, Error *error) {
    *metrics = (DuplicateMetrics){.libraries = calloc(libraries, sizeof(DuplicateCounts))};
    if (metrics->libraries) metrics->library_count = libraries;
    return metrics->libraries || fail_out_of_memory(error);
}

void duplicate_metrics_free(DuplicateMetrics *metrics) {
    free(metrics->libraries);
    for (int i = 0; i < SET_KINDS; i++) histogram_free(&metrics->set_sizes[i]);
}

bool count_duplicate_set(DuplicateMetrics *metrics, uint64_t pairs, uint64_t optical, Error *error) {
    Histogram *sizes = metrics->set_sizes;
    return histogram_add(&sizes[ALL_SETS], (Bin){pairs, 1}, error) &&
           histogram_add(&sizes[NON_OPTICAL_SETS], (Bin){pairs - optical, 1}, error) &&
           (optical == 0 || histogram_add(&sizes[OPTICAL_SETS], (Bin){optical + 1, 1}, error));
}

bool duplicate_metrics_merge(DuplicateMetrics *total, DuplicateMetrics *part, Error *error) {
    for (size_t i = 0; i < part->library_count; i++)
        add_duplicate_counts(&total->libraries[i], &part->libraries[i]);
    for (int i = 0; i < SET_KINDS; i++)
        if (!histogram_merge(&total->set_sizes[i], &part->set_sizes[i], error)) return false;
    return true;
}

DuplicateCounts counts_of_all_libraries(const DuplicateMetrics *metrics) {
    DuplicateCounts total = {0};
    for (size_t i = 0; i < metrics->library_count; i++) add_duplicate_counts(&total, &metrics->libraries[i]);
    return total;
}

/* Lander and Waterman: how many distinct molecules so many draws from a library give. */
static double expected_distinct(double library, double draws) { return -library * expm1(-draws / library); }

/* The library size that explains the number of distinct pairs, or 0 if only optical duplicates were seen. */
static uint64_t library_size(const DuplicateCounts *counts) {
    enum { HALVINGS = 100 }; /* exhaust a double */
    const double draws = (double)(counts->pairs - counts->optical_pairs),
                 distinct = (double)(counts->pairs - counts->duplicate_pairs);
    if (draws == distinct) return 0;
    double low = distinct, high = 2 * distinct;
    while (expected_distinct(high, draws) < distinct) high *= 2;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        if (expected_distinct(middle, draws) < distinct) low = middle;
        else high = middle;
    }
    return (uint64_t)low;
}

static void print_library(MetricsPage *page, Text name, const DuplicateCounts *counts) {
    const uint64_t reads = 2 * counts->pairs + counts->unpaired_reads,
                   marked = 2 * counts->duplicate_pairs + counts->duplicate_unpaired_reads;
    if (name.size == 0) name = text_of("Unknown Library");
    page_print(page,
               "%.*s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64,
               (int)name.size, name.data, counts->unpaired_reads, counts->pairs, counts->non_primary_records,
               counts->unmapped_reads, counts->duplicate_unpaired_reads, counts->duplicate_pairs,
               counts->optical_pairs);
    page_print_decimal(page, reads > 0 ? (double)marked / (double)reads : 0);
    const uint64_t size = library_size(counts);
    if (size > 0) page_print(page, "\t%" PRIu64 "\n", size);
    else page_print(page, "\t\n");
}

/* Marking sees only the sets that have duplicates. The other distinct pairs are sets of one. */
static void add_single_pairs(MetricsPage *page, DuplicateMetrics *metrics, const DuplicateCounts *total) {
    const Bin singles = {1, total->pairs - total->duplicate_pairs -
                                histogram_total(&metrics->set_sizes[ALL_SETS])};
    page_tally(page, &metrics->set_sizes[ALL_SETS], singles);
    page_tally(page, &metrics->set_sizes[NON_OPTICAL_SETS], singles);
}

/* With a library size, the first rows also say how many more distinct pairs more sequencing would give. */
static void print_set_sizes(MetricsPage *page, Bins all[SET_KINDS], const DuplicateCounts *total,
                            uint64_t library) {
    static const char *const NAMES[SET_KINDS] = {"all_sets", "optical_sets", "non_optical_sets"};
    Bins columns[SET_KINDS];
    int count = 0;
    page_print(page, "## HISTOGRAM\tjava.lang.Double\n%s", library > 0 ? "BIN\tCoverageMult" : "set_size");
    for (int i = 0; i < SET_KINDS; i++) {
        if (all[i].length == 0) continue;
        page_print(page, "\t%s", NAMES[i]);
        columns[count++] = all[i];
    }
    for (uint64_t row = 1;; row++) {
        const bool estimates = library > 0 && row <= MOST_MULTIPLE;
        if (!estimates && (row = lowest_value(columns, count)) == NO_VALUE) break;
        page_print(page, "\n%" PRIu64 ".0", row);
        if (library > 0)
            page_print_decimal(page, estimates
                                         ? expected_distinct((double)library, (double)(row * total->pairs)) /
                                               (double)(total->pairs - total->duplicate_pairs)
                                         : 0);
        for (int i = 0; i < count; i++) page_print(page, "\t%" PRIu64, take_count(&columns[i], row));
    }
    page_print(page, "\n");
}

static void print_histogram(MetricsPage *page, DuplicateMetrics *metrics, bool of_one_library) {
    const DuplicateCounts total = counts_of_all_libraries(metrics);
    Buffer drained[SET_KINDS] = {{0}};
    Bins bins[SET_KINDS];
    add_single_pairs(page, metrics, &total);
    for (int i = 0; i < SET_KINDS; i++) bins[i] = page_drain(page, &metrics->set_sizes[i], &drained[i]);
    if (total.pairs > 0) print_set_sizes(page, bins, &total, of_one_library ? library_size(&total) : 0);
    for (int i = 0; i < SET_KINDS; i++) buffer_free(&drained[i]);
}

void print_duplicate_metrics(MetricsPage *page, DuplicateMetrics *metrics, const ReadGroups *groups,
                             Text sample) {
    size_t shown = 0;
    page_print_picard_head(page, "MarkDuplicates", sample);
    page_print(page, "## METRICS CLASS\tpicard.sam.DuplicationMetrics\n"
                     "LIBRARY\tUNPAIRED_READS_EXAMINED\tREAD_PAIRS_EXAMINED\tSECONDARY_OR_SUPPLEMENTARY_RDS\t"
                     "UNMAPPED_READS\tUNPAIRED_READ_DUPLICATES\tREAD_PAIR_DUPLICATES\t"
                     "READ_PAIR_OPTICAL_DUPLICATES\tPERCENT_DUPLICATION\tESTIMATED_LIBRARY_SIZE\n");
    for (uint32_t i = 0; i < metrics->library_count; i++) {
        const DuplicateCounts *counts = &metrics->libraries[i];
        if (counts->pairs + counts->unpaired_reads + counts->unmapped_reads == 0) continue;
        print_library(page, name_of_library(groups, i), counts);
        shown++;
    }
    page_print(page, "\n");
    print_histogram(page, metrics, shown == 1);
    page_print(page, "\n");
}
