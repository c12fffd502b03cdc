/* A read's further mappings, after its primary: the places that explain its other bases, and the
 * near-equal rivals of each. */
#ifndef KERNELS_MAP_SELECT_SUPPLEMENTARY_H
#define KERNELS_MAP_SELECT_SUPPLEMENTARY_H

#include "kernels/map/select/mapq.h"

typedef enum { PLACE_FREE, PLACE_BESIDE, PLACE_SETTLED } PlaceState; /* beside the part in hand */

typedef struct {
    const Batch *batch;
    uint32_t item;
    Mate own;
    I32View merits; /* in 16ths, whatever the mate does */
    ByteView states;
    uint32_t last; /* mapping in the list; true on the leading lane only */
    int32_t alternates_left;
} Lister;

KERNEL_FUNCTION size_t listing_scratch_size(void) {
    return SCRATCH_SIZE(I32, MAX_PLACES) + SCRATCH_SIZE(Byte, MAX_PLACES);
}

KERNEL_FUNCTION void list_mapping(Team team, Lister *lister, Mapping mapping) {
    const Batch *batch = lister->batch;
    if (!team_leads(team)) return;
    const uint32_t slot = batch->read_count + atomic_add(&AT(batch->use, 0).further_mappings, 1);
    if (slot >= batch->mappings.length) return;
    mapping.read = lister->item;
    AT(batch->mappings, slot) = mapping;
    AT(batch->mappings, lister->last).next = slot;
    lister->last = slot;
}

/* Settles and returns the best place in a state that scores at least `least`, or -1. */
KERNEL_FUNCTION int32_t take_best(Team team, const Lister *lister, PlaceState state, int32_t least,
                                  bool shadowed_too) {
    int64_t best = INT64_MIN;
    FOR_LANES (team, i, 0, (int32_t)lister->states.length) {
        const Place *place = &AT(lister->own.places, i);
        if (AT(lister->states, i) == state && place->score >= least && (shadowed_too || !place->shadowed))
            best = max64(best, place_key(&lister->own, i, AT(lister->merits, i)));
    }
    best = team_max64(team, best);
    if (best != INT64_MIN && team_leads(team)) AT(lister->states, ranked_index(best)) = PLACE_SETTLED;
    team_sync(team);
    return best != INT64_MIN ? ranked_index(best) : -1;
}

KERNEL_FUNCTION void list_as(Team team, Lister *lister, int32_t place, Role role) {
    Mapping mapping = rate_place(team, lister->batch, &lister->own, lister->merits, place, 0,
                                 AT(lister->batch->searches, lister->item).unread);
    mapping.role = (uint8_t)role;
    list_mapping(team, lister, mapping);
}

/* Settles every place that explains the part's bases, and lists those that are near enough. */
KERNEL_FUNCTION void list_alternates(Team team, Lister *lister, int32_t chosen) {
    const Mapper *mapper = &lister->batch->mapper;
    const Mate *own = &lister->own;
    const Place *part = &AT(own->places, chosen);
    const int32_t least = max32((int32_t)((int64_t)part->score * mapper->alternates.share / 100),
                                min_score_for(mapper, &own->read));
    int32_t near = 0;
    FOR_LANES (team, i, 0, (int32_t)own->places.length) {
        const Place *place = &AT(own->places, i);
        if (AT(lister->states, i) == PLACE_BESIDE) AT(lister->states, i) = PLACE_SETTLED;
        if (AT(lister->states, i) != PLACE_FREE || !explain_same_bases(part, place, own->read.length))
            continue;
        const bool is_near = place->score >= least && !same_place(part, place, own->read.length);
        AT(lister->states, i) = is_near ? PLACE_BESIDE : PLACE_SETTLED;
        near += is_near && !place->shadowed;
    }
    const bool too_many = team_sum(team, near) > lister->alternates_left && mapper->alternates.all_or_none;
    for (bool first = true; first || (!too_many && lister->alternates_left > 0); first = false) {
        const int32_t next = take_best(team, lister, PLACE_BESIDE, least, true);
        if (next < 0) return;
        if (first && AT(own->places, next).shadowed && AT(own->places, next).score > part->score) {
            list_as(team, lister, next, ROLE_ON_ALT);
        } else if (!too_many && lister->alternates_left > 0) {
            list_mapping(team, lister, mapping_at(next, ROLE_ALTERNATE));
            lister->alternates_left--;
        }
    }
}

/* Stores the primary, and the list that follows it. */
KERNEL_FUNCTION void list_mappings(Team team, const Batch *batch, uint32_t item, Mapping primary) {
    const Mapper *mapper = &batch->mapper;
    const Mate own = mate_at(batch, item);
    primary.read = item;
    if (team_leads(team)) AT(batch->mappings, item) = primary;
    if (primary.place < 0 || own.places.length == 1) return;
    const I32View merits = SCRATCH(I32, &team, own.places.length);
    Lister lister = {
        batch, item, own, merits, SCRATCH(Byte, &team, own.places.length), item, mapper->alternates.most};
    team_sync(team);
    FOR_LANES (team, i, 0, (int32_t)own.places.length) {
        AT(merits, i) = POINT * merit_of(scoring_for(mapper, &own.read), &AT(own.places, i), own.read.length);
        AT(lister.states, i) = PLACE_FREE;
    }
    for (int32_t part = primary.place;;) {
        list_alternates(team, &lister, part);
        part = take_best(team, &lister, PLACE_FREE, min_score_for(mapper, &own.read), false);
        if (part < 0) return;
        list_as(team, &lister, part, ROLE_SUPPLEMENTARY);
    }
}

#endif
