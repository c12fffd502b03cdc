/* Picks each read's place and its MAPQ.
 *
 * A place counts for the best pair that it could be part of. So a read in a repeat is as sure as
 * its mate makes it, and a single read is the case of a mate that adds nothing. */
#ifndef KERNELS_MAP_CHOOSE_H
#define KERNELS_MAP_CHOOSE_H

#include "kernels/map/pair.h"

enum {
    MAX_MAPQ = 60,
    MAPQ_PER_MATCH = 6, /* a factor of 4 in likelihood, as a Phred score */
    CHANCE_MARGIN = 2,  /* in matches; chance alone gives places this much better than a seed */
};

/* The places that compete with the chosen one. */
typedef struct {
    int32_t lead;  /* over the best of them, in 16ths */
    int32_t crowd; /* how many are about as good as that one */
    int32_t score; /* the best alignment score among them */
} Rivals;

/* Parts of a chimeric read do not compete. */
KERNEL_FUNCTION bool explain_same_bases(const Place *a, const Place *b, int32_t length) {
    const bool flip = a->anchor.reverse != b->anchor.reverse;
    const int32_t start = flip ? length - b->end : b->start, end = flip ? length - b->start : b->end;
    return 2 * (min32(a->end, end) - max32(a->start, start)) >= min32(a->end - a->start, end - start);
}

KERNEL_FUNCTION bool is_rival(const Mate *own, int32_t chosen, int32_t i) {
    const Place *a = &AT(own->places, chosen), *b = &AT(own->places, i);
    return !same_place(a, b, own->read.length) && explain_same_bases(a, b, own->read.length);
}

KERNEL_FUNCTION Rivals survey_rivals(Team team, const Mapper *mapper, const Mate *own, I32View scores,
                                     int32_t chosen, int32_t unpaired) {
    const Scoring *s = &mapper->scoring;
    const int32_t count = (int32_t)own->places.length;
    int32_t second =
        POINT * (s->match * (mapper->index.seed_length + CHANCE_MARGIN) - 2 * s->end_bonus) + unpaired;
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
 * its seeds were left unread. */
KERNEL_FUNCTION int32_t mapping_quality(const Scoring *s, const Place *place, Rivals rivals, int32_t unread) {
    const int32_t identity =
        min32(256 * place->score / (s->match * max32(place->end - place->start, 1)) + 16, 256);
    const int32_t from_lead =
        (MAPQ_PER_MATCH * rivals.lead * identity / 256 + POINT * s->match / 2) / (POINT * s->match);
    const int32_t quality = min32(from_lead - decibels(rivals.crowd), MAX_MAPQ);
    return max32(quality * (256 - unread) / 256, 0);
}

KERNEL_FUNCTION size_t choosing_scratch_size(void) { return SCRATCH_SIZE(I32, MAX_PLACES); }

/* Chooses for `own`. If the mate has chosen already, `settled` holds that place alone. */
KERNEL_FUNCTION Mapping choose_place(Team team, const Mapper *mapper, const Mate *own, const Mate *mate,
                                     const Mate *settled, int32_t unread) {
    Mapping mapping = {-1, 0, 0, false, false, 0, 0, 0, 0, 0, 0, 0, 0};
    if (own->places.length == 0) return mapping;
    const I32View scores = SCRATCH(I32, &team, own->places.length);
    const int32_t unpaired = unpaired_score(team, mapper, mate),
                  unpaired_as_settled = unpaired_score(team, mapper, settled);
    int64_t best = INT64_MIN;
    FOR_LANES (team, i, 0, (int32_t)own->places.length) {
        AT(scores, i) = pair_score(mapper, own, i, mate, unpaired);
        best = max64(best,
                     place_key(own, i,
                               settled == mate ? AT(scores, i)
                                               : pair_score(mapper, own, i, settled, unpaired_as_settled)));
    }
    mapping.place = ranked_index(team_max64(team, best));
    const Rivals rivals = survey_rivals(team, mapper, own, scores, mapping.place, unpaired);
    mapping.mapq = mapping_quality(&mapper->scoring, &AT(own->places, mapping.place), rivals, unread);
    mapping.runner_up_score = rivals.score;
    return mapping;
}

KERNEL_FUNCTION int32_t chosen_score(const Mate *mate, const Mapping *mapping) {
    return mapping->place < 0 ? 0 : AT(mate->places, mapping->place).score;
}

KERNEL_FUNCTION void choose_for_single(Team team, const Batch *batch, uint32_t item) {
    const Mate own = mate_at(batch, item), nobody = {own.read, places_of(batch, item, 0)};
    Mapping mapping =
        choose_place(team, &batch->mapper, &own, &nobody, &nobody, AT(batch->searches, item).unread);
    if (chosen_score(&own, &mapping) < batch->mapper.min_score) mapping.place = -1;
    if (team_leads(team)) AT(batch->mappings, item) = mapping;
}

KERNEL_FUNCTION void choose_for_pair(Team team, const Batch *batch, uint32_t item) {
    const Mapper *mapper = &batch->mapper;
    const Mate first = mate_at(batch, item), second = mate_at(batch, item + 1);
    const int32_t unread = min32(AT(batch->searches, item).unread, AT(batch->searches, item + 1).unread);
    Mapping a = choose_place(team, mapper, &first, &second, &second, unread);
    const Mate settled = {first.read, VIEW(Place, first.places, max32(a.place, 0), a.place >= 0)};
    Mapping b = choose_place(team, mapper, &second, &first, &settled, unread);

    const bool proper =
        a.place >= 0 && b.place >= 0 &&
        is_proper(mapper, insert_between(&AT(first.places, a.place), &AT(second.places, b.place)));
    a.proper_pair = b.proper_pair = proper;
    if (!proper && chosen_score(&first, &a) < mapper->min_score) a.place = -1;
    if (!proper && chosen_score(&second, &b) < mapper->min_score) b.place = -1;
    if (!team_leads(team)) return;
    AT(batch->mappings, item) = a;
    AT(batch->mappings, item + 1) = b;
}

KERNEL_FUNCTION void choose_places(Team team, const Batch *batch, uint32_t item) {
    const int32_t mate = AT(batch->reads, item).mate;
    if (mate == 0) choose_for_single(team, batch, item);
    if (mate > 0) choose_for_pair(team, batch, item);
}

#endif
