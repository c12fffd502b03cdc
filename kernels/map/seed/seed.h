/* Seeding. Unless the pigeonhole filter settles a read, every position of both strands is looked up, and hits
 * are followed up to a budget.
 *
 * A seed is as long as it needs to be. If it has few hits of the least length, all are followed. If it has
 * many, only the longest matches are, which lie side by side in the index. */
#ifndef KERNELS_MAP_SEED_SEED_H
#define KERNELS_MAP_SEED_SEED_H

#include "kernels/map/seed/pigeonhole.h"

enum {
    /* Seeds that start within this many bases overlap, and hit much the same loci. They form a group, whose
     * rarest seed gets most of the budget. */
    SEED_GROUP_BASES = 24,
    RAREST_SEED_RATIO = 16, /* the other seeds' occurrence cap is so many times lower */
    PARTIAL_HIT_RATIO = 2,  /* partial hits fill a seed up to half of its cap, as they are less often right */
};

/* The filter and the search with every seed are kernels of their own. The filter then needs half the scratch
 * memory, which leaves a GPU more cache, and the code of each fits its instruction cache. */
typedef struct {
    Batch batch;
    U32Span unsettled;       /* the reads that the filter leaves; has room for all */
    U32Span unsettled_count; /* one number, zero at first */
    uint32_t teams;          /* that share those reads */
} SeedArgs;

KERNEL_FUNCTION Seeds filter_seeds(const Index *index, int32_t read_length) {
    return end_to_end(index, at_every_position(index, read_length));
}

KERNEL_FUNCTION size_t filtering_scratch_size(const Batch *batch) {
    return seeds_scratch_size(filter_seeds(&batch->mapper.index, batch->longest_short_read)) +
           shortlist_scratch_size(&batch->mapper);
}

KERNEL_FUNCTION size_t seeding_scratch_size(const Batch *batch) {
    return seeds_scratch_size(at_every_position(&batch->mapper.index, batch->longest_short_read)) +
           shortlist_scratch_size(&batch->mapper);
}

/* Lower is rarer. A seed with a full hit comes before every seed without one. */
KERNEL_FUNCTION uint32_t frequency_of(const Seed *seed) {
    if (seed->count > 0) return seed->count;
    return all_hits(seed) > 0 ? 0x80000000U + all_hits(seed) : UINT32_MAX;
}

/* A locus is hit only by the seeds of its own strand and its own phase of the index's stride. So each strand
 * and phase has its own groups. */
KERNEL_FUNCTION void mark_rarest_seeds(Team team, const Index *index, const Seeds *seeds) {
    const int32_t phases = 2 * index->stride,
                  per_phase = (seeds->per_strand + SEED_GROUP_BASES - 1) / SEED_GROUP_BASES;
    FOR_LANES (team, group, 0, per_phase * phases) {
        const int32_t strand_start = group % 2 * seeds->per_strand,
                      group_start = group / phases * SEED_GROUP_BASES;
        const int32_t end = strand_start + min32(group_start + SEED_GROUP_BASES, seeds->per_strand);
        int32_t rarest = strand_start + group_start + group % phases / 2;
        if (rarest >= end) continue;
        NOT_UNROLLED
        for (int32_t i = rarest + index->stride; i < end; i += index->stride)
            if (frequency_of(&AT(seeds->all, i)) < frequency_of(&AT(seeds->all, rarest))) rarest = i;
        AT(seeds->all, rarest).is_rarest = true;
    }
    team_sync(team);
}

/* How many of a seed's hits to follow under an occurrence cap. A seed with more full hits is sampled: the
 * more it has, the fewer are taken, since a sample is then less likely to hold the true locus. */
KERNEL_FUNCTION int32_t hits_to_follow(const Seed *seed, uint32_t cap) {
    if (!seed->is_rarest) cap /= RAREST_SEED_RATIO;
    if (all_hits(seed) <= cap) return (int32_t)all_hits(seed);
    if (seed->count <= cap) return max32((int32_t)seed->count, (int32_t)cap / PARTIAL_HIT_RATIO);
    return max32((int32_t)(cap * cap / seed->count), seed->is_rarest);
}

