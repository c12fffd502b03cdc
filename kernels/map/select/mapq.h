/* Mapping quality, from an alignment's lead over the read's suboptimal alignments. */
#ifndef KERNELS_MAP_SELECT_MAPQ_H
#define KERNELS_MAP_SELECT_MAPQ_H

#include "kernels/map/overlap.h"
#include "kernels/map/results.h"
#include "kernels/map/select/pairing.h"

enum {
    MAPQ_PER_MATCH = 6, /* a factor of 4 in likelihood, as a Phred score */
    /* Of a lead that counts for a tiny read, in which damage and editing make mismatches commoner. */
    END_TO_END_LEAD_PERCENT = 75,
    CHANCE_MARGIN = 2, /* in matches; chance alone gives alignments this much better than a seed */
    NEAR_TIE = 2,      /* in matches; under half a mismatch, so such alignments are about as likely */
    /* Sequencing errors and variants may cost a read a sixth of a perfect score: with the default scores, a
     * mismatch in 30 bases. A greater loss suggests that its true locus is missing from the reference. */
    TOLERATED_LOSS_RATIO = 6,
    CLIP_LOSS_RATIO = 3, /* a clipped base counts a third towards that loss, as it may be adapter */
    /* Against the lead; set on reads simulated from absent and from present sequence. */
    EXCESS_LOSS_WEIGHT = 2,
    /* For each base of a long read that tells two alignments apart. Less than even a noisy base's quality,
     * since the alignments of the other bases may differ by chance. */
    MAPQ_PER_DIFFERENCE = 9,
};

/* The candidates that compete with the chosen one. */
typedef struct {
    int32_t lead;  /* of the chosen one over the best of them, or over chance, times POINT */
    int32_t count; /* of those within NEAR_TIE of the best of them */
    int32_t score; /* the best alignment score among them, for XS */
} Suboptimal;

KERNEL_FUNCTION bool competes(const Mate *own, int32_t chosen, int32_t i) {
    const Candidate *a = &AT(own->candidates, chosen), *b = &AT(own->candidates, i);
    return !same_locus(a, b, own->read.length) && explain_same_bases(a, b, own->read.length) &&
           (a->redundant_alt || !b->redundant_alt);
}

/* `scores` has each candidate's pair_score(), and `unpaired` is the least that the mate adds to any. */
KERNEL_FUNCTION Suboptimal survey_suboptimal(Team team, const Mapper *mapper, const Mate *own, I32View scores,
                                             int32_t chosen, int32_t unpaired) {
    const Scoring *s = &mapper->scoring;
    const int32_t count = (int32_t)own->candidates.length;
    const int32_t by_chance = is_end_to_end(mapper) && !own->read.is_long
                                  ? end_to_end_chance(mapper, own->read.length)
                                  : s->match * (mapper->index.seed_length + CHANCE_MARGIN) - both_bonuses(s);
    int32_t second = POINT * by_chance + unpaired;
    int32_t best = 0, near_ties = 0;
    FOR_LANES (team, i, 0, count) {
        if (!competes(own, chosen, i)) continue;
        second = max32(second, AT(scores, i));
        best = max32(best, AT(own->candidates, i).score);
    }
    second = team_max(team, second);
    FOR_LANES (team, i, 0, count)
        near_ties += AT(scores, i) >= second - POINT * s->match * NEAR_TIE && competes(own, chosen, i);
    near_ties = team_sum(team, near_ties);
    return (Suboptimal){
        .lead = AT(scores, chosen) - second, .count = near_ties, .score = team_max(team, best)};
}

/* 10 log10(n), to the nearest 3 or so. */
KERNEL_FUNCTION int32_t decibels(int32_t n) {
    return 3 * (63 - leading_zeros((uint64_t)max32(n, 1) * max32(n, 1))) / 2;
}

/* How far an alignment falls short of a perfect one for so many bases, beyond what is tolerated. Negative if
 * it is better. */
KERNEL_FUNCTION int32_t excess_loss(const Scoring *s, const Candidate *candidate, int32_t bases) {
    const int32_t aligned = candidate->end - candidate->start;
    return s->match * aligned - candidate->score + s->match * (bases - aligned) / CLIP_LOSS_RATIO -
           s->match * bases / TOLERATED_LOSS_RATIO;
}

/* A read whose true locus is missing goes to the nearest other copy of its repeat, and leads the next copy by
 * chance. So a lead counts in full only if it is large beside the excess loss. It counts less the more seeds
 * were too repetitive to follow. Even one suboptimal alignment costs 3: a lead of one mismatch is wrong once
 * in 500 times. */
KERNEL_FUNCTION int32_t short_read_mapq(const Scoring *s, Suboptimal suboptimal, int32_t excess,
                                        int32_t repetitive_fraction) {
    const int32_t lead = min32(suboptimal.lead, POINT * s->match * MAX_SHORT_READ);
    if (lead <= 0) return 0;
    const int32_t trusted = FRACTION_ONE * lead / (lead + EXCESS_LOSS_WEIGHT * POINT * max32(excess, 0));
    const int32_t from_lead =
        (MAPQ_PER_MATCH * lead * trusted / FRACTION_ONE + POINT * s->match / 2) / (POINT * s->match);
    const int32_t mapq = min32(from_lead - decibels(suboptimal.count + 1), MAX_MAPQ);
    return max32(mapq * (FRACTION_ONE - repetitive_fraction) / FRACTION_ONE, 0);
}

KERNEL_FUNCTION int32_t long_read_mapq(const Scoring *s, Suboptimal suboptimal, int32_t limit) {
    const int32_t from_lead = suboptimal.lead / POINT * MAPQ_PER_DIFFERENCE / (s->match + s->mismatch);
    return max32(min32(from_lead - decibels(suboptimal.count), limit), 0);
}

/* What a short read's MAPQ depends on besides its suboptimal alignments. */
typedef struct {
    int32_t excess_loss, repetitive_fraction;
} MapqDiscounts;

/* Sets the MAPQ and the suboptimal score of a mapping, as mapping_at() gives it. */
KERNEL_FUNCTION Mapping rate_mapping(Team team, const Batch *batch, const Mate *own, Mapping mapping,
                                     Suboptimal suboptimal, MapqDiscounts discounts) {
    const Mapper *mapper = &batch->mapper;
    if (mapping.candidate < 0) return mapping;
    const Candidate *candidate = &AT(own->candidates, mapping.candidate);
    const int32_t limit = own->read.is_long
                              ? AT(batch->long_alignments, candidate->of_long_read.alignment).mapq_limit
                              : MAX_MAPQ;
    if (is_end_to_end(mapper) && !own->read.is_long)
        suboptimal.lead = suboptimal.lead * END_TO_END_LEAD_PERCENT / 100;
    mapping.mapq =
        (uint8_t)(own->read.is_long ? long_read_mapq(&mapper->long_scoring, suboptimal, limit)
                                    : short_read_mapq(&mapper->scoring, suboptimal, discounts.excess_loss,
                                                      discounts.repetitive_fraction));
    mapping.suboptimal_score = suboptimal.score;
    if (takes_notes(team, &batch->notebook))
        new_note(&batch->notebook, &own->read, NOTE_MAPQ)->mapq =
            (MapqNote){.candidate = mapping.candidate,
                       .role = (Role)mapping.role,
                       .lead = suboptimal.lead,
                       .suboptimal = suboptimal.count,
                       .excess_loss = max32(discounts.excess_loss, 0),
                       .repetitive_fraction = discounts.repetitive_fraction,
                       .limit = limit,
                       .mapq = mapping.mapq};
    return mapping;
}

#endif
