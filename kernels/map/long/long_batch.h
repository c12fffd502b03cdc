/* How a long read gets its candidates. The host cuts it into subsequences, which make a batch of short reads.
 *
 *     estimate_error_rates from the read's qualities                           error_rate.h
 *     seed_subsequences    ungapped extensions, as for a short read            subsequences.h
 *     count_chain_nodes    each extension is a node for chaining
 *     key_chain_nodes      the device then sorts the nodes by position
 *     chain_long_reads     chains                                              chain.h
 *                          those worth aligning                                chain_filter.h
 *                          their segments                                      cut.h
 *     align_segments       base-level alignment of each segment, by WFA        segment.h
 *     splice_segments      under a spliced preset, its introns                 ../intron/segments.h
 *     stitch_chains        a chain's segments, joined into alignments          stitch.h
 *     collect_alignments   the best of those, as the read's candidates         collect.h
 *
 * Segments are short and independent, so one long read is work for the whole device. */
#ifndef KERNELS_MAP_LONG_LONG_BATCH_H
#define KERNELS_MAP_LONG_LONG_BATCH_H

#include "kernels/map/batch.h"

enum {
    SUBSEQUENCE_LENGTH = 256, /* loses few seeds at its ends, and lets 20 warps share a multiprocessor */
    /* Extensions kept for each; a chain needs only some of its nodes, so no option raises it. */
    SUBSEQUENCE_UNGAPPED = 48,
    NODE_KEY_BITS = POSITION_BITS + 1,
};

typedef struct {
    uint32_t read; /* its number in the batch of reads */
    uint32_t first_subsequence;
    uint32_t first_segment, segments;
    bool lost_chains; /* it has more chains worth aligning than slots */

} LongRead;
DEFINE_SPAN(LongRead, LongRead);

/* A point of an alignment: a position in the reference, and one in the read's matching strand. */
typedef struct {
    int64_t in_reference;
    int32_t in_read;
} Point;

/* How sure it is that a node's diagonal is not some repeat units off. */
typedef enum {
    TRUST_NONE,   /* in a tandem repeat, and another unit fits as well */
    TRUST_BEST,   /* in a tandem repeat, but this unit fits best */
    TRUST_UNIQUE, /* nothing nearby fits nearly as well */
} Trust;

/* An ungapped extension of a subsequence, in the whole read's positions, with its links. */
typedef struct {
    Point pivot;
    int32_t start, end; /* in the read */
    int32_t contig;
    int16_t score;  /* in matches, as all chain scores are */
    int16_t common; /* of that score, as much as a copy that missed its subsequence's list may have too */

    int16_t repetitive_fraction; /* of its subsequence */
    bool reverse;
    bool follows_other_chain; /* the bases before it belong to another chain, as an inversion does */
    bool like_poly_a;         /* it scores 1, and no intron leads to it or from it */
    uint8_t trust;            /* a Trust */
    bool adrift; /* it has no rare score, and a jump parts it from all of its chain's trusted nodes */

    /* Of a spliced read: how many nodes away the nearest copies of its exon are, or 0. */
    uint8_t copy_before, copy_after;

    /* The best chain that ends here: the node before this one, or -1, the chain's linking score, and the sum
     * of its `common`. */
    int32_t previous, total, total_common;
    int32_t weak_shift; /* of that chain's diagonal, since its last node that is better than chance */

    /* The best chain that passes through here: the node after this one, or -1, its last node, and its linking
     * score. */
    int32_t next, last, best_total;

    /* In a kept chain: the bases of the read that the chain explains before this node's start. */
    int32_t explained_before;
} ChainNode;
DEFINE_SPAN(ChainNode, ChainNode);

typedef struct {
    int32_t first;      /* node */
    int32_t score;      /* 0 once it is kept or dropped */
    int32_t rare_score; /* that, less what is common to many copies of a repeat; chains rank by this */

    int32_t start, end; /* in the read's forward strand */
    int32_t parent;     /* the kept chain to which this one is suboptimal, or -1 */
} LongChain;
DEFINE_SPAN(LongChain, LongChain);

typedef struct {
    LongChain chain;
    int32_t first_member, members; /* its nodes, in the filter's `members` */
    int32_t repetitive_fraction;   /* the least among its nodes */
    int32_t suboptimal;            /* how many chains that are suboptimal to it are kept */
    int32_t best_dropped;          /* the best rare score of those that are not */
} KeptChain;
DEFINE_SPAN(KeptChain, KeptChain);

typedef enum {
    SEGMENT_LEFT_END,  /* before a chain's first cut */
    SEGMENT_INNER,     /* between two cuts */
    SEGMENT_GAPPED,    /* between two cuts, on diagonals far apart */
    SEGMENT_CLAIMED,   /* between two cuts, with bases between them that another chain explains */
    SEGMENT_RIGHT_END, /* after a chain's last cut */
} SegmentKind;

/* A segment is aligned by up to three paths, each an extension by WFA. */
typedef enum {
    PATH_FORWARDS,  /* from the segment's start */
    PATH_BACKWARDS, /* from its end */
    PATH_ACROSS,    /* from where the forward path stopped, through poor bases */
    PATH_KINDS
} PathKind;

/* The part of a read and of the reference between two cuts of a chain, or beyond its first or last cut. */
typedef struct {
    Point from, to;
    uint32_t read;
    int32_t contig;
    int32_t chain_score;
    uint8_t kind, mapq_limit;
    bool reverse;
    int8_t strand;     /* of the transcript, as its introns say */
    uint32_t first_op; /* where its room starts, both in `paths` and in the batch's `long_cigars` */

    int32_t ops[PATH_KINDS];  /* of each path; the paths lie in the room in that order */
    Point rest_from, rest_to; /* the middle, which no path has aligned */
} Segment;
DEFINE_SPAN(Segment, Segment);

typedef struct {
    uint32_t segments, ops; /* that cutting has made room for */
    uint32_t ops_overflowed;
} SegmentUse;
DEFINE_SPAN(SegmentUse, SegmentUse);

typedef struct {
    Batch batch, subsequences;
    LongReadSpan long_reads;
    U32Span first_nodes; /* of each subsequence, and one more */
    U64Span keys;
    /* The subsequences' slots of ungapped extensions, sorted by key. Chaining then reuses it to list each
     * kept chain's nodes. */
    U32Span order;
    ChainNodeSpan nodes;
    LongChainSpan chains;
    KeptChainSpan kept; /* laid out as the reads' candidates are */

    SegmentSpan segments;
    SegmentUseSpan use;
    U32Span paths; /* as CIGARs in = X I D */
} LongBatch;

KERNEL_FUNCTION int32_t subsequences_in(int32_t length) {
    return (length + SUBSEQUENCE_LENGTH - 1) / SUBSEQUENCE_LENGTH;
}

/* How many more bases of the reference than of the read lie between two points. */
KERNEL_FUNCTION int32_t shift_between(Point from, Point to) {
    return (int32_t)(to.in_reference - from.in_reference) - (to.in_read - from.in_read);
}

#endif
