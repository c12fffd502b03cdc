#include "metrics/depth.h"

#include <inttypes.h>

typedef struct {
    int32_t number;
    size_t bins_end;
} CoveredContig;

static int32_t contig_of_change(uint64_t change) { return (int32_t)(change >> 32); }

static bool close_contig(Depths *depths, Error *error) {
    const size_t size_before = depths->bins.size;
    if (!histogram_drain(&depths->bases, &depths->bins, error)) return false;
    const CoveredContig contig = {contig_of_change(depths->latest), bins_in(&depths->bins).length};
    return depths->bins.size == size_before || buffer_append(&depths->contigs, &contig, sizeof contig, error);
}

/* The depth is 0 wherever a contig ends. */
static bool apply_change(Depths *depths, uint64_t change, Error *error) {
    const Bin passed = {depths->depth, change / 2 - depths->latest / 2};
    if (passed.value > 0 && passed.count > 0 && !histogram_add(&depths->bases, passed, error)) return false;
    if (contig_of_change(change) != contig_of_change(depths->latest) && !close_contig(depths, error))
        return false;
    depths->latest = change;
    depths->depth += change % 2 * 2 - 1;
    return true;
}

bool depths_add(Depths *depths, U64View changes, uint64_t horizon, Error *error) {
    const Buffer earlier = depths->waiting;
    const uint64_t *waiting = (const uint64_t *)earlier.data;
    const size_t waiting_count = earlier.size / sizeof *waiting;
    depths->waiting = depths->spare;
    depths->waiting.size = 0;
    depths->spare = earlier;
    for (size_t old = 0, fresh = 0; old < waiting_count || fresh < changes.length;) {
        const bool takes_old =
            old < waiting_count && (fresh == changes.length || waiting[old] < changes.items[fresh]);
        const uint64_t change = takes_old ? waiting[old++] : changes.items[fresh++];
        if (!(change < horizon ? apply_change(depths, change, error)
                               : buffer_append(&depths->waiting, &change, sizeof change, error)))
            return false;
    }
    return true;
}

bool depths_finish(Depths *depths, Error *error) {
    return depths_add(depths, (U64View){NULL, 0}, UINT64_MAX, error) && close_contig(depths, error);
}

void depths_free(Depths *depths) {
    histogram_free(&depths->bases);
    buffer_free(&depths->waiting);
    buffer_free(&depths->spare);
    buffer_free(&depths->bins);
    buffer_free(&depths->contigs);
}

/* Prints the depths of one contig, or of all. The bins leave out depth 0. */
typedef void PrintDepths(MetricsPage *page, const char *name, uint64_t length, Bins bins);

static void print_all(MetricsPage *page, const Depths *depths, const FlagCounts *counts,
                      const sam_hdr_t *header, PrintDepths *print) {
    const CoveredContig *covered = (const CoveredContig *)depths->contigs.data;
    const Bins all = bins_in(&depths->bins);
    uint64_t total_length = 0;
    size_t next = 0;
    for (int contig = 0; contig < sam_hdr_nref(header); contig++) {
        if (!contig_has_records(counts, contig)) continue;
        Bins own = {NULL, 0};
        if (next < depths->contigs.size / sizeof *covered && covered[next].number == contig) {
            const size_t first = next > 0 ? covered[next - 1].bins_end : 0;
            own = (Bins){all.items + first, covered[next++].bins_end - first};
        }
        print(page, sam_hdr_tid2name(header, contig), (uint64_t)sam_hdr_tid2len(header, contig), own);
        total_length += (uint64_t)sam_hdr_tid2len(header, contig);
    }
    Histogram total = {0};
    Buffer drained = {0};
    for (size_t i = 0; i < all.length; i++) page_tally(page, &total, all.items[i]);
    print(page, "total", total_length, page_drain(page, &total, &drained));
    histogram_free(&total);
    buffer_free(&drained);
}

static void print_summary_line(MetricsPage *page, const char *name, uint64_t length, Bins bins) {
    uint64_t covered = 0, bases = 0;
    for (size_t i = 0; i < bins.length; i++) {
        covered += bins.items[i].count;
        bases += bins.items[i].count * bins.items[i].value;
    }
    page_print(page, "%s\t%" PRIu64 "\t%" PRIu64 "\t%.2f\t%" PRIu64 "\t%" PRIu64 "\n", name, length, bases,
               length > 0 ? (double)bases / (double)length : 0,
               bins.length > 0 && covered == length ? bins.items[0].value : 0,
               bins.length > 0 ? bins.items[bins.length - 1].value : 0);
}

void print_depth_summary(MetricsPage *page, const Depths *depths, const FlagCounts *counts,
                         const sam_hdr_t *header) {
    page_print(page, "chrom\tlength\tbases\tmean\tmin\tmax\n");
    print_all(page, depths, counts, header, print_summary_line);
}

/* From the highest depth down, the share of the bases that have at least that. */
static void print_shares(MetricsPage *page, const char *name, uint64_t length, Bins bins) {
    enum { EVERY_DEPTH_UP_TO = 300 }; /* above, only those that some base has */
    static const double LEAST_SHARE = 8e-5;
    double share = 0;
    for (uint64_t depth = bins.length > 0 ? bins.items[bins.length - 1].value : 0; depth > 0; depth--) {
        const bool occurs = bins.length > 0 && bins.items[bins.length - 1].value == depth;
        if (occurs) share += (double)bins.items[--bins.length].count / (double)length;
        if (share >= LEAST_SHARE && (occurs || depth <= EVERY_DEPTH_UP_TO))
            page_print(page, "%s\t%" PRIu64 "\t%.2f\n", name, depth, share);
    }
    if (length > 0) page_print(page, "%s\t0\t1.00\n", name);
}

void print_depth_distribution(MetricsPage *page, const Depths *depths, const FlagCounts *counts,
                              const sam_hdr_t *header) {
    print_all(page, depths, counts, header, print_shares);
}
