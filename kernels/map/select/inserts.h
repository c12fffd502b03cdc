/* Measures the inserts of pairs whose mates both map uniquely, from which the host estimates the insert
 * size. */
#ifndef KERNELS_MAP_SELECT_INSERTS_H
#define KERNELS_MAP_SELECT_INSERTS_H

#include "kernels/map/select/pairing.h"

typedef struct {
    int64_t start; /* in the packed reference, of the mate that comes first there */
    int32_t insert;
} MeasuredPair;
DEFINE_SPAN(MeasuredPair, MeasuredPair);

typedef struct {
    Batch batch;
    MeasuredPairSpan pairs; /* one for each read */
} InsertArgs;

/* The read's best candidate, if it is significant and leads the next by a mismatch or more; else -1. */
KERNEL_FUNCTION int32_t unique_candidate(Team team, const Mapper *mapper, const Mate *mate) {
    const int64_t best = best_key_below(team, mapper, mate, INT64_MAX),
                  second = best_key_below(team, mapper, mate, best);
    const int32_t margin = mapper->scoring.match + mapper->scoring.mismatch;
    return ranked_score(best) >= mapper->scoring.match * SIGNIFICANT_MATCHES &&
                   ranked_score(best) - margin >= ranked_score(second)
               ? ranked_index(best)
               : -1;
}

/* Gives the first read of such a pair its insert, and every other read NO_INSERT. */
KERNEL_FUNCTION void measure_inserts(Team team, const InsertArgs *args, uint32_t item) {
    MeasuredPair pair = {.insert = NO_INSERT};
    if (AT(args->batch.reads, item).mate > 0) {
        const Mate first = mate_at(&args->batch, item), second = mate_at(&args->batch, item + 1);
        const int32_t i = unique_candidate(team, &args->batch.mapper, &first),
                      j = unique_candidate(team, &args->batch.mapper, &second);
        if (i >= 0 && j >= 0) {
            const Candidate *a = &AT(first.candidates, i), *b = &AT(second.candidates, j);
            pair = (MeasuredPair){min64(a->span.start, b->span.start),
                                  insert_between(&args->batch.mapper, a, b)};
        }
    }
    if (team_leads(team)) AT(args->pairs, item) = pair;
}

#endif
