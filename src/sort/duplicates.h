/* Finds the duplicates of a whole run, a slice of its sorted signatures at a time. locus.h has the rule.
 *
 * A fragment is identified by the number of its first read in the input. */
#ifndef SORT_DUPLICATES_H
#define SORT_DUPLICATES_H

#include "sort/locus.h"
#include "sort/sorter.h"

typedef struct {
    _Atomic uint32_t *marks;   /* as in Marks, all 0 at first */
    DuplicateMetrics *metrics; /* the counts are added to these */
    SpillCounts *spills;
} DuplicateResults;

/* Drains a sorter of signatures (kernels/sort/duplicates.h). There is a queue for each of its workers. */
MUST_CHECK bool find_duplicates(Sorter *signatures, Queue *const *queues, int workers,
                                const DuplicateRules *rules, DuplicateResults results, Error *error);

#endif
