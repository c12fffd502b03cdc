/* Turns each pair's edits into a CIGAR, once it is known how much room all of them need. */
#ifndef KERNELS_PAIRS_REPLAY_H
#define KERNELS_PAIRS_REPLAY_H

#include "kernels/pairs/tiers.h"

typedef struct {
    PairBatch batch;
    U32Span runs;
} ReplayArgs;

KERNEL_FUNCTION void replay_pairs(Team team, const ReplayArgs *args, uint32_t item) {
    (void)team;
    PairResult *result = &AT(args->batch.results, item);
    if (result->penalty < 0) return;
    const Problem p = problem_of(&args->batch, item);
    const Traceback walk = result->walk;
    Cigar cigar = {VIEW(U32, args->runs, result->first_run, most_runs(walk.edits)), 0};
    result->matches = replay_edits(&p.texts, &walk, edits_of(&args->batch, item), true, &cigar);
    result->runs = cigar.count;
}

#endif
