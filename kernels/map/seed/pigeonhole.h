/* The pigeonhole filter: a first search for a read, with a few seeds that lie end to end.
 *
 * One difference from the reference spoils only one of those seeds. So if every hit of n such seeds is
 * followed, an alignment that is still unseen has at least n differences. For most reads that puts it too far
 * behind the best to matter, and the search with every seed is skipped. */
#ifndef KERNELS_MAP_SEED_PIGEONHOLE_H
#define KERNELS_MAP_SEED_PIGEONHOLE_H

#include "kernels/map/seed/look_up.h"

enum {
    FILTER_SEED_LENGTH = 24,  /* about. Longer seeds are rarer, but a read has fewer. */
    FILTER_FULL_HITS = 64,    /* a seed with more is passed over, which bounds the filter's cost in repeats */
    FILTER_ALL_HITS = 8,      /* with this few, partial hits are followed too, for XS and XA */
    SURE_LEAD = 10,           /* in matches; it gives about the highest MAPQ */
    SURE_LEAD_IN_REPEAT = 15, /* in matches; it gives that even over a thousand suboptimal alignments */
};

/* Thins the seeds out. Fewer than two sets would prove nothing, so a very short read gets none. */
KERNEL_FUNCTION Seeds end_to_end(const Index *index, Seeds seeds) {
    const int32_t room = seeds.read_length - index->stride + 1;
    const int32_t shortest = max32(index->seed_length, index->stride);
    const int32_t sets = room < 2 * shortest ? 0 : max32(room / max32(FILTER_SEED_LENGTH, shortest), 2);
    seeds.per_strand = sets * index->stride;
    seeds.longest = room / max32(sets, 1);
    seeds.skipped = seeds.longest - index->stride;
    return seeds;
}

/* FILTER_FULL_HITS, or less for a read with so many seeds that `hits_end` could overflow. */
KERNEL_FUNCTION uint32_t most_hits_each(const Seeds *seeds) {
    return (uint32_t)min32(FILTER_FULL_HITS, UINT16_MAX / max32(seed_count(seeds), 1));
}

/* A locus is hit only by the seeds of its own strand and its own phase of the stride. So the bound rests on
 * the strand and phase with the fewest seeds that were followed in full. */
KERNEL_FUNCTION int32_t seeds_followed_in_full(Team team, const Seeds *seeds, int32_t stride) {
    int32_t fewest = INT32_MAX;
    FOR_LANES (team, phase, 0, 2 * stride) {
        const int32_t strand_start = phase % 2 * seeds->per_strand;
        int32_t full = 0;
        for (int32_t i = phase / 2; i < seeds->per_strand; i += stride)
            full += AT(seeds->all, strand_start + i).count <= most_hits_each(seeds);
        fewest = min32(fewest, full);
    }
    return team_min(team, fewest);
}

/* An alignment's loss is how far its score with clip penalties falls short of a perfect score. */
typedef struct {
    int32_t best;   /* of the best alignment so far */
    int32_t unseen; /* the least that any alignment still unseen has */
    bool in_repeat; /* a seed was passed over */
} Losses;

/* An alignment to an ALT contig does not count, as the read belongs to the primary assembly even where that
 * fits worse. */
KERNEL_FUNCTION int32_t least_loss(Team team, Shortlist *list) {
    const Mapper *mapper = &list->batch->mapper;
    const int32_t slot = shortlist_best(team, list), perfect = mapper->scoring.match * list->read->length;
    if (slot < 0) return perfect;
    const Ungapped best = listed_ungapped(list, slot);
    const Scoring along_strand = oriented(mapper->scoring, best.reverse);
    if (is_alt(mapper, contig_at(&mapper->reference, best.diagonal + best.pivot))) return perfect;
    return perfect - best.score + clip_penalty(&along_strand, best.start, best.end, list->read->length);
}

KERNEL_FUNCTION bool is_settled(const Scoring *s, Losses losses) {
    return losses.unseen >= losses.best + s->match * (losses.in_repeat ? SURE_LEAD_IN_REPEAT : SURE_LEAD);
}

/* Offers the filter's hits to the list. */
KERNEL_FUNCTION Losses run_pigeonhole_filter(Team team, Shortlist *list, Seeds every_seed) {
    const Mapper *mapper = &list->batch->mapper;
    const Seeds seeds = end_to_end(&mapper->index, every_seed);
    look_up_seeds(team, &mapper->index, &seeds);
    const int32_t differences = seeds_followed_in_full(team, &seeds, mapper->index.stride);
    FOR_LANES (team, i, 0, seed_count(&seeds)) {
        Seed *seed = &AT(seeds.all, i);
        seed->hits_end = (uint16_t)(all_hits(seed) <= FILTER_ALL_HITS       ? all_hits(seed)
                                    : seed->count <= most_hits_each(&seeds) ? seed->count
                                                                            : 0);
    }
    follow_hits(team, list, &seeds, allot_hits(team, list, &seeds, 0), 0, 0);
    const Losses losses = {.best = least_loss(team, list),
                           .unseen = differences * cheapest_difference(&mapper->scoring),
                           .in_repeat = differences * mapper->index.stride < seeds.per_strand};
    if (takes_notes(team, &list->batch->notebook))
        new_note(&list->batch->notebook, list->read, NOTE_FILTER)->filter =
            (FilterNote){losses.best, losses.unseen, is_settled(&mapper->scoring, losses)};
    return losses;
}

#endif
