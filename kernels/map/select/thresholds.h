/* Rejects the reads that align with too little of their length, or with too little identity. They lose their
 * candidates, and the host has the alignments chosen again, so that a mate is placed and rated as if alone.
 */
#ifndef KERNELS_MAP_SELECT_THRESHOLDS_H
#define KERNELS_MAP_SELECT_THRESHOLDS_H

#include "kernels/core/cigar.h"
#include "kernels/map/results.h"

/* Both are judged over the primary and supplementary alignments together. A gap is one column, as in the de
 * tag. */
KERNEL_FUNCTION bool meets_thresholds(const ResultArgs *args, uint32_t item) {
    const Results *results = &args->results;
    const int32_t length = AT(args->batch.reads, item).length;
    int64_t bases = 0, columns = 0, differences = 0;
    int32_t least_clips[2] = {length, length}; /* at the 5' end, and at the 3' end */
    for (const Mapping *piece = &AT(results->mappings, item);; piece = &AT(results->mappings, piece->next)) {
        if (piece->role == ROLE_PRIMARY || piece->role == ROLE_SUPPLEMENTARY) {
            int32_t clips[2] = {0, 0};
            for (int32_t i = 0; i < piece->cigar_ops; i++) {
                const uint32_t op = AT(results->details, piece->first_op + (uint32_t)i);
                if (op_kind(op) == CIGAR_SOFT_CLIP) clips[(i > 0) != piece->reverse] = op_length(op);
                columns += is_gap(op) ? 1 : min32(query_bases_in(op), target_bases_in(op));
                differences -= is_gap(op) ? op_length(op) - 1 : 0;
            }
            bases += length - clips[0] - clips[1];
            differences += piece->edit_distance;
            for (int end = 0; end < 2; end++) least_clips[end] = min32(least_clips[end], clips[end]);
        }
        if (!piece->next) break;
    }
    bases = min64(bases, length - least_clips[0] - least_clips[1]); /* pieces may overlap */
    const Thresholds *least = &args->batch.mapper.thresholds;
    return bases * THRESHOLD_ONE >= (int64_t)least->aligned * length &&
           (columns - differences) * THRESHOLD_ONE >= least->identity * columns;
}

KERNEL_FUNCTION void apply_thresholds(Team team, const ResultArgs *args, uint32_t item) {
    (void)team;
    if (AT(args->results.mappings, item).candidate < 0 || meets_thresholds(args, item)) return;
    AT(args->batch.states, item).candidates = 0;
    atomic_add(&AT(args->results.use, 0).rejected_reads, 1);
}

#endif
