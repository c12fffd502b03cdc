/* How a long read gets its places. It is cut into windows, which find_anchors takes for short reads.
 *
 *     count_window_anchors   how many anchors each window has
 *     key_window_anchors     a key for each, which the device sorts by read, strand and position
 *     chain_long_reads       chains (long_chain.h); those worth aligning, cut into stretches (candidates.h)
 *     align_stretches        a path through each stretch, by WFA (stretch.h)
 *     stitch_chains          each chain's paths as one or more parts (stitch.h)
 *     place_long_reads       the parts as the read's places
 *
 * Stretches are short and independent, so one long read is work for the whole device. */
#ifndef KERNELS_MAP_LONG_LONG_BATCH_H
#define KERNELS_MAP_LONG_LONG_BATCH_H

#include "kernels/map/batch.h"

enum {
    WINDOW_LENGTH = 256, /* loses few seeds at its ends, and lets 20 warps share a multiprocessor */
    ANCHOR_KEY_BITS = POSITION_BITS + 1,
};

typedef struct {
    uint32_t read, first_window; /* among the batch's reads */
    uint32_t first_stretch, stretches;
} LongRead;
DEFINE_SPAN(LongRead, LongRead);

/* A base of the read, on the strand that matches, and the reference's base beside it. */
typedef struct {
    int64_t in_reference;
    int32_t in_read;
} Spot;

/* A window's anchor in the whole read, and its place in the chains. */
typedef struct {
    Spot core;
    int32_t start, end, contig;
    int16_t score, unread;
    bool reverse, follows_inversion;
    bool in_array; /* of a tandem repeat, where its diagonal may be some periods off */

    /* The best chain that ends here. */
    int32_t previous, total;

    /* The best that goes on from here: its next anchor, its last, and its total. */
    int32_t heir, last, reach;
} LongAnchor;
DEFINE_SPAN(LongAnchor, LongAnchor);

typedef struct {
    int32_t first;      /* anchor */
    int32_t score;      /* 0 once it is kept or dropped */
    int32_t start, end; /* in the read as it was given */
    int32_t parent;     /* the kept chain whose rival it is, or -1 */
} LongChain;
DEFINE_SPAN(LongChain, LongChain);

typedef enum { STRETCH_LEFT_END, STRETCH_INNER, STRETCH_INVERTED, STRETCH_RIGHT_END } StretchKind;

typedef enum {
    PATH_FORWARDS,  /* from a stretch's start */
    PATH_BACKWARDS, /* from its end */
    PATH_ACROSS,    /* from where the first stopped, whatever the score */
    PATH_KINDS
} PathKind;

/* What lies between two cuts of a chain, or beyond its first or last. */
typedef struct {
    Spot from, to;
    uint32_t read;
    int32_t contig;
    uint8_t kind, mapq_limit;
    bool reverse;
    uint32_t first_run; /* of its room, in the paths and in the parts' CIGARs */

    int32_t runs[PATH_KINDS]; /* of each path, which lie in the room in that order */
    /* What the paths leave unaligned */
    Spot rest_from, rest_to;
} Stretch;
DEFINE_SPAN(Stretch, Stretch);

typedef struct {
    uint32_t stretches, runs, stretches_taken;
} StretchUse;
DEFINE_SPAN(StretchUse, StretchUse);

typedef struct {
    Batch batch;
    LongReadSpan long_reads;
    U32Span first_anchors; /* of each window, and one more */
    U64Span keys;
    U32Span order; /* of the windows' anchors, by key; later, each kept chain's anchors */
    LongAnchorSpan anchors;
    LongChainSpan chains;
    StretchSpan stretches;
    StretchUseSpan use;
    U32Span paths; /* in = X I D */
} LongBatch;

KERNEL_FUNCTION int32_t windows_in(int32_t length) { return (length + WINDOW_LENGTH - 1) / WINDOW_LENGTH; }

KERNEL_FUNCTION uint32_t first_anchor_of(const LongBatch *args, uint32_t window) {
    return AT(args->first_anchors, window - args->batch.read_count);
}

KERNEL_FUNCTION void count_window_anchors(Team team, const LongBatch *args, uint32_t item) {
    (void)team;
    const uint32_t window = args->batch.read_count + item;
    AT(args->first_anchors, item) =
        window < args->batch.reads.length ? (uint32_t)AT(args->batch.searches, window).anchors : 0;
}

KERNEL_FUNCTION void key_window_anchors(Team team, const LongBatch *args, uint32_t item) {
    const LongRead own = AT(args->long_reads, item);
    FOR_LANES (team, w, 0, windows_in(AT(args->batch.reads, own.read).length)) {
        const uint32_t window = own.first_window + (uint32_t)w, first = first_anchor_of(args, window);
        const AnchorView anchors = anchors_of(&args->batch, window, AT(args->batch.searches, window).anchors);
        for (uint32_t i = 0; i < anchors.length; i++) {
            const Anchor anchor = AT(anchors, i);
            AT(args->keys, first + i) = (uint64_t)item << ANCHOR_KEY_BITS |
                                        (uint64_t)anchor.reverse << POSITION_BITS |
                                        (uint64_t)(anchor.diagonal + anchor.core);
            AT(args->order, first + i) = window * MAX_ANCHORS + i;
        }
    }
}

#endif
