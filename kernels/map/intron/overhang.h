/* Credits a short read's candidate for bases at its ends that may lie beyond an intron, but are too few to be
 * found there. Otherwise such a read would go to its gene's processed pseudogene, which has those bases in
 * line. */
#ifndef KERNELS_MAP_INTRON_OVERHANG_H
#define KERNELS_MAP_INTRON_OVERHANG_H

#include "kernels/map/extend/normalise.h"
#include "kernels/map/intron/task.h"

enum {
    LONGEST_UNPLACED = 9, /* bases; the scan for exons finds more than that across most introns */
    UNPLACED_COST = 3,    /* in matches; under a mismatch, and yet a find of the bases is worth more */
};

KERNEL_FUNCTION bool is_usual_site(const SplicingTask *task, int64_t position, bool starts_intron) {
    const uint32_t site = site_at(task->reference, position);
    for (int strand = 0; strand < 2; strand++)
        if ((starts_intron ? left_site_cost(task->costs, site, strand)
                           : right_site_cost(task->costs, site, strand)) == 0)
            return true;
    return false;
}

/* What the candidate would gain if its last bases matched beyond a splice site. */
KERNEL_FUNCTION int32_t overhang_credit(const SplicingTask *task, const Candidate *c, bool at_end) {
    const Scoring *s = &task->scoring;
    const AlignedSequences sequences = {s, task->read.words, reference_bases(task->reference)};
    const int32_t length = task->read.length, clipped = at_end ? length - c->end : c->start;
    const int64_t diagonal = at_end ? end_diagonal(c) : start_diagonal(c);
    int32_t loss = clipped == 0 ? 0 : s->match * clipped + (at_end ? s->end_bonus : s->start_bonus),
            credit = 0;
    for (int32_t overhang = clipped; overhang <= LONGEST_UNPLACED; overhang++) {
        const int32_t site = at_end ? length - overhang : overhang, next = site - at_end;
        if (loss - s->match * UNPLACED_COST > credit && is_usual_site(task, diagonal + site, at_end))
            credit = loss - s->match * UNPLACED_COST;
        loss += s->match - column_score(&sequences, next, diagonal + next);
    }
    return credit;
}

#endif
