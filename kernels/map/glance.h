/* A first look at a read, through a few seeds that lie end to end.
 *
 * One difference spoils only one of them. So if every hit of n such seeds is followed, a place that is still
 * unseen has at least n differences. For most reads that puts it too far behind the best to matter, and
 * proves a thorough search needless. */
#ifndef KERNELS_MAP_GLANCE_H
#define KERNELS_MAP_GLANCE_H

#include "kernels/map/look_up.h"

enum {
    GLANCE_SEED = 24,      /* bases, about. Longer ones are rarer, but a read has fewer. */
    GLANCE_HITS = 64,      /* a seed with more whole matches is passed over */
    GLANCE_NEIGHBOURS = 8, /* partial matches are followed if so few, for XS and XA */
};

/* Fewer than two groups prove nothing, and then there are none. */
KERNEL_FUNCTION Seeds end_to_end(const Index *index, Seeds seeds) {
    const int32_t room = seeds.read_length - index->stride + 1;
    const int32_t groups =
        min32(max32(room / GLANCE_SEED, 2), room / max32(index->seed_length, index->stride));
    seeds.per_strand = groups < 2 ? 0 : groups * index->stride;
    seeds.longest = seeds.spacing = room / max32(groups, 1);
    return seeds;
}

/* A place is met only by seeds of its own strand that are in step with the stride, so the poorest such set
 * counts. */
KERNEL_FUNCTION int32_t seeds_followed_in_full(Team team, const Seeds *seeds, int32_t stride) {
    int32_t fewest = INT32_MAX;
    FOR_LANES (team, set, 0, 2 * stride) {
        const int32_t strand_start = set % 2 * seeds->per_strand;
        int32_t full = 0;
        for (int32_t i = set / 2; i < seeds->per_strand; i += stride)
            full += AT(seeds->all, strand_start + i).count <= GLANCE_HITS;
        fewest = min32(fewest, full);
    }
    return team_min(team, fewest);
}

/* Returns the least that a place which is still unseen must lose, against a perfect one. */
KERNEL_FUNCTION int32_t glance(Team team, Shortlist *list, Seeds every_seed) {
    const Mapper *mapper = &list->batch->mapper;
    const Seeds seeds = end_to_end(&mapper->index, every_seed);
    look_up_seeds(team, &mapper->index, &seeds);
    const int32_t differences = seeds_followed_in_full(team, &seeds, mapper->index.stride);
    FOR_LANES (team, i, 0, seed_count(&seeds)) {
        Seed *seed = &AT(seeds.all, i);
        seed->hits_end = (uint16_t)(all_hits(seed) <= GLANCE_NEIGHBOURS ? all_hits(seed)
                                    : seed->count <= GLANCE_HITS        ? seed->count
                                                                        : 0);
    }
    follow_hits(team, list, &seeds, allot_hits(team, &seeds, 0), 0, 0);
    team_sync(team);
    return differences * cheapest_difference(&mapper->scoring);
}

#endif
