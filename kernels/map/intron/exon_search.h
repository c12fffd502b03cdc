/* Finds the exons that are too short or too noisy for the index: first beyond the annotated introns that
 * border known exons, and then, for bases that are still unexplained, by scanning the reference nearby. */
#ifndef KERNELS_MAP_INTRON_EXON_SEARCH_H
#define KERNELS_MAP_INTRON_EXON_SEARCH_H

#include "kernels/map/intron/task.h"
#include "kernels/map/seed/read_table.h"

enum {
    /* An exon's matches may stop so far short of its intron, after an error near its end. */
    EXON_SLACK = 8,
    OVERRUN = 4,            /* or they run on into the intron by chance, mostly by fewer bases than this */
    EXON_DROP = 3,          /* mismatches below its best score, at which an exon's extension stops */
    SURE_EXON = 12,         /* in matches; chance seldom gives so many beside an annotated intron */
    ANNOTATED_PRIORITY = 8, /* in matches; what a scan of 64 kb must gain over chance */
    MOST_FOLLOWED = 3 * MOST_EXONS, /* bounds the work among many isoforms */
    /* The matches over chance that a scanned exon needs. One more loses 1 to 2% of novel junctions. */
    LEAD_OVER_CHANCE = 3,
    SCANNED_AT_ONCE = 2048,  /* before the scan may end; most exons are found within the first few */
    FURTHEST_SCAN = 1 << 16, /* few human introns are longer, and an adapter costs the whole scan */
};

/* An extension along a diagonal, without gaps. */
typedef struct {
    int32_t bases, score;
} Stride;

/* The best extension from a position of the read towards `limit`. Reaching that earns `bonus`. */
KERNEL_FUNCTION Stride best_stride(const SplicingTask *task, int64_t diagonal, int32_t from, int32_t limit,
                                   int32_t bonus) {
    const Scoring *s = &task->scoring;
    const bool leftwards = limit < from;
    const int64_t origin = diagonal + from;
    const int32_t wanted = (int32_t)abs64(limit - from),
                  room = origin < task->contig.start || origin > task->contig.end
                             ? 0
                             : (int32_t)min64(wanted, leftwards ? origin - task->contig.start
                                                                : task->contig.end - origin);
    Stride best = {0, 0};
    for (Stride now = best; now.bases < room && now.score > best.score - EXON_DROP * s->mismatch;) {
        const uint64_t read = leftwards ? bases_before(task->read.words, (uint32_t)(from - now.bases))
                                        : bases_at(task->read.words, (uint32_t)(from + now.bases)),
                       reference = leftwards ? bases_before(reference_bases(task->reference),
                                                            (uint64_t)(origin - now.bases))
                                             : bases_at(reference_bases(task->reference),
                                                        (uint64_t)(origin + now.bases));
        const int32_t matches = min32(leading_matches(differing_bases(read, reference)), room - now.bases);
        now.bases += max32(matches, 1);
        now.score += matches > 0 ? s->match * matches
                                 : -substitution_penalty(s, base_in(read, 0), base_in(reference, 0));
        now.score += now.bases == wanted ? bonus : 0;
        if (now.score > best.score) best = now;
    }
    return best;
}

/* Offers the exon beyond an annotated intron, if the read goes on there. Gaps since the known exon may have
 * moved the junction in the read, so each position within the band is tried. */
KERNEL_FUNCTION void cross_intron(Team team, SplicingTask *task, Exon known, Intron intron, bool leftwards) {
    const Scoring *s = &task->scoring;
    const int32_t radius = task->costs->radius / 2, limit = leftwards ? task->bases.start : task->bases.end,
                  expected = (int32_t)((leftwards ? intron_end(intron) : intron.start) - known.diagonal),
                  bonus = leftwards ? s->start_bonus : s->end_bonus;
    const int64_t far_site = leftwards ? intron.start : intron_end(intron);
    int64_t best = 0;
    FOR_LANES (team, i, 0, 2 * radius + 1) {
        const int32_t at = expected - radius + i;
        if (at < task->bases.start + LEAST_OVERHANG || at > task->bases.end - LEAST_OVERHANG) continue;
        const Stride stride = best_stride(task, far_site - at, at, limit, bonus);
        best = max64(best,
                     key_with_tie_break(stride.score - (at != expected) * cheapest_gap(s), stride.bases, i));
    }
    best = team_max64(team, best);
    const int32_t matches = ranked_score(best) / s->match, at = expected - radius + ranked_index(best),
                  bases = ranked_tie_break(best);
    if (matches < LEAST_OVERHANG) return;
    const bool fits_to_end = bases == abs64(limit - at) && matches >= bases;
    offer_exon(team, task,
               (Exon){.diagonal = far_site - at,
                      .bases = {leftwards ? at - bases : at, leftwards ? at : at + bases},
                      .priority = (int16_t)(matches + ANNOTATED_PRIORITY),
                      .sure = matches >= SURE_EXON || fits_to_end});
}

