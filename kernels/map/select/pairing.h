/* How well a read's candidates go with its mate's. */
#ifndef KERNELS_MAP_SELECT_PAIRING_H
#define KERNELS_MAP_SELECT_PAIRING_H

#include "kernels/map/batch.h"
#include "kernels/map/circular.h"

enum {
    POINT = 16, /* pair scores count in 16ths of an alignment score, to hold small insert penalties */
    /* A point of score is worth about a factor of 4 in likelihood, so an insert z standard deviations from
     * the mean costs z * z / (2 ln 4) points. This is that factor times POINT. */
    INSERT_PENALTY = 6,
    MAX_INSERT_PENALTY = 6, /* in matches; real libraries have heavier tails than a normal distribution */
    CHANCE_NEAR_MATE = 16,  /* in matches; what any read may score by chance within an insert of its mate */
    REDUNDANT_ALT_SCORE = -(1 << 25), /* so low that no mate makes up for it */
    /* Of each mate beyond the other's 5' end; more than a trimmed primer or UMI explains. */
    MOST_OVERHANG = 30,
    LONGEST_FRAGMENT = 1024, /* of a library of RNA, without its introns */
    NO_INSERT = INT32_MIN,
};

/* A read and its candidates. An unpaired read is given a mate with none. */
typedef struct {
    Read read;
    CandidateView candidates;
} Mate;

KERNEL_FUNCTION Mate mate_at(const Batch *batch, uint32_t item) {
    return (Mate){AT(batch->reads, item), found_candidates(batch, item)};
}

KERNEL_FUNCTION Mate no_mate(const Batch *batch, uint32_t item) {
    return (Mate){AT(batch->reads, item), candidates_of(batch, item, 0)};
}

KERNEL_FUNCTION Mate mate_of(const Batch *batch, uint32_t item) {
    const int32_t mate = AT(batch->reads, item).mate;
    return mate ? mate_at(batch, item + (uint32_t)mate) : no_mate(batch, item);
}

/* The score by which candidate `i` competes. */
KERNEL_FUNCTION int32_t competing_score(const Mapper *mapper, const Mate *mate, int32_t i) {
    const Candidate *candidate = &AT(mate->candidates, i);
    return candidate->redundant_alt ? REDUNDANT_ALT_SCORE
                                    : whole_read_score(mapper, candidate, mate->read.length);
}

/* The pieces of one explanation of a long read all have its score, so there the strongest piece comes first.
 * Their order among the candidates then breaks ties, and that comes from the chains' ranking keys. */
KERNEL_FUNCTION int64_t candidate_key(const Mate *mate, int32_t i, int32_t score) {
    const Candidate *candidate = &AT(mate->candidates, i);
    return candidate->is_long ? key_with_tie_break(score, min32(candidate->score, MOST_TIE_BREAK), i)
                              : ranking_key(score, &mate->read, candidate->span.start, i);
}

/* The key of the best candidate that ranks below `ceiling`, or INT64_MIN. */
KERNEL_FUNCTION int64_t best_key_below(Team team, const Mapper *mapper, const Mate *mate, int64_t ceiling) {
    int64_t best = INT64_MIN;
    FOR_LANES (team, i, 0, (int32_t)mate->candidates.length) {
        const int64_t key = candidate_key(mate, i, competing_score(mapper, mate, i));
        if (key < ceiling) best = max64(best, key);
    }
    return team_max64(team, best);
}

KERNEL_FUNCTION int32_t best_score(Team team, const Mapper *mapper, const Mate *mate) {
    int32_t best = 0;
    FOR_LANES (team, i, 0, (int32_t)mate->candidates.length)
        best = max32(best, competing_score(mapper, mate, i));
    return team_max(team, best);
}

/* Not positive if the mates face away from each other; NO_INSERT if they are on one strand or on two contigs.
 * Mates that share their 5' ends have read through a short fragment only if they stop at its ends. If both go
 * on beyond, they face outwards. */
KERNEL_FUNCTION int32_t insert_between(const Mapper *mapper, const Candidate *a, const Candidate *b) {
    if (a->contig != b->contig || a->reverse == b->reverse) return NO_INSERT;
    const Interval forward = a->reverse ? b->span : a->span;
    Interval reverse = a->reverse ? a->span : b->span;
    if (a->circumference > 0) {
        const int64_t turn =
            turn_towards(mapper->insert_size.mean, reverse.end - forward.start, a->circumference);
        reverse = (Interval){reverse.start + turn, reverse.end + turn};
    }
    const int32_t insert = (int32_t)(reverse.end - forward.start);
    const int64_t overhang = min64(forward.end - reverse.end, forward.start - reverse.start);
    return insert > 0 && overhang > min32(insert, MOST_OVERHANG) ? 0 : insert;
}

