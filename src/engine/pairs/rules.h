/* From a caller's options and pairs to what the kernels work with, and back. */
#ifndef ENGINE_PAIRS_RULES_H
#define ENGINE_PAIRS_RULES_H

#include "base/error.h"
#include "kernels/pairs/problem.h"
#include "wfagpu.h"

typedef struct {
    PairRules kernel;
    int32_t unit;        /* the common factor that the penalties were divided by */
    int64_t max_penalty; /* as the caller counts it */
    bool with_cigar;
} Rules;

MUST_CHECK bool make_rules(const wfagpu_pair_options *options, Rules *rules, Error *error);

/* The pair as the kernels get it, which has the same best alignment: an overlap has the shorter
 * sequence as its query, and an extension loses the letters that it could never use. */
wfagpu_pair pose_pair(const Rules *rules, const wfagpu_pair *pair);

/* Sets a posed pair's lengths, max_penalty and edit_room. Fails if it is past a limit. */
MUST_CHECK bool measure_pair(const Rules *rules, const wfagpu_pair *posed, Pair *measured, Error *error);

/* `runs` is the pair's own CIGAR, which is put right in place. */
wfagpu_alignment read_result(const Rules *rules, const wfagpu_pair *pair, const PairResult *result,
                             uint32_t *runs);

#endif
