/* The alignments that are reported for a batch, as the host gets them. */
#ifndef KERNELS_MAP_RESULTS_H
#define KERNELS_MAP_RESULTS_H

#include "kernels/map/batch.h"

/* One reported alignment of a read. */
typedef struct {
    int32_t candidate;   /* negative if the read is unmapped; then nearly nothing else is set */
    uint32_t read, next; /* `next` is the read's next mapping, or 0 */
    uint8_t role, mapq;
    bool proper_pair; /* on a secondary: it goes with the mate's secondary of the same number */
    bool reverse;
    bool lost_pieces; /* on a primary: the read has more supplementary alignments than are reported */
    bool is_long;
    int8_t transcript_strand;         /* on the reference, by its introns: 1, -1, or 0 if they do not tell */
    uint8_t breaks, breaks_at_donors; /* on a primary without introns: see select/splice_signs.h */
    int8_t clip_gaps[2]; /* on a primary: the shifts of select/clip_gap.h at its start and its end, or 0 */
    uint8_t apparent_conversion; /* on a primary that fits poorly or is unmapped: see bisulfite.h */

    int32_t suboptimal_score;
    int32_t contig, start, end;
    int32_t score, edit_distance;
    int32_t cigar_ops, md_length;
    /* Where its CIGAR starts. After trace_alignments that is in `cigars`, or in the batch's `long_cigars`.
     * After compute_tags it is in `details`, and its MD follows. */
    uint32_t first_op;
} Mapping;
DEFINE_SPAN(Mapping, Mapping);

/* How much was asked of each pool of the results. If one proves too small, the host grows it and runs the
 * kernels again from choose_alignments. */
typedef struct {
    uint32_t non_primary_mappings, cigar_ops, details;
    uint32_t rejected_reads; /* by select/thresholds.h; if there are any, the kernels run again too */
} PoolUse;
DEFINE_SPAN(PoolUse, PoolUse);

typedef struct {
    MappingSpan mappings; /* each read's primary, in the reads' order; then all others, in any order */
    U32Span cigars, details;
    PoolUseSpan use;
} Results;

typedef struct {
    Batch batch;
    Results results;
} ResultArgs;

KERNEL_FUNCTION Mapping mapping_at(int32_t candidate, Role role) {
    return (Mapping){.candidate = candidate, .role = (uint8_t)role};
}

KERNEL_FUNCTION Mapping unmapped(void) { return mapping_at(-1, ROLE_PRIMARY); }

/* The index in `mappings` for a mapping that is not a primary. It lies past the end if the pool is full. */
KERNEL_FUNCTION uint32_t take_mapping_slot(const ResultArgs *args) {
    return (uint32_t)args->batch.reads.length + atomic_add(&AT(args->results.use, 0).non_primary_mappings, 1);
}

KERNEL_FUNCTION uint32_t mapping_count(const ResultArgs *args) {
    return (uint32_t)min64((int64_t)args->batch.reads.length + AT(args->results.use, 0).non_primary_mappings,
                           (int64_t)args->results.mappings.length);
}

#endif
