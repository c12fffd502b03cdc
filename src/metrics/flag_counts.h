/* Counts records by their flags and contigs, for the tables of `samtools flagstat` and `samtools idxstats`.
 */
#ifndef METRICS_FLAG_COUNTS_H
#define METRICS_FLAG_COUNTS_H

#include <htslib/sam.h>

#include "kernels/core/record_facts.h"
#include "metrics/page.h"

/* A record's kind is its flags, and these two bits. */
enum { KIND_MATE_ELSEWHERE = 1 << 12, KIND_CONFIDENT = 1 << 13, RECORD_KINDS = 1 << 14 };
enum { CONFIDENT_MAPQ = 5 };

typedef struct {
    uint64_t mapped, unmapped;
} ContigCounts;

typedef struct {
    uint64_t kinds[RECORD_KINDS];
    ContigCounts *contigs; /* first for records without one, and then in the header's order */
} FlagCounts;

static inline void count_flags(FlagCounts *counts, const RecordFacts *record) {
    counts->kinds[record->flags | (record->mate_is_elsewhere ? KIND_MATE_ELSEWHERE : 0) |
                  (record->mapq >= CONFIDENT_MAPQ ? KIND_CONFIDENT : 0)]++;
    ContigCounts *contig = &counts->contigs[record->contig + 1];
    ++*(record->flags & FLAG_UNMAPPED ? &contig->unmapped : &contig->mapped);
}

static inline bool contig_has_records(const FlagCounts *counts, int contig) {
    return counts->contigs[contig + 1].mapped + counts->contigs[contig + 1].unmapped > 0;
}

void print_flagstat(MetricsPage *page, const FlagCounts *counts);
void print_idxstats(MetricsPage *page, const FlagCounts *counts, const sam_hdr_t *header);

#endif