KERNEL_FUNCTION void cross_introns_beside(Team team, SplicingTask *task, Exon known, bool leftwards) {
    const IntronView introns = annotated_introns(task->reference, leftwards);
    const int64_t first = known.diagonal + known.bases.start + (leftwards ? -EXON_SLACK : 1),
                  last = known.diagonal + known.bases.end + (leftwards ? -1 : EXON_SLACK);
    for (int32_t i = first_intron_from(task->reference, first, leftwards); i < (int32_t)introns.length; i++) {
        const Intron intron = AT(introns, i);
        if ((leftwards ? intron_end(intron) : intron.start) > last) return;
        if (intron.length <= task->max_intron && intron.start > task->contig.start &&
            intron_end(intron) < task->contig.end)
            cross_intron(team, task, known, intron, leftwards);
    }
}

/* Follows annotated introns from every exon, and from those that they lead to. */
KERNEL_FUNCTION void follow_annotation(Team team, SplicingTask *task) {
    for (int32_t followed = 0; followed < MOST_FOLLOWED && task->reference->introns_by_start.length > 0;
         followed++) {
        int32_t slot = 0;
        while (slot < task->exon_count && AT(task->exons, slot).followed) slot++;
        if (slot == task->exon_count) return;
        const Exon known = AT(task->exons, slot);
        team_sync(team);
        if (team_leads(team)) AT(task->exons, slot).followed = true;
        team_sync(team);
        for (int side = 0; side < 2; side++) cross_introns_beside(team, task, known, side);
    }
}

/* Unexplained bases of the read, and where they could lie. */
typedef struct {
    ReadRegion bases;
    Interval region;
    bool leftwards; /* the known exon is at the region's end, not at its start */
} Hole;

/* The exon around a seed's hit. Its priority is its lead over chance. */
KERNEL_FUNCTION Exon exon_around(const SplicingTask *task, const Hole *hole, int32_t in_read,
                                 int64_t position) {
    const int64_t diagonal = position - in_read;
    const Stride left = best_stride(task, diagonal, in_read, hole->bases.start, 0),
                 right = best_stride(task, diagonal, in_read, hole->bases.end, 0);
    const int64_t distance = hole->leftwards ? hole->region.end - position : position - hole->region.start;
    return (Exon){.diagonal = diagonal,
                  .bases = {in_read - left.bases, in_read + right.bases},
                  .priority =
                      (int16_t)((left.score + right.score) / task->scoring.match -
                                chance_match(distance * (region_length(hole->bases) / BASES_PER_WORD + 1)))};
}

/* Offers the exon at a position of the reference, if a seed hits there. Returns whether it fills the hole. */
KERNEL_FUNCTION bool try_position(Team team, SplicingTask *task, const Hole *hole, U32View table,
                                  int64_t position) {
    const int32_t in_read = find_seed(table, task->read.words, UNCONVERTED,
                                      bases_at(reference_bases(task->reference), (uint64_t)position));
    if (in_read < 0 || is_like_poly_a(task->read.words, in_read, TABLE_SEED)) return false;
    const Exon exon = exon_around(task, hole, in_read, position);
    if (exon.priority < LEAD_OVER_CHANCE ||
        is_like_poly_a(task->read.words, exon.bases.start, region_length(exon.bases)))
        return false;
    offer_exon(team, task, exon);
    return region_length(exon.bases) >= region_length(hole->bases) - 2 * OVERRUN;
}

