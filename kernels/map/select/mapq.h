/* How sure a place is: by its lead over its rivals. */
#ifndef KERNELS_MAP_SELECT_MAPQ_H
#define KERNELS_MAP_SELECT_MAPQ_H

#include "kernels/map/select/pairing.h"

enum {
    MAPQ_PER_MATCH = 6, /* a factor of 4 in likelihood, as a Phred score */
    CHANCE_MARGIN = 2,  /* in matches; chance alone gives places this much better than a seed */
    /* For each base of a long read that tells two places apart. Less than even a noisy base's quality,
     * since the alignments of the rest may differ by chance. */
    MAPQ_PER_DIFFERENCE = 9,
};

/* The places that compete with the chosen one. */
typedef struct {
    int32_t lead;  /* over the best of them, in 16ths */
    int32_t crowd; /* how many are about as good as that one */
    int32_t score; /* the best alignment score among them */
} Rivals;

KERNEL_FUNCTION bool is_rival(const Mate *own, int32_t chosen, int32_t i) {
    const Place *a = &AT(own->places, chosen), *b = &AT(own->places, i);
    return !same_place(a, b, own->read.length) && explain_same_bases(a, b, own->read.length) &&
           (a->shadowed || !b->shadowed);
}

/* Each place's score has `unpaired` in it, or more if the mate adds more. */
KERNEL_FUNCTION Rivals survey_rivals(Team team, const Mapper *mapper, const Mate *own, I32View scores,
                                     int32_t chosen, int32_t unpaired) {
    const Scoring *s = &mapper->scoring;
    const int32_t count = (int32_t)own->places.length;
    int32_t second =
        POINT * (s->match * (mapper->index.seed_length + CHANCE_MARGIN) - both_bonuses(s)) + unpaired;
    int32_t best_score = 0, crowd = 0;
    FOR_LANES (team, i, 0, count) {
        if (!is_rival(own, chosen, i)) continue;
        second = max32(second, AT(scores, i));
        best_score = max32(best_score, AT(own->places, i).score);
    }
    second = team_max(team, second);
    FOR_LANES (team, i, 0, count)
        crowd += AT(scores, i) >= second - POINT * s->match * 2 && is_rival(own, chosen, i);
    return (Rivals){AT(scores, chosen) - second, team_sum(team, crowd), team_max(team, best_score)};
}

/* 10 log10(n), to the nearest 3 or so. */
KERNEL_FUNCTION int32_t decibels(int32_t n) {
    return 3 * (63 - leading_zeros((uint64_t)max32(n, 1) * max32(n, 1))) / 2;
}

/* The lead is trusted less the more the read differs even from its best place, and the more of
 * its seeds were left unread. Even one rival costs 3: a lead of one mismatch is wrong once in 500 times. */
KERNEL_FUNCTION int32_t short_read_quality(const Scoring *s, const Place *place, Rivals rivals,
                                           int32_t unread) {
    const int32_t identity =
        min32(256 * place->score / (s->match * max32(place->end - place->start, 1)) + 16, 256);
    const int32_t from_lead =
        (MAPQ_PER_MATCH * rivals.lead * identity / 256 + POINT * s->match / 2) / (POINT * s->match);
    const int32_t quality = min32(from_lead - decibels(rivals.crowd + 1), MAX_MAPQ);
    return max32(quality * (256 - unread) / 256, 0);
}

KERNEL_FUNCTION int32_t long_read_quality(const Scoring *s, const Part *part, Rivals rivals) {
    const int32_t from_lead = rivals.lead / POINT * MAPQ_PER_DIFFERENCE / (s->match + s->mismatch);
    return max32(min32(from_lead - decibels(rivals.crowd), part->mapq_limit), 0);
}

/* A primary mapping at a place, not yet traced. */
KERNEL_FUNCTION Mapping rate_place(Team team, const Batch *batch, const Mate *own, I32View scores,
                                   int32_t chosen, int32_t unpaired, int32_t unread) {
    const Mapper *mapper = &batch->mapper;
    const Place *place = &AT(own->places, chosen);
    const Rivals rivals = survey_rivals(team, mapper, own, scores, chosen, unpaired);
    Mapping mapping = mapping_at(chosen, ROLE_PRIMARY);
    mapping.mapq = (uint8_t)(own->read.is_long ? long_read_quality(&mapper->long_scoring,
                                                                   &AT(batch->parts, place->part), rivals)
                                               : short_read_quality(&mapper->scoring, place, rivals, unread));
    mapping.runner_up_score = rivals.score;
    return mapping;
}

#endif
