/* How well a read's places go with its mate's. */
#ifndef KERNELS_MAP_SELECT_PAIRING_H
#define KERNELS_MAP_SELECT_PAIRING_H

#include "kernels/map/extend/candidates.h"

enum {
    POINT = 16, /* pair scores count in 16ths of an alignment score, to hold small insert costs */
    /* A score point is worth about a factor of 4 in likelihood, so an insert z deviations from the
     * mean costs z * z / (2 ln 4) points. This is that factor in 16ths. */
    INSERT_COST = 6,
    MAX_INSERT_COST = 6,         /* in matches; real libraries have heavier tails than a bell curve */
    WINDOW_CHANCE = 16,          /* in matches; what any read may score near a place, by chance */
    SHADOWED_MERIT = -(1 << 25), /* which no mate makes up for */
    NO_INSERT = INT32_MIN,
};

/* A read and its places. A single read's mate has none. */
typedef struct {
    Read read;
    PlaceView places;
} Mate;

KERNEL_FUNCTION Mate mate_at(const Batch *batch, uint32_t item) {
    return (Mate){AT(batch->reads, item), found_places(batch, item)};
}

KERNEL_FUNCTION int32_t merit_at(const Mapper *mapper, const Mate *mate, int32_t i) {
    const Place *place = &AT(mate->places, i);
    return place->shadowed ? SHADOWED_MERIT
                           : merit_of(scoring_for(mapper, &mate->read), place, mate->read.length);
}

KERNEL_FUNCTION int64_t place_key(const Mate *mate, int32_t i, int32_t score) {
    return ranking_key(score, &mate->read, AT(mate->places, i).span.start, i);
}

/* The key of the best place that ranks below `ceiling`, or INT64_MIN. */
KERNEL_FUNCTION int64_t best_place_below(Team team, const Mapper *mapper, const Mate *mate, int64_t ceiling) {
    int64_t best = INT64_MIN;
    FOR_LANES (team, i, 0, (int32_t)mate->places.length) {
        const int64_t key = place_key(mate, i, merit_at(mapper, mate, i));
        if (key < ceiling) best = max64(best, key);
    }
    return team_max64(team, best);
}

KERNEL_FUNCTION int32_t best_merit(Team team, const Mapper *mapper, const Mate *mate) {
    int32_t best = 0;
    FOR_LANES (team, i, 0, (int32_t)mate->places.length) best = max32(best, merit_at(mapper, mate, i));
    return team_max(team, best);
}

/* Negative if the mates face away from each other; NO_INSERT if they share a strand or no contig. */
KERNEL_FUNCTION int32_t insert_between(const Place *a, const Place *b) {
    if (a->contig != b->contig || a->anchor.reverse == b->anchor.reverse) return NO_INSERT;
    return (int32_t)(a->anchor.reverse ? a->span.end - b->span.start : b->span.end - a->span.start);
}

KERNEL_FUNCTION bool is_proper(const Mapper *mapper, int32_t insert) {
    return insert >= mapper->insert_size.low && insert <= mapper->insert_size.high;
}

/* In 16ths. */
KERNEL_FUNCTION int32_t insert_cost(const Mapper *mapper, int32_t insert) {
    const int32_t z_in_16ths =
        min32((int32_t)abs64(insert - mapper->insert_size.mean) * 16 / mapper->insert_size.deviation, 256);
    return mapper->scoring.match *
           min32(INSERT_COST * z_in_16ths * z_in_16ths / 256, MAX_INSERT_COST * POINT);
}

/* What the mate adds to a place as its proper partner, at best, in 16ths; INT32_MIN if it cannot be. */
KERNEL_FUNCTION int32_t partner_score(const Mapper *mapper, const Place *place, const Mate *mate) {
    int32_t best = INT32_MIN;
    for (int32_t j = 0; j < (int32_t)mate->places.length; j++) {
        const int32_t insert = insert_between(place, &AT(mate->places, j));
        if (is_proper(mapper, insert))
            best = max32(best, POINT * merit_at(mapper, mate, j) - insert_cost(mapper, insert));
    }
    return best;
}

/* What the mate adds by going to its own best place instead, or nowhere, in 16ths. */
KERNEL_FUNCTION int32_t unpaired_score(Team team, const Mapper *mapper, const Mate *mate) {
    const int32_t by_chance = mapper->scoring.match * WINDOW_CHANCE - both_bonuses(&mapper->scoring);
    return POINT * max32(best_merit(team, mapper, mate) - mapper->unpaired_penalty, by_chance);
}

/* The best score of any pair that has `own` at place i, in 16ths. */
KERNEL_FUNCTION int32_t pair_score(const Mapper *mapper, const Mate *own, int32_t i, const Mate *mate,
                                   int32_t unpaired) {
    return POINT * merit_at(mapper, own, i) +
           max32(partner_score(mapper, &AT(own->places, i), mate), unpaired);
}

typedef struct {
    Batch batch;
    I32Span inserts;
} MeasureArgs;

/* The read's best place, if no other comes near it. */
KERNEL_FUNCTION int32_t sure_place(Team team, const Mapper *mapper, const Mate *mate) {
    const int64_t best = best_place_below(team, mapper, mate, INT64_MAX),
                  second = best_place_below(team, mapper, mate, best);
    const int32_t margin = mapper->scoring.match + mapper->scoring.mismatch;
    return ranked_score(best) >= mapper->scoring.match * SURE_MATCHES &&
                   ranked_score(best) - margin >= ranked_score(second)
               ? ranked_index(best)
               : -1;
}

/* For each pair's first read, the insert if both mates are placed beyond doubt; else NO_INSERT. */
KERNEL_FUNCTION void measure_inserts(Team team, const MeasureArgs *args, uint32_t item) {
    int32_t insert = NO_INSERT;
    if (AT(args->batch.reads, item).mate > 0) {
        const Mate first = mate_at(&args->batch, item), second = mate_at(&args->batch, item + 1);
        const int32_t i = sure_place(team, &args->batch.mapper, &first),
                      j = sure_place(team, &args->batch.mapper, &second);
        if (i >= 0 && j >= 0) insert = insert_between(&AT(first.places, i), &AT(second.places, j));
    }
    if (team_leads(team)) AT(args->inserts, item) = insert;
}

#endif
