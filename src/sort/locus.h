/* Marks the duplicates among the signatures of one library that share a 5' end.
 *
 * Fragments are duplicates if their unclipped 5' ends and strands agree. The one with the highest sum of
 * qualities stays unmarked; in a tie, the first by its location, and then in the input. An unpaired read,
 * which here includes one with an unmapped mate, is also a duplicate of any pair that has the same 5' end.
 * All that is Picard's rule.
 *
 * With UMIs, fragments must also be of one molecule, and an unpaired read is no pair's duplicate. */
#ifndef SORT_LOCUS_H
#define SORT_LOCUS_H

#include "kernels/sort/duplicates.h"
#include "metrics/duplicate_metrics.h"

enum { NO_OPTICAL_COUNT = -1 };

typedef struct {
    bool by_umi;
    int umi_edits;
    int optical_distance; /* or NO_OPTICAL_COUNT */
    size_t libraries;
} DuplicateRules;

/* One for each thread. The buffers start as zero. */
typedef struct {
    const DuplicateRules *rules;
    _Atomic uint32_t *marks; /* as in Marks; all threads share them */
    DuplicateMetrics metrics;

    Buffer members, nodes, molecules, scratch;
} LocusJudge;

typedef struct {
    SignatureView signatures; /* in the order of their keys */
    uint64_t marked_early;    /* duplicates of its first set that shorten_locus() has marked and removed */
} Locus;

MUST_CHECK bool judge_locus(LocusJudge *judge, Locus locus, Error *error);

/* For a locus that may go on in the next slice. Marks what it can, and leaves in place only the signatures
 * that bear on the rest. With UMIs, those are all of the last set. */
MUST_CHECK bool shorten_locus(LocusJudge *judge, Locus *locus, Error *error);
void locus_judge_free(LocusJudge *judge);

#endif
