/* The reference on the device: all contigs in one array of packed bases, with N between them. */
#ifndef KERNELS_INDEX_REFERENCE_H
#define KERNELS_INDEX_REFERENCE_H

#include "kernels/core/bases.h"

enum {
    MAX_SHORT_READ = 1000, /* a longer read is seeded in subsequences; scratch memory grows with this */
    /* N before the first contig and after the last, so that a read can overhang either end
     * without a bounds test. */
    REFERENCE_MARGIN = MAX_SHORT_READ + 3 * BASES_PER_WORD,
    CONTIG_SPACING = 2 * BASES_PER_WORD, /* no seed is longer, so none joins two contigs */
    POSITION_BITS = 38, /* 275 Gbp, more than any genome known, and leaves room in a 64-bit key for a score */
};

/* A range of the packed reference, without its end. */
typedef struct {
    int64_t start, end;
} Interval;
DEFINE_SPAN(Interval, Interval);

enum {
    LEAST_INTRON = 20,        /* a shorter gap is a deletion, as in STAR */
    LONGEST_INTRON = 1 << 22, /* over the longest known, of about 3.6 Mb */
};

/* An annotated intron. */
typedef struct {
    int64_t start;
    int32_t length;
    bool reverse; /* its transcript's strand, which counts only if its sites do not tell */
} Intron;
DEFINE_SPAN(Intron, Intron);

typedef struct {
    U64Span bases;
    IntervalSpan contigs;
    ByteSpan alts;                               /* for each contig: whether it is an ALT contig */
    IntronSpan introns_by_start, introns_by_end; /* the same ones, in two orders */
    /* For each contig: how many of its first bases follow its end once more, as it is circular. Empty if none
     * is. */
    I32Span overlaps;
} Reference;

KERNEL_FUNCTION U64View reference_bases(const Reference *reference) {
    return VIEW_ALL(U64, reference->bases);
}

KERNEL_FUNCTION int32_t overlap_of_contig(const Reference *reference, int32_t contig) {
    return reference->overlaps.length > 0 ? AT(reference->overlaps, contig) : 0;
}

/* Where a short read may align: in the contig, or on into its overlap. */
KERNEL_FUNCTION Interval contig_with_overlap(const Reference *reference, int32_t contig) {
    const Interval own = AT(reference->contigs, contig);
    return (Interval){own.start, own.end + overlap_of_contig(reference, contig)};
}

/* The last contig that starts at or before the position. */
KERNEL_FUNCTION int32_t contig_at(const Reference *reference, int64_t position) {
    int32_t low = 0, high = (int32_t)reference->contigs.length;
    while (high - low > 1) {
        const int32_t middle = low + (high - low) / 2;
        if (AT(reference->contigs, middle).start <= position) low = middle;
        else high = middle;
    }
    return low;
}

#endif
