#include "metrics/flag_counts.h"

#include <inttypes.h>

enum {
    NOT_PRIMARY = FLAG_SECONDARY | FLAG_SUPPLEMENTARY,
    NOT_BOTH_MAPPED = NOT_PRIMARY | FLAG_UNMAPPED | FLAG_MATE_UNMAPPED,
};

/* The lines that others are percentages of, counted from 1. */
enum { OF_NOTHING, OF_ALL = 1, OF_PRIMARY = 2, OF_PAIRED = 9 };

static const struct {
    const char *words;
    int set, clear; /* the bits that a record's kind must have, and must lack */
    int share_of;
} LINES[] = {
    {"in total (QC-passed reads + QC-failed reads)", 0, 0, OF_NOTHING},
    {"primary", 0, NOT_PRIMARY, OF_NOTHING},
    {"secondary", FLAG_SECONDARY, 0, OF_NOTHING},
    {"supplementary", FLAG_SUPPLEMENTARY, FLAG_SECONDARY, OF_NOTHING},
    {"duplicates", FLAG_DUPLICATE, 0, OF_NOTHING},
    {"primary duplicates", FLAG_DUPLICATE, NOT_PRIMARY, OF_NOTHING},
    {"mapped", 0, FLAG_UNMAPPED, OF_ALL},
    {"primary mapped", 0, FLAG_UNMAPPED | NOT_PRIMARY, OF_PRIMARY},
    {"paired in sequencing", FLAG_PAIRED, NOT_PRIMARY, OF_NOTHING},
    {"read1", FLAG_PAIRED | FLAG_FIRST_MATE, NOT_PRIMARY, OF_NOTHING},
    {"read2", FLAG_PAIRED | FLAG_SECOND_MATE, NOT_PRIMARY, OF_NOTHING},
    {"properly paired", FLAG_PAIRED | FLAG_PROPER_PAIR, NOT_PRIMARY | FLAG_UNMAPPED, OF_PAIRED},
    {"with itself and mate mapped", FLAG_PAIRED, NOT_BOTH_MAPPED, OF_NOTHING},
    {"singletons", FLAG_PAIRED | FLAG_MATE_UNMAPPED, NOT_PRIMARY | FLAG_UNMAPPED, OF_PAIRED},
    {"with mate mapped to a different chr", FLAG_PAIRED | KIND_MATE_ELSEWHERE, NOT_BOTH_MAPPED, OF_NOTHING},
    {"with mate mapped to a different chr (mapQ>=5)", FLAG_PAIRED | KIND_MATE_ELSEWHERE | KIND_CONFIDENT,
     NOT_BOTH_MAPPED, OF_NOTHING},
};

enum { LINE_COUNT = sizeof LINES / sizeof *LINES };

/* samtools divides in single precision. */
static void print_share(MetricsPage *page, const char *before, uint64_t part, uint64_t whole) {
    if (whole > 0) page_print(page, "%s%.2f%%", before, (double)((float)part / (float)whole) * 100);
    else page_print(page, "%sN/A", before);
}

void print_flagstat(MetricsPage *page, const FlagCounts *counts) {
    uint64_t sums[LINE_COUNT][2] = {{0}}; /* of those that passed QC, and that failed */
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        for (int i = 0; counts->kinds[kind] > 0 && i < LINE_COUNT; i++)
            if ((kind & (LINES[i].set | LINES[i].clear)) == LINES[i].set)
                sums[i][(kind & FLAG_QC_FAIL) != 0] += counts->kinds[kind];
    for (int i = 0; i < LINE_COUNT; i++) {
        page_print(page, "%" PRIu64 " + %" PRIu64 " %s", sums[i][0], sums[i][1], LINES[i].words);
        for (int failed = 0; LINES[i].share_of != OF_NOTHING && failed < 2; failed++)
            print_share(page, failed ? " : " : " (", sums[i][failed], sums[LINES[i].share_of - 1][failed]);
        page_print(page, LINES[i].share_of != OF_NOTHING ? ")\n" : "\n");
    }
}

void print_idxstats(MetricsPage *page, const FlagCounts *counts, const sam_hdr_t *header) {
    for (int i = 0; i < sam_hdr_nref(header); i++)
        page_print(page, "%s\t%" PRId64 "\t%" PRIu64 "\t%" PRIu64 "\n", sam_hdr_tid2name(header, i),
                   (int64_t)sam_hdr_tid2len(header, i), counts->contigs[i + 1].mapped,
                   counts->contigs[i + 1].unmapped);
    page_print(page, "*\t0\t0\t%" PRIu64 "\n", counts->contigs[0].unmapped);
}
