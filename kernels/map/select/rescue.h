/* Mate rescue: where a read's good candidate has no proper pair, looks for the mate in the region that the
 * insert size allows. In so small a region short seeds are enough, so this finds mates that are too divergent
 * or too repetitive for the index. */
#ifndef KERNELS_MAP_SELECT_RESCUE_H
#define KERNELS_MAP_SELECT_RESCUE_H

#include "kernels/map/extend/candidates.h"
#include "kernels/map/seed/read_table.h"
#include "kernels/map/seed/seed.h"
#include "kernels/map/select/pairing.h"

enum {
    MAX_RESCUES = 16,       /* regions searched for each mate; bounds the work on repeats */
    SPLICED_RESCUE = 16384, /* the longest insert that is searched across introns */
    /* In matches; a pair further behind the best barely changes its MAPQ. */
    RESCUE_MARGIN = SUBOPTIMAL_MARGIN / 2,
};

KERNEL_FUNCTION size_t rescue_scratch_size(const Batch *batch) {
    const size_t searching = table_scratch_size() + shortlist_scratch_size(&batch->mapper);
    return searching > extending_scratch_size(batch) ? searching : extending_scratch_size(batch);
}

/* Where the mate must lie to make a proper pair with the candidate. */
KERNEL_FUNCTION Interval mate_region(const Mapper *mapper, const Candidate *candidate, int32_t mate_length) {
    const int32_t low = mapper->insert_size.low, high = mapper->max_intron > 0
                                                            ? min32(mapper->insert_size.high, SPLICED_RESCUE)
                                                            : mapper->insert_size.high;
    const Interval contig = contig_with_overlap(&mapper->reference, candidate->contig);
    int64_t start =
        candidate->reverse ? candidate->span.end - high : candidate->span.start + low - mate_length;
    if (start < contig.start) start += candidate->circumference;
    const int64_t end = start + high - low + mate_length;
    return (Interval){max64(start, contig.start), min64(end, contig.end)};
}

/* Finds the read's ungapped extensions in a region, on one strand, and returns their number. */
KERNEL_FUNCTION int32_t search_region(Team team, const Batch *batch, const Read *read, Interval region,
                                      bool reverse, UngappedView ungapped) {
    const Sequence strand = strand_of(batch, read, reverse);
    const Conversion conversion = conversion_of(read, reverse);
    const U32View table = tabulate_seeds(&team, strand.words, conversion, (ReadRegion){0, strand.length});
    Shortlist list = shortlist_start(&team, batch, read, CHANCE_NEAR_MATE * batch->mapper.scoring.match);
    const int32_t seeds = table_seeds_in(region);
    FOR_ROUNDS (team, i, seeds) {
        const int64_t position = region.start + (int64_t)min32(i, seeds - 1) * TABLE_STRIDE;
        const int32_t in_read =
            find_seed(table, strand.words, conversion,
                      bases_at(reference_bases(&batch->mapper.reference), (uint64_t)position));
        shortlist_offer(team, &list, in_read >= 0 ? locus_of(position - in_read, reverse) : -1,
                        is_last_round(team, i, seeds));
    }
    const int32_t found = shortlist_finish(team, &list, ungapped);
    if (takes_notes(team, &batch->notebook))
        new_note(&batch->notebook, read, NOTE_RESCUE)->rescue = (RescueNote){region, reverse, found};
    note_ungapped(team, batch, read, VIEW(Ungapped, ungapped, 0, found));
    return found;
}

KERNEL_FUNCTION int32_t best_pair_score(Team team, const Mapper *mapper, const Mate *own, const Mate *mate) {
    const I32View scores = score_pairs(&team, mapper, own, mate, unpaired_mate_score(team, mapper, mate));
    int32_t best = 0;
    FOR_LANES (team, i, 0, (int32_t)scores.length) best = max32(best, AT(scores, i));
    return team_max(team, best);
}

/* Looks for the read `item` near its mate's candidates, best first, for as long as a find could beat the best
 * pair so far or lower its MAPQ. */
KERNEL_FUNCTION void rescue_read(Team team, const Batch *batch, uint32_t item, const Mate *mate) {
    const Mapper *mapper = &batch->mapper;
    const int32_t margin = mapper->scoring.match * RESCUE_MARGIN;
    Mate own = mate_at(batch, item);
    CandidateList list = {.slots = candidate_slots(batch, item),
                          .count = (int32_t)own.candidates.length,
                          .threshold =
                              max32(best_score(team, mapper, &own) - mapper->unpaired_penalty - margin, 0),
                          .near_mate = true};
    const int32_t least_pair_score = best_pair_score(team, mapper, mate, &own) / POINT - margin;
    const int32_t best_unseen = mapper->scoring.match * own.read.length - AT(batch->states, item).unseen_loss;
    const int32_t least_mate_score =
        max32(least_pair_score - best_unseen, best_score(team, mapper, mate) - mapper->unpaired_penalty);
    int rescues = 0;
    for (int64_t key = INT64_MAX; rescues < MAX_RESCUES;) {
        key = best_key_below(team, mapper, mate, key);
        if (ranked_score(key) < least_mate_score) break;
        const Candidate *near = &AT(mate->candidates, ranked_index(key));
        if (proper_mate_score(team, mapper, near, &own) >= unpaired_mate_score(team, mapper, &own)) continue;
        const int32_t found =
            search_region(team, batch, &own.read, mate_region(mapper, near, own.read.length), !near->reverse,
                          ungapped_slots(batch, item));
        add_candidates_from(team, batch, &own.read, ungapped_of(batch, item, found), &list);
        own.candidates = candidates_of(batch, item, list.count);
        rescues++;
    }
    note_cap_if(rescues == MAX_RESCUES, team, &batch->notebook, &own.read, CAP_RESCUES, MAX_RESCUES);
    if (team_leads(team)) AT(batch->states, item).candidates = list.count;
    team_sync(team);
}

/* The item of a pair's first read does both mates. */
KERNEL_FUNCTION void rescue_mates(Team team, const Batch *batch, uint32_t item) {
    if (AT(batch->reads, item).mate <= 0 || AT(batch->reads, item).is_long ||
        AT(batch->reads, item + 1).is_long)
        return;
    for (uint32_t side = 0; side < 2; side++) {
        const Mate mate = mate_at(batch, item + side);
        rescue_read(team, batch, item + 1 - side, &mate);
    }
}

#endif