KERNEL_FUNCTION bool is_proper(const Mapper *mapper, int32_t insert) {
    return insert >= mapper->insert_size.low && insert <= mapper->insert_size.high;
}

/* The functions from here on give scores times POINT. */

/* With introns between the mates, an insert of any length is plausible. As in STAR, each doubling costs a
 * quarter of a match. */
KERNEL_FUNCTION int32_t insert_penalty(const Mapper *mapper, int32_t insert) {
    if (mapper->max_intron > 0)
        return mapper->scoring.match * POINT / 4 * (int32_t)bits_for((uint64_t)insert / LONGEST_FRAGMENT + 1);
    const int32_t z_in_16ths =
        min32((int32_t)abs64(insert - mapper->insert_size.mean) * 16 / mapper->insert_size.std_dev, 16 * 16);
    return mapper->scoring.match *
           min32(INSERT_PENALTY * z_in_16ths * z_in_16ths / (16 * 16), MAX_INSERT_PENALTY * POINT);
}

/* The most that the mate adds to a candidate in a proper pair with it, or `least` if that is more. Only every
 * `step`th of the mate's candidates is tried. */
KERNEL_FUNCTION int32_t mate_score_among(const Mapper *mapper, const Candidate *candidate, const Mate *mate,
                                         int32_t first, int32_t step, int32_t least) {
    NOT_UNROLLED
    for (int32_t j = first; j < (int32_t)mate->candidates.length; j += step) {
        const int32_t insert = insert_between(mapper, candidate, &AT(mate->candidates, j));
        if (is_proper(mapper, insert))
            least = max32(least, POINT * competing_score(mapper, mate, j) - insert_penalty(mapper, insert));
    }
    return least;
}

/* That for all of the mate's candidates; INT32_MIN if they make no proper pair. */
KERNEL_FUNCTION int32_t proper_mate_score(Team team, const Mapper *mapper, const Candidate *candidate,
                                          const Mate *mate) {
    return team_max(team,
                    mate_score_among(mapper, candidate, mate, team_lane(team), team_size(team), INT32_MIN));
}

/* What the mate adds without a proper pair, by going to its own best candidate, or nowhere. */
KERNEL_FUNCTION int32_t unpaired_mate_score(Team team, const Mapper *mapper, const Mate *mate) {
    const int32_t by_chance = mapper->scoring.match * CHANCE_NEAR_MATE - both_bonuses(&mapper->scoring);
    return POINT * max32(best_score(team, mapper, mate) - mapper->unpaired_penalty, by_chance);
}

/* The best score of any pair that has `own` at candidate `i`. `unpaired` is the mate's
 * unpaired_mate_score(). */
KERNEL_FUNCTION int32_t pair_score(const Mapper *mapper, const Mate *own, int32_t i, const Mate *mate,
                                   int32_t unpaired) {
    return POINT * competing_score(mapper, own, i) +
           mate_score_among(mapper, &AT(own->candidates, i), mate, 0, 1, unpaired);
}

/* Each candidate's pair_score(), in scratch memory. Where they are few, several lanes share the mate's
 * candidates for each. */
KERNEL_FUNCTION I32View score_pairs(Team *team, const Mapper *mapper, const Mate *own, const Mate *mate,
                                    int32_t unpaired) {
    const int32_t count = (int32_t)own->candidates.length,
                  row_bits = min32((int32_t)bits_for((uint64_t)count),
                                   (int32_t)bits_for((uint64_t)team_size(*team))),
                  rows = 1 << row_bits;
    const I32View scores = SCRATCH(I32, team, count);
    FOR_LANES (*team, i, 0, count) AT(scores, i) = INT32_MIN;
    team_sync(*team);
    NOT_UNROLLED
    for (int32_t i = team_lane(*team) & (rows - 1); i < count; i += rows) {
        const Candidate candidate = AT(own->candidates, i);
        atomic_max_signed(&AT(scores, i),
                          POINT * competing_score(mapper, own, i) +
                              mate_score_among(mapper, &candidate, mate, team_lane(*team) >> row_bits,
                                               team_size(*team) >> row_bits, unpaired));
    }
    team_sync(*team);
    return scores;
}

#endif