/* The highest cap that keeps the read within its budget of hits, found by lowering it a quarter at a time. */
KERNEL_FUNCTION uint32_t choose_occurrence_cap(Team team, const Seeds *seeds, int32_t budget) {
    for (uint32_t cap = (uint32_t)budget;; cap -= (cap + 3) / 4) {
        int32_t hits = 0;
        FOR_LANES (team, i, 0, seed_count(seeds)) hits += hits_to_follow(&AT(seeds->all, i), cap);
        if (team_sum(team, hits) <= budget || cap == 1) return cap;
    }
}

/* The fraction of groups in which even the rarest seed has more full hits than the cap. */
KERNEL_FUNCTION int32_t repetitive_fraction(Team team, const Seeds *seeds, uint32_t cap) {
    int32_t groups = 0, repetitive = 0;
    FOR_LANES (team, i, 0, seed_count(seeds)) {
        groups += AT(seeds->all, i).is_rarest;
        repetitive += AT(seeds->all, i).is_rarest && AT(seeds->all, i).count > cap;
    }
    return (FRACTION_ONE * team_sum(team, repetitive)) / max32(team_sum(team, groups), 1);
}

/* Offers the list the hits of every seed, within the budget. Returns how many those were. */
KERNEL_FUNCTION int32_t follow_every_seed(Team team, Shortlist *list, const Seeds *seeds, ReadState *state) {
    const Index *index = &list->batch->mapper.index;
    const Notebook *book = &list->batch->notebook;
    look_up_seeds(team, index, seeds);
    mark_rarest_seeds(team, index, seeds);
    const int32_t budget = list->batch->mapper.caps.hits;
    const uint32_t cap = choose_occurrence_cap(team, seeds, budget);
    state->repetitive_fraction = repetitive_fraction(team, seeds, cap);
    FOR_LANES (team, i, 0, seed_count(seeds))
        AT(seeds->all, i).hits_end = (uint16_t)hits_to_follow(&AT(seeds->all, i), cap);
    const int32_t hits = allot_hits(team, list, seeds);
    if (takes_notes(team, book))
        new_note(book, list->read, NOTE_SEEDING)->seeding =
            (SeedingNote){(int32_t)cap, hits, state->repetitive_fraction};
    note_cap_if(cap < (uint32_t)budget || state->repetitive_fraction > 0, team, book, list->read,
                CAP_SEED_HITS, budget);
    follow_hits(team, list, seeds, hits, 0, 0);
    return hits;
}

/* The shorter piece of a split read scores far below the longer one, and below that one's repeat copies, so
 * it would not make the list. The hits outside the best extension therefore get a small list of their own. */
KERNEL_FUNCTION void shortlist_clipped_bases(Team team, Shortlist *list, const Seeds *seeds, int32_t hits) {
    const Mapper *mapper = &list->batch->mapper;
    const int32_t length = seeds->read_length, seed_length = mapper->index.seed_length;
    if (list->count == 0 || listed_score(list, 0) > mapper->scoring.match * (length - seed_length)) return;
    const Ungapped best = listed_ungapped(list, 0);
    if (max32(best.start, length - best.end) < seed_length) return;
    const int32_t start = best.reverse ? length - best.end : best.start;
    Shortlist clipped = shortlist_after(&team, list, SPLIT_READ_LOCI, mapper->min_paired_score);
    follow_hits(team, &clipped, seeds, hits, start, start + best.end - best.start);
    shortlist_adopt(team, list, &clipped);
}

/* The loss that an alignment is likely to have if every seed missed it: a difference in each span of a
 * key. */
KERNEL_FUNCTION int32_t loss_to_hide_from_seeds(const Mapper *mapper, int32_t read_length) {
    return read_length / (key_length(&mapper->index) + mapper->index.stride) *
           cheapest_difference(&mapper->scoring);
}