/* Offers the exons in a part of a hole's region. Returns whether one of them fills the hole. */
KERNEL_FUNCTION bool scan_part(Team team, SplicingTask *task, const Hole *hole, U32View table,
                               Interval part) {
    const int32_t seeds = table_seeds_in(part), words = (seeds + SEEDS_PER_WORD - 1) / SEEDS_PER_WORD;
    bool filled = false;
    FOR_ROUNDS (team, word, words) {
        const uint32_t own = word < words ? likely_seeds(table, reference_bases(task->reference),
                                                         (uint64_t)(part.start + word * BASES_PER_WORD))
                                          : 0;
        LaneSet lanes = team_ballot(team, own != 0);
        for (int lane; (lane = take_first_lane(team, &lanes)) >= 0;)
            for (uint64_t likely = (uint64_t)team_broadcast(team, own, lane); likely != 0;
                 likely &= likely - 1) {
                const int32_t seed =
                    (word - team_lane(team) + lane) * SEEDS_PER_WORD + trailing_zeros(likely);
                filled |=
                    seed < seeds && try_position(team, task, hole, table, part.start + seed * TABLE_STRIDE);
            }
    }
    return filled;
}

/* Scans away from the known exon, for as far as a match of the hole's length would be more than chance. */
KERNEL_FUNCTION void scan_for_exons(Team team, SplicingTask *task, Hole hole) {
    const int32_t length = region_length(hole.bases);
    if (length < TABLE_SEED) return;
    const int64_t reach =
        min64(min64((int64_t)1 << 2 * min32(length - OVERRUN, BASES_PER_WORD), FURTHEST_SCAN),
              hole.region.end - hole.region.start);
    const U32View table = tabulate_seeds(&team, task->read.words, UNCONVERTED, hole.bases);
    for (int64_t done = 0; done < reach; done += SCANNED_AT_ONCE) {
        const int64_t end = min64(done + SCANNED_AT_ONCE + TABLE_SEED - TABLE_STRIDE, reach);
        const Interval part = hole.leftwards ? (Interval){hole.region.end - end, hole.region.end - done}
                                             : (Interval){hole.region.start + done, hole.region.start + end};
        if (scan_part(team, task, &hole, table, part)) break;
    }
    team_sync(team);
}

/* The hole that follows a sure exon, or that precedes it if no other does. Empty if there is none. */
KERNEL_FUNCTION Hole hole_beside(const SplicingTask *task, Exon own, bool leftwards) {
    const int64_t start = own.diagonal + own.bases.start, end = own.diagonal + own.bases.end;
    Hole hole = leftwards ? (Hole){{task->bases.start, own.bases.start},
                                   {max64(start - task->max_intron, task->contig.start), start},
                                   true}
                          : (Hole){{own.bases.end, task->bases.end},
                                   {end, min64(end + task->max_intron, task->contig.end)},
                                   false};
    for (int32_t i = 0; i < task->exon_count; i++) {
        const Exon other = AT(task->exons, i);
        if (other.sure && leftwards && other.bases.start < own.bases.start) hole.bases.start = hole.bases.end;
        if (other.sure && !leftwards && other.bases.end > own.bases.end &&
            other.bases.start < hole.bases.end) {
            hole.bases.end = other.bases.start;
            hole.region.end = min64(hole.region.end, other.diagonal + other.bases.start);
        }
    }
    if (region_length(hole.bases) <= 0) return hole;
    hole.bases = (ReadRegion){max32(hole.bases.start - OVERRUN, task->bases.start),
                              min32(hole.bases.end + OVERRUN, task->bases.end)};
    return hole;
}

KERNEL_FUNCTION size_t exon_search_scratch_size(void) {
    return SCRATCH_SIZE(Exon, MOST_EXONS) + table_scratch_size();
}

/* For a task whose annotation has been followed. */
KERNEL_FUNCTION void scan_holes(Team team, SplicingTask *task) {
    for (int32_t i = 0, known = task->exon_count; i < 2 * known; i++)
        if (AT(task->exons, i / 2).sure)
            scan_for_exons(team, task, hole_beside(task, AT(task->exons, i / 2), i % 2));
    follow_annotation(team, task);
}

#endif
