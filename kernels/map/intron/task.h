/* A part of a read that is to be aligned across introns, and the exons that it may use. An exon here is only
 * a guess: a diagonal on which some of the read's bases match.
 *
 *     the caller                gives the exons that seeding found     short_reads.h, segments.h
 *     follow_annotation()       adds those that annotation suggests    exon_search.h
 *     scan_holes()              and those that a scan finds nearby
 *     align_across_introns()    finds the best path through them       spliced_path.h
 */
#ifndef KERNELS_MAP_INTRON_TASK_H
#define KERNELS_MAP_INTRON_TASK_H

#include "kernels/map/overlap.h"
#include "kernels/map/splice_sites.h"

enum {
    MOST_EXONS = 8,     /* each adds a band of diagonals to every row of the alignment */
    LEAST_OVERHANG = 3, /* bases beyond an intron; STAR's default for an annotated one */
    TOP_PRIORITY = INT16_MAX,
};

typedef struct {
    int64_t diagonal;
    ReadRegion bases; /* of the read's matching strand */
    int16_t priority; /* the lowest makes way in a full list */
    bool sure;        /* its bases need no other explanation */
    bool followed;    /* the annotated introns beside it have been tried */
} Exon;
DEFINE_SPAN(Exon, Exon);

typedef struct {
    const Reference *reference;
    Scoring scoring; /* along the read's matching strand */
    const IntronCosts *costs;
    int32_t max_intron;
    int32_t strand; /* of the transcript: 1, -1, or 0 for either */
    Sequence read;
    ReadRegion bases;
    /* A fixed end lies on its diagonal. A free one may be clipped, and its diagonal only bounds the search.
     */
    bool fixed_start, fixed_end;
    int64_t first_diagonal, last_diagonal;
    Interval contig;
    ExonView exons;
    int32_t exon_count;
} SplicingTask;

/* Adds an exon, unless the list is full of better ones. If one has nearly its diagonal, that grows instead.
 */
KERNEL_FUNCTION void offer_exon(Team team, SplicingTask *task, Exon exon) {
    if (exon.diagonal < task->first_diagonal - task->costs->radius ||
        exon.diagonal > task->last_diagonal + task->costs->radius)
        return;
    int32_t slot = 0;
    bool known = false;
    for (int32_t i = 0; i < task->exon_count && !known; i++) {
        known = abs64(AT(task->exons, i).diagonal - exon.diagonal) <= task->costs->radius / 4;
        if (known || AT(task->exons, i).priority < AT(task->exons, slot).priority) slot = i;
    }
    if (known) {
        const Exon other = AT(task->exons, slot);
        if (exon.bases.start >= other.bases.start && exon.bases.end <= other.bases.end) return;
        exon = (Exon){
            .diagonal = other.diagonal,
            .bases = {min32(exon.bases.start, other.bases.start), max32(exon.bases.end, other.bases.end)},
            .priority = (int16_t)max32(exon.priority, other.priority),
            .sure = exon.sure || other.sure};
    } else if (task->exon_count < MOST_EXONS) {
        slot = task->exon_count++;
    } else if (exon.priority <= AT(task->exons, slot).priority) {
        return;
    }
    team_sync(team);
    if (team_leads(team)) AT(task->exons, slot) = exon;
    team_sync(team);
}

KERNEL_FUNCTION Exon seeded_exon(int64_t diagonal, ReadRegion bases, int32_t priority) {
    return (Exon){.diagonal = diagonal, .bases = bases, .priority = (int16_t)priority, .sure = true};
}

KERNEL_FUNCTION int32_t bases_without_exon(Team team, const SplicingTask *task) {
    int32_t count = 0;
    FOR_LANES (team, at, task->bases.start, task->bases.end) {
        bool explained = false;
        for (int32_t i = 0; i < task->exon_count; i++)
            explained |= at >= AT(task->exons, i).bases.start && at < AT(task->exons, i).bases.end;
        count += !explained;
    }
    return team_sum(team, count);
}

/* Whether some exon lies far enough from the first for an intron. */
KERNEL_FUNCTION bool may_have_intron(const SplicingTask *task) {
    for (int32_t i = 1; i < task->exon_count; i++)
        if (abs64(AT(task->exons, i).diagonal - AT(task->exons, 0).diagonal) >= LEAST_INTRON) return true;
    return false;
}

#endif