KERNEL_FUNCTION Shortlist shortlist_for_seeds(Team *team, const Batch *batch, const Read *read) {
    return shortlist_start(team, batch, read, batch->mapper.index.seed_length * batch->mapper.scoring.match);
}

KERNEL_FUNCTION void note_ungapped(Team team, const Batch *batch, const Read *read, UngappedView ungapped) {
    for (size_t i = 0; takes_notes(team, &batch->notebook) && i < ungapped.length; i++)
        new_note(&batch->notebook, read, NOTE_UNGAPPED)->ungapped = AT(ungapped, i);
    const int32_t most = batch->mapper.caps.ungapped;
    note_cap_if((int32_t)ungapped.length == most, team, &batch->notebook, read, CAP_UNGAPPED, most);
}

/* `filtered_loss` is the least loss that the filter has proved for an alignment that it did not see. */
KERNEL_FUNCTION void finish_seeding(Team team, const Shortlist *list, uint32_t item, ReadState state,
                                    int32_t filtered_loss) {
    const Batch *batch = list->batch;
    state.ungapped = shortlist_finish(team, list, ungapped_slots(batch, item));
    if (state.ungapped == batch->mapper.caps.ungapped) /* what a full list turned away is unseen too */
        state.unseen_loss =
            min32(filtered_loss, batch->mapper.scoring.match * list->read->length - best_turned_away(list));
    if (team_leads(team)) AT(batch->states, item) = state;
    note_ungapped(team, batch, list->read, ungapped_of(batch, item, state.ungapped));
}

/* An unsettled read keeps its list's loci in its slots, as ungapped extensions that have only their diagonal
 * and strand. */
KERNEL_FUNCTION void filter_reads(Team team, const SeedArgs *args, uint32_t item) {
    const Batch *batch = &args->batch;
    const Read read = AT(batch->reads, item);
    if (read.is_long) return;
    const Seeds seeds = seeds_start(&team, batch, &read, filter_seeds(&batch->mapper.index, read.length));
    Shortlist list = shortlist_for_seeds(&team, batch, &read);
    const Losses losses = run_pigeonhole_filter(team, &list, &seeds);
    if (is_settled(&batch->mapper.scoring, losses)) {
        finish_seeding(team, &list, item, (ReadState){.unseen_loss = losses.unseen}, losses.unseen);
        return;
    }
    FOR_LANES (team, i, 0, list.count)
        AT(ungapped_slots(batch, item), i) =
            (Ungapped){.diagonal = AT(list.loci, i) >> 1, .reverse = (AT(list.loci, i) & 1) != 0};
    if (!team_leads(team)) return;
    AT(batch->states, item) = (ReadState){.ungapped = list.count, .unseen_loss = losses.unseen};
    AT(args->unsettled, atomic_add(&AT(args->unsettled_count, 0), 1)) = item;
}

KERNEL_FUNCTION void seed_read(Team team, const Batch *batch, uint32_t item) {
    const Mapper *mapper = &batch->mapper;
    const Read read = AT(batch->reads, item);
    const ReadState filtered = AT(batch->states, item);
    const Seeds seeds = seeds_start(&team, batch, &read, at_every_position(&mapper->index, read.length));
    Shortlist list = shortlist_for_seeds(&team, batch, &read);
    shortlist_resume(team, &list, ungapped_of(batch, item, filtered.ungapped));
    ReadState state = {.unseen_loss = filtered.unseen_loss};
    shortlist_clipped_bases(team, &list, &seeds, follow_every_seed(team, &list, &seeds, &state));
    if (state.repetitive_fraction == 0)
        state.unseen_loss = max32(filtered.unseen_loss, loss_to_hide_from_seeds(mapper, read.length));
    finish_seeding(team, &list, item, state, filtered.unseen_loss);
    team_sync(team);
}

KERNEL_FUNCTION void seed_reads(Team team, const SeedArgs *args, uint32_t item) {
    for (uint32_t i = item; i < AT(args->unsettled_count, 0); i += args->teams)
        seed_read(team, &args->batch, AT(args->unsettled, i));
}

#endif
