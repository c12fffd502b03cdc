/* Translates a caller's options and pairs into the kernels' terms, and the kernels' results back. */
#ifndef ENGINE_PAIRS_SETTINGS_H
#define ENGINE_PAIRS_SETTINGS_H

#include "base/error.h"
#include "kernels/pairs/problem.h"
#include "wfagpu.h"

typedef struct {
    PairParams kernel;
    int32_t unit;        /* the common factor that the penalties were divided by */
    int64_t max_penalty; /* in the caller's units, before that division */
    bool with_cigar;
} PairSettings;

MUST_CHECK bool make_pair_settings(const wfagpu_pair_options *options, PairSettings *settings, Error *error);

/* Returns the pair as the kernels get it, with the same best alignment: an overlap takes the shorter sequence
 * as its query, and an extension is trimmed of the letters that it could never use. */
wfagpu_pair prepare_pair(const PairSettings *settings, const wfagpu_pair *pair);

/* Sets the lengths, max_penalty and edit_capacity of a prepared pair. Fails if the pair is too long. */
MUST_CHECK bool measure_pair(const PairSettings *settings, const wfagpu_pair *prepared, Pair *measured,
                             Error *error);

/* `ops` is the pair's CIGAR. If prepare_pair() swapped the sequences, its I and D are swapped in place. */
wfagpu_alignment read_result(const PairSettings *settings, const wfagpu_pair *pair, const PairResult *result,
                             uint32_t *ops);

#endif
