/* Turns each pair's edits into a CIGAR, once the memory that all the CIGARs need is known. */
#ifndef KERNELS_PAIRS_REPLAY_H
#define KERNELS_PAIRS_REPLAY_H

#include "kernels/pairs/tiers.h"

typedef struct {
    PairBatch batch;
    U32Span ops;
} ReplayArgs;

KERNEL_FUNCTION void replay_pairs(Team team, const ReplayArgs *args, uint32_t item) {
    (void)team;
    PairResult *result = &AT(args->batch.results, item);
    if (result->penalty < 0) return;
    const Problem p = problem_of(&args->batch, item);
    const Traceback walk = result->walk;
    Cigar cigar = {VIEW(U32, args->ops, result->first_op, most_ops(walk.edits)), 0};
    result->matches = replay_edits(&p.texts, &walk, edits_of(&args->batch, item), true, &cigar);
    result->ops = cigar.count;
}

#endif
