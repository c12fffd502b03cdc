/* Mate rescue: where a good place has no partner, looks for one in the window that the insert size
 * allows. In so small a window short seeds are enough, so this finds mates that are too divergent
 * or too repetitive for the index. */
#ifndef KERNELS_MAP_SELECT_RESCUE_H
#define KERNELS_MAP_SELECT_RESCUE_H

#include "kernels/map/seed/shortlist.h"
#include "kernels/map/select/pairing.h"

enum {
    MAX_RESCUES = 16, /* windows searched for each mate */
    RESCUE_SEED = 8,  /* bases, which make 32 bits */
    RESCUE_STRIDE = 2,
    RESCUE_TABLE_BITS = 9,
};

KERNEL_FUNCTION size_t rescue_scratch_size(const Batch *batch) {
    const size_t searching = SCRATCH_SIZE(U32, 1 << RESCUE_TABLE_BITS) + shortlist_scratch_size();
    return searching > placing_scratch_size(batch) ? searching : placing_scratch_size(batch);
}

KERNEL_FUNCTION uint32_t rescue_seed_at(U64View words, uint64_t position) {
    return (uint32_t)(bases_at(words, position) >> 32);
}
KERNEL_FUNCTION uint32_t rescue_slot(uint32_t seed) { return seed * 0x9e3779b1U >> (32 - RESCUE_TABLE_BITS); }

/* Maps a seed's slot to one more than its last position in the read, or 0. */
KERNEL_FUNCTION U32View tabulate_seeds(Team *team, Sequence read) {
    const U32View table = SCRATCH(U32, team, 1 << RESCUE_TABLE_BITS);
    FOR_LANES (*team, slot, 0, 1 << RESCUE_TABLE_BITS) AT(table, slot) = 0;
    team_sync(*team);
    FOR_LANES (*team, i, 0, read.length - RESCUE_SEED + 1)
        atomic_max(&AT(table, rescue_slot(rescue_seed_at(read.words, (uint32_t)i))), (uint32_t)i + 1);
    team_sync(*team);
    return table;
}

/* Where a proper partner of the place must lie. */
KERNEL_FUNCTION Interval partner_window(const Mapper *mapper, const Place *place, int32_t mate_length) {
    const InsertSize *size = &mapper->insert_size;
    const Interval contig = AT(mapper->reference.contigs, place->contig);
    const int64_t start =
        place->anchor.reverse ? place->span.end - size->high : place->span.start + size->low - mate_length;
    const int64_t end = start + size->high - size->low + mate_length;
    return (Interval){max64(start, contig.start), min64(end, contig.end)};
}

/* Finds the read's anchors in a window, on one strand. */
KERNEL_FUNCTION int32_t anchors_in_window(Team team, const Batch *batch, const Read *read, Interval window,
                                          bool reverse, AnchorView anchors) {
    const Sequence strand = strand_of(batch, read, reverse);
    const U32View table = tabulate_seeds(&team, strand);
    Shortlist list = shortlist_start(&team, batch, read, WINDOW_CHANCE * batch->mapper.scoring.match);
    const int32_t seeds = (int32_t)(window.end - window.start - RESCUE_SEED + RESCUE_STRIDE) / RESCUE_STRIDE;
    FOR_ROUNDS (team, i, seeds) {
        const int64_t position = window.start + (int64_t)min32(i, seeds - 1) * RESCUE_STRIDE;
        const uint32_t seed = rescue_seed_at(reference_bases(&batch->mapper.reference), (uint64_t)position);
        const uint32_t entry = AT(table, rescue_slot(seed));
        const bool hit = entry > 0 && rescue_seed_at(strand.words, entry - 1) == seed;
        shortlist_offer(team, &list, hit ? locus_of(position - (entry - 1), reverse) : -1);
    }
    return shortlist_finish(team, &list, anchors);
}

KERNEL_FUNCTION int32_t best_pair_score(Team team, const Mapper *mapper, const Mate *own, const Mate *mate) {
    const int32_t unpaired = unpaired_score(team, mapper, mate);
    int32_t best = 0;
    FOR_LANES (team, i, 0, (int32_t)own->places.length)
        best = max32(best, pair_score(mapper, own, i, mate, unpaired));
    return team_max(team, best);
}

/* Looks for the read `lost` beside its mate's best places, while a find could win or rival the
 * best pair so far. */
KERNEL_FUNCTION void rescue_read(Team team, const Batch *batch, uint32_t lost, const Mate *guide) {
    const Mapper *mapper = &batch->mapper;
    Mate found = mate_at(batch, lost);
    const int32_t merit_to_matter = best_merit(team, mapper, &found) - mapper->unpaired_penalty -
                                    mapper->scoring.match * RIVAL_MARGIN / 2;
    PlaceList places = {places_of(batch, lost, MAX_PLACES), (int32_t)found.places.length,
                        max32(merit_to_matter, 0), 0};
    const int32_t to_rival =
        best_pair_score(team, mapper, guide, &found) / POINT - mapper->scoring.match * RIVAL_MARGIN / 2;
    const int32_t best_unseen =
        mapper->scoring.match * found.read.length - AT(batch->searches, lost).unseen_loss;
    const int32_t least_merit =
        max32(to_rival - best_unseen, best_merit(team, mapper, guide) - mapper->unpaired_penalty);
    int64_t key = INT64_MAX;
    for (int rescues = 0; rescues < MAX_RESCUES;) {
        key = best_place_below(team, mapper, guide, key);
        if (ranked_score(key) < least_merit) break;
        const Place *place = &AT(guide->places, ranked_index(key));
        if (partner_score(mapper, place, &found) >= unpaired_score(team, mapper, &found)) continue;
        const int32_t anchors =
            anchors_in_window(team, batch, &found.read, partner_window(mapper, place, found.read.length),
                              !place->anchor.reverse, anchors_of(batch, lost, MAX_ANCHORS));
        place_anchors(team, batch, &found.read, anchors_of(batch, lost, anchors), &places);
        found.places = places_of(batch, lost, places.count);
        rescues++;
    }
    if (team_leads(team)) AT(batch->searches, lost).places = places.count;
    team_sync(team);
}

KERNEL_FUNCTION void rescue_mates(Team team, const Batch *batch, uint32_t item) {
    if (AT(batch->reads, item).mate <= 0 || AT(batch->reads, item).is_long ||
        AT(batch->reads, item + 1).is_long)
        return;
    for (uint32_t side = 0; side < 2; side++) {
        const Mate guide = mate_at(batch, item + side);
        rescue_read(team, batch, item + 1 - side, &guide);
    }
}

#endif
