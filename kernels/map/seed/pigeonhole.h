/* A first look at a read, through a few seeds that lie end to end.
 *
 * One difference spoils only one of them. So if every hit of n such seeds is followed, a place that is still
 * unseen has at least n differences. For most reads that puts it too far behind the best to matter, and
 * proves a thorough search needless. */
#ifndef KERNELS_MAP_SEED_PIGEONHOLE_H
#define KERNELS_MAP_SEED_PIGEONHOLE_H

#include "kernels/map/seed/look_up.h"

enum {
    GLANCE_SEED = 24,      /* bases, about. Longer ones are rarer, but a read has fewer. */
    GLANCE_HITS = 64,      /* a seed with more whole matches is passed over */
    GLANCE_NEIGHBOURS = 8, /* partial matches are followed if so few, for XS and XA */
    SURE_LEAD = 10,        /* in matches; it gives about the highest MAPQ */
    LEAD_OVER_CROWD = 15,  /* the same, over a thousand rivals */
};

/* Fewer than two groups prove nothing, and then there are none. */
KERNEL_FUNCTION Seeds end_to_end(const Index *index, Seeds seeds) {
    const int32_t room = seeds.read_length - index->stride + 1;
    const int32_t shortest = max32(index->seed_length, index->stride);
    const int32_t groups = room < 2 * shortest ? 0 : max32(room / max32(GLANCE_SEED, shortest), 2);
    seeds.per_strand = groups * index->stride;
    seeds.longest = room / max32(groups, 1);
    seeds.skipped = seeds.longest - index->stride;
    return seeds;
}

/* Fewer for a long read on a sparse index, whose many seeds could give more hits than `hits_end` can count.
 */
KERNEL_FUNCTION uint32_t most_hits_each(const Seeds *seeds) {
    return (uint32_t)min32(GLANCE_HITS, UINT16_MAX / max32(seed_count(seeds), 1));
}

/* A place is met only by seeds of its own strand that are in step with the stride, so the poorest such set
 * counts. */
KERNEL_FUNCTION int32_t seeds_followed_in_full(Team team, const Seeds *seeds, int32_t stride) {
    int32_t fewest = INT32_MAX;
    FOR_LANES (team, set, 0, 2 * stride) {
        const int32_t strand_start = set % 2 * seeds->per_strand;
        int32_t full = 0;
        for (int32_t i = set / 2; i < seeds->per_strand; i += stride)
            full += AT(seeds->all, strand_start + i).count <= most_hits_each(seeds);
        fewest = min32(fewest, full);
    }
    return team_min(team, fewest);
}

/* What a place loses against a perfect one. */
typedef struct {
    int32_t best;   /* so far */
    int32_t unseen; /* at least */
    bool in_crowd;  /* a seed was passed over */
} Losses;

/* One on an ALT contig does not count, as the read belongs to the primary assembly even where that fits
 * worse. */
KERNEL_FUNCTION int32_t least_loss(Team team, Shortlist *list) {
    const Mapper *mapper = &list->batch->mapper;
    const int32_t best = shortlist_best(team, list), perfect = mapper->scoring.match * list->read->length;
    if (best < 0) return perfect;
    const Anchor anchor = listed_anchor(list, best);
    const Scoring along_strand = turned(mapper->scoring, anchor.reverse);
    if (is_alt(mapper, contig_at(&mapper->reference, anchor.diagonal + anchor.core))) return perfect;
    return perfect - anchor.score + clip_cost(&along_strand, anchor.start, anchor.end, list->read->length);
}

KERNEL_FUNCTION bool is_settled(const Scoring *s, Losses losses) {
    return losses.unseen >= losses.best + s->match * (losses.in_crowd ? LEAD_OVER_CROWD : SURE_LEAD);
}

KERNEL_FUNCTION Losses glance(Team team, Shortlist *list, Seeds every_seed) {
    const Mapper *mapper = &list->batch->mapper;
    const Seeds seeds = end_to_end(&mapper->index, every_seed);
    look_up_seeds(team, &mapper->index, &seeds);
    const int32_t differences = seeds_followed_in_full(team, &seeds, mapper->index.stride);
    FOR_LANES (team, i, 0, seed_count(&seeds)) {
        Seed *seed = &AT(seeds.all, i);
        seed->hits_end = (uint16_t)(all_hits(seed) <= GLANCE_NEIGHBOURS     ? all_hits(seed)
                                    : seed->count <= most_hits_each(&seeds) ? seed->count
                                                                            : 0);
    }
    follow_hits(team, list, &seeds, allot_hits(team, &seeds, 0), 0, 0);
    return (Losses){least_loss(team, list), differences * cheapest_difference(&mapper->scoring),
                    differences * mapper->index.stride < seeds.per_strand};
}

#endif
