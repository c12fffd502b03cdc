/* The pairs engine: aligns pairs of sequences that are in memory. This header is all that a caller needs.
 * wfagpu.h describes the options, the pairs and the alignments. */
#ifndef ENGINE_PAIRS_PAIRS_H
#define ENGINE_PAIRS_PAIRS_H

#include "base/buffer.h"
#include "device/device.h"
#include "wfagpu.h"

/* All zero is an empty set of results. */
typedef struct wfagpu_results {
    Buffer alignments; /* wfagpu_alignment, in the order of the pairs */
    Buffer cigars;     /* a pointer to each batch's CIGAR operations, which its alignments point into */
    wfagpu_work work;
} PairResults;

MUST_CHECK bool check_pair_options(const wfagpu_pair_options *options, Error *error);

/* Aligns the pairs, in as many batches as they need, and appends to `results`. Any number of threads may
 * align at once, each on its own queue. Free the results even if this fails. */
MUST_CHECK bool align_pairs(Queue *queue, const wfagpu_pair_options *options, const wfagpu_pair *pairs,
                            size_t count, PairResults *results, Error *error);

/* For tests: align_pairs() with other limits than TIER_SHAPES of tiers.h. */
struct TierShapes;
MUST_CHECK bool align_pairs_with_shapes(Queue *queue, const struct TierShapes *shapes,
                                        const wfagpu_pair_options *options, const wfagpu_pair *pairs,
                                        size_t count, PairResults *results, Error *error);

/* Returns NULL past the last pair. */
const wfagpu_alignment *pair_alignment_at(const PairResults *results, size_t index);

/* Leaves the results empty, and ready for reuse. */
void pair_results_free(PairResults *results);

#endif
