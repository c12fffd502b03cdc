/* Picks each read's primary place.
 *
 * A place counts for the best pair that it could be part of. So a read in a repeat is as sure as
 * its mate makes it, and a single read is the case of a mate that adds nothing. */
#ifndef KERNELS_MAP_SELECT_PRIMARY_H
#define KERNELS_MAP_SELECT_PRIMARY_H

#include "kernels/map/select/supplementary.h"

KERNEL_FUNCTION size_t choosing_scratch_size(void) { return listing_scratch_size(); }

/* Chooses for `own`. If the mate has chosen already, `settled` holds that place alone. */
KERNEL_FUNCTION Mapping choose_place(Team team, const Batch *batch, const Mate *own, const Mate *mate,
                                     const Mate *settled, int32_t unread) {
    const Mapper *mapper = &batch->mapper;
    if (own->places.length == 0) return mapping_at(-1, ROLE_PRIMARY);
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
    return rate_place(team, batch, own, scores, ranked_index(team_max64(team, best)), unpaired, unread);
}

KERNEL_FUNCTION Mapping unless_too_weak(const Mapper *mapper, const Mate *own, Mapping mapping) {
    const bool weak = mapping.place >= 0 && !mapping.proper_pair &&
                      AT(own->places, mapping.place).score < min_score_for(mapper, &own->read);
    return weak ? mapping_at(-1, ROLE_PRIMARY) : mapping;
}

/* Mates that overlap share their bases, and so also a chance match. Two weak places do not vouch for each
 * other. */
KERNEL_FUNCTION void doubt_weak_pair(const Mapper *mapper, int32_t best_score, Mapping *a, Mapping *b) {
    const int32_t matches = best_score / mapper->scoring.match;
    if (matches >= SURE_MATCHES) return;
    const int32_t most = max32(MAPQ_PER_MATCH * (matches - mapper->index.seed_length - CHANCE_MARGIN), 0);
    a->mapq = (uint8_t)min32(a->mapq, most);
    b->mapq = (uint8_t)min32(b->mapq, most);
}

KERNEL_FUNCTION void choose_for_single(Team team, const Batch *batch, uint32_t item) {
    const Mate own = mate_at(batch, item), nobody = {own.read, places_of(batch, item, 0)};
    const Mapping mapping =
        choose_place(team, batch, &own, &nobody, &nobody, AT(batch->searches, item).unread);
    list_mappings(team, batch, item, unless_too_weak(&batch->mapper, &own, mapping));
}

KERNEL_FUNCTION void choose_for_pair(Team team, const Batch *batch, uint32_t item) {
    const Mapper *mapper = &batch->mapper;
    const Mate first = mate_at(batch, item), second = mate_at(batch, item + 1);
    const int32_t unread = min32(AT(batch->searches, item).unread, AT(batch->searches, item + 1).unread);
    Mapping a = choose_place(team, batch, &first, &second, &second, unread);
    const Mate settled = {first.read, VIEW(Place, first.places, max32(a.place, 0), a.place >= 0)};
    Mapping b = choose_place(team, batch, &second, &first, &settled, unread);
    a.proper_pair = b.proper_pair =
        a.place >= 0 && b.place >= 0 &&
        is_proper(mapper, insert_between(&AT(first.places, a.place), &AT(second.places, b.place)));
    if (a.proper_pair)
        doubt_weak_pair(mapper, max32(AT(first.places, a.place).score, AT(second.places, b.place).score), &a,
                        &b);
    list_mappings(team, batch, item, unless_too_weak(mapper, &first, a));
    list_mappings(team, batch, item + 1, unless_too_weak(mapper, &second, b));
}

KERNEL_FUNCTION void choose_places(Team team, const Batch *batch, uint32_t item) {
    const int32_t mate = batch->mapper.pairs ? AT(batch->reads, item).mate : 0;
    if (mate == 0) choose_for_single(team, batch, item);
    if (mate > 0) choose_for_pair(team, batch, item);
}

#endif
