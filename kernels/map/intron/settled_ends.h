/* Spares the spliced alignment of a whole read its settled ends: those that match an exon exactly, well away
 * from any other exon. Most spliced reads then need rows only around their junctions. */
#ifndef KERNELS_MAP_INTRON_SETTLED_ENDS_H
#define KERNELS_MAP_INTRON_SETTLED_ENDS_H

#include "kernels/map/intron/spliced_path.h"

enum {
    UNSETTLED_BASES = 12, /* before a mismatch or another exon; a junction or a gap may move so far */
    LEAST_SETTLED = 13,   /* with those, an exon that pays for nearly any intron */
};

typedef struct {
    int32_t bases; /* 0 if the end is not settled */
    int64_t diagonal;
} SettledEnd;

/* How far an exon's bases lie from one end of the read. */
KERNEL_FUNCTION int32_t distance_from_end(const SplicingTask *task, int32_t exon, bool at_end) {
    const ReadRegion bases = AT(task->exons, exon).bases;
    return at_end ? task->read.length - bases.end : bases.start;
}

KERNEL_FUNCTION SettledEnd settled_end(const SplicingTask *task, bool at_end) {
    int32_t outermost = 0, room = task->read.length;
    for (int32_t i = 1; i < task->exon_count; i++) {
        const int32_t own = distance_from_end(task, i, at_end),
                      least = distance_from_end(task, outermost, at_end);
        room = min32(room, max32(own, least));
        if (own < least) outermost = i;
    }
    const int64_t diagonal = AT(task->exons, outermost).diagonal;
    if (distance_from_end(task, outermost, at_end) > 0) return (SettledEnd){0, diagonal};
    const U64View reference = reference_bases(task->reference);
    int32_t exact = 0;
    for (uint64_t differ = 0; differ == 0 && exact < room; exact += leading_matches(differ)) {
        const int32_t at = at_end ? task->read.length - exact : exact;
        differ = at_end ? differing_bases(bases_before(task->read.words, (uint32_t)at),
                                          bases_before(reference, (uint64_t)(diagonal + at)))
                        : differing_bases(bases_at(task->read.words, (uint32_t)at),
                                          bases_at(reference, (uint64_t)(diagonal + at)));
    }
    const int32_t bases = min32(exact, room) - UNSETTLED_BASES;
    return (SettledEnd){bases >= LEAST_SETTLED ? bases : 0, diagonal};
}

/* Puts so many matches before and after a CIGAR. On one lane. */
KERNEL_FUNCTION void add_matches_around(Cigar *cigar, int32_t before, int32_t after) {
    cigar_reverse(cigar);
    cigar_append(cigar, CIGAR_EQUAL, before);
    cigar_reverse(cigar);
    cigar_append(cigar, CIGAR_EQUAL, after);
}

/* As align_across_introns(), for a task of a whole read with free ends. */
KERNEL_FUNCTION SplicedPath align_read_across_introns(Team team, SplicingTask task, Trace *trace) {
    SettledEnd ends[2];
    NOT_UNROLLED
    for (int side = 0; side < 2; side++) ends[side] = settled_end(&task, side);
    const int32_t before = ends[0].bases,
                  after = before + ends[1].bases < task.read.length - UNSETTLED_BASES ? ends[1].bases : 0;
    task.bases = (ReadRegion){before, task.read.length - after};
    task.fixed_start = before > 0;
    task.fixed_end = after > 0;
    task.first_diagonal = ends[0].diagonal;
    task.last_diagonal = ends[1].diagonal;
    const SplicedPath path = align_across_introns(team, &task, trace);
    if (team_leads(team)) add_matches_around(&trace->cigar, before, after);
    return (SplicedPath){path.score + task.scoring.match * (before + after),
                         {path.bases.start - before, path.bases.end + after},
                         {path.span.start - before, path.span.end + after}};
}

#endif
