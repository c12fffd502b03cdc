/* Aligns pairs on one queue: uploads them a batch at a time, runs the tiers, and reads the results. */
#ifndef ENGINE_PAIRS_PAIR_BATCH_H
#define ENGINE_PAIRS_PAIR_BATCH_H

#include "base/buffer.h"
#include "engine/pairs/rules.h"
#include "engine/pairs/tiers.h"

struct wfagpu_results {
    Buffer alignments; /* of wfagpu_alignment */
    Buffer cigars;     /* of pointers to each batch's runs, which the alignments point into */
    wfagpu_work work;
};

/* `job` has its queue, teams, shapes and style set. Adds to the results, which start as all zero. */
MUST_CHECK bool align_pairs(TierJob job, const Rules *rules, const wfagpu_pair *pairs, size_t count,
                            wfagpu_results *results, Error *error);

#endif
