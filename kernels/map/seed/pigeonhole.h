/* The pigeonhole filter: a first search for a read, with a few seeds that lie end to end.
 *
 * One difference from the reference spoils only one of those seeds. So if every hit of n such seeds is
 * followed, an alignment that is still unseen has at least n differences. For most reads that puts it too far
 * behind the best to matter, and the search with every seed is skipped. The bound does not hold for a locus
 * with N in the reference, which costs less than a difference. */
#ifndef KERNELS_MAP_SEED_PIGEONHOLE_H
#define KERNELS_MAP_SEED_PIGEONHOLE_H

#include "kernels/map/seed/look_up.h"

enum {
    FILTER_PART = 25,         /* bases, or a few more. Longer parts have rarer seeds, but a read has fewer. */
    FILTER_FULL_HITS = 64,    /* a seed with more is passed over, which bounds the filter's cost in repeats */
    FILTER_ALL_HITS = 8,      /* with this few, partial hits are followed too, for XS and XA */
    SURE_LEAD = 10,           /* in matches; it gives about the highest MAPQ */
    SURE_LEAD_IN_REPEAT = 15, /* in matches; it gives that even over a thousand suboptimal alignments */
};

/* Cuts the read into equal parts, and keeps one set of seeds in each. A locus is hit by the seed of each set
 * that is in phase with the index's stride, and a gap changes that phase. So all seeds of a set lie within
 * its part, and no difference can spoil two sets. Fewer than two sets would prove nothing, so a very short
 * read gets none. */
KERNEL_FUNCTION Seeds end_to_end(const Index *index, Seeds seeds) {
    const int32_t least_part = index->seed_length + index->stride - 1;
    const int32_t sets =
        seeds.read_length < 2 * least_part ? 0 : max32(seeds.read_length / max32(FILTER_PART, least_part), 2);
    const int32_t part = seeds.read_length / max32(sets, 1);
    seeds.per_strand = sets * index->stride;
    seeds.longest = part - index->stride + 1;
    seeds.skipped = part - index->stride;
    return seeds;
}

/* FILTER_FULL_HITS, or less for a read with so many seeds that `hits_end` could overflow. */
KERNEL_FUNCTION uint32_t most_hits_each(const Seeds *seeds) {
    return (uint32_t)min32(FILTER_FULL_HITS, UINT16_MAX / max32(seed_count(seeds), 1));
}

KERNEL_FUNCTION int32_t part_length(const Seeds *seeds) { return seeds->skipped + (1 << seeds->stride_bits); }

/* The least that an alignment loses for each part in which it differs from the read. Besides a mismatch or a
 * gap in each, it could have one insertion across two parts, or clip whole parts. */
KERNEL_FUNCTION int32_t least_loss_each(const Scoring *s, int32_t part) {
    const int32_t across_two = (cost_of(s->insertion, 2) + 2 * s->match) / 2;
    return min32(min32(cheapest_difference(s), across_two), s->match * part);
}

/* The least that an alignment loses in one part of a strand if that part's seeds have not hit it. A part with
 * an N, or with a seed that was passed over, proves nothing. A part at an end can be clipped, which may cost
 * less. */
KERNEL_FUNCTION int32_t unseen_loss_in(const Shortlist *list, const Seeds *seeds, bool reverse, int32_t set) {
    const Scoring along_strand = oriented(list->batch->mapper.scoring, reverse), *s = &along_strand;
    const int32_t stride = 1 << seeds->stride_bits, part = part_length(seeds), first = set * stride;
    int32_t loss = least_loss_each(s, part);
    NOT_UNROLLED
    for (int32_t i = first; i < first + stride; i++)
        if (AT(seeds->all, reverse * seeds->per_strand + i).count > most_hits_each(seeds)) return 0;
    NOT_UNROLLED
    for (int32_t at = 0; at < part; at += BASES_PER_WORD)
        if (read_has_unknown_bases(
                bases_at(strand_of(list->batch, list->read, reverse).words, (uint32_t)(set * part + at)),
                part - at))
            return 0;
    if (first == 0) loss = min32(loss, s->match + s->start_bonus);
    return first + stride == seeds->per_strand ? min32(loss, s->match + s->end_bonus) : loss;
}

/* The bound of the weaker strand. */
KERNEL_FUNCTION int32_t least_unseen_loss(Team team, const Shortlist *list, const Seeds *seeds,
                                          bool *incomplete) {
    int32_t forward = 0, reverse = 0;
    bool void_part = false;
    FOR_LANES (team, i, 0, seed_count(seeds) >> seeds->stride_bits) {
        const int32_t loss = unseen_loss_in(list, seeds, i % 2, i / 2);
        forward += i % 2 ? 0 : loss;
        reverse += i % 2 ? loss : 0;
        void_part |= loss == 0;
    }
    *incomplete = team_any(team, void_part);
    forward = team_sum(team, forward);
    return min32(forward, team_sum(team, reverse));
}

/* An alignment's loss is how far its score with clip penalties falls short of a perfect score. */
typedef struct {
    int32_t best;   /* of the best alignment so far */
    int32_t unseen; /* the least that any alignment still unseen has */
    bool in_repeat; /* some part of the read proves nothing */
} Losses;

/* An alignment to an ALT contig does not count, as the read belongs to the primary assembly even where that
 * fits worse. */
KERNEL_FUNCTION int32_t least_loss(const Shortlist *list) {
    const Mapper *mapper = &list->batch->mapper;
    const int32_t perfect = mapper->scoring.match * list->read->length;
    if (list->count == 0) return perfect;
    const Ungapped best = listed_ungapped(list, 0);
    const Scoring along_strand = oriented(mapper->scoring, best.reverse);
    if (is_alt(mapper, contig_at(&mapper->reference, best.diagonal + best.pivot))) return perfect;
    return perfect - best.score + clip_penalty(&along_strand, best.start, best.end, list->read->length);
}

KERNEL_FUNCTION bool is_settled(const Scoring *s, Losses losses) {
    return losses.unseen >= losses.best + s->match * (losses.in_repeat ? SURE_LEAD_IN_REPEAT : SURE_LEAD);
}

KERNEL_FUNCTION void follow_rare_seeds(Team team, Shortlist *list, const Seeds *seeds) {
    FOR_LANES (team, i, 0, seed_count(seeds)) {
        Seed *seed = &AT(seeds->all, i);
        seed->hits_end = (uint16_t)(all_hits(seed) <= FILTER_ALL_HITS      ? all_hits(seed)
                                    : seed->count <= most_hits_each(seeds) ? seed->count
                                                                           : 0);
    }
    follow_hits(team, list, seeds, allot_hits(team, list, seeds), 0, 0);
}

/* Offers the filter's hits to the list. */
KERNEL_FUNCTION Losses run_pigeonhole_filter(Team team, Shortlist *list, const Seeds *seeds) {
    const Mapper *mapper = &list->batch->mapper;
    look_up_seeds(team, &mapper->index, seeds);
    Losses losses = {0};
    losses.unseen = least_unseen_loss(team, list, seeds, &losses.in_repeat);
    follow_rare_seeds(team, list, seeds);
    losses.best = least_loss(list);
    if (takes_notes(team, &list->batch->notebook))
        new_note(&list->batch->notebook, list->read, NOTE_FILTER)->filter =
            (FilterNote){losses.best, losses.unseen, is_settled(&mapper->scoring, losses)};
    return losses;
}

#endif
