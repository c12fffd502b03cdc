/* The loci that are as good as a read's primary, which a spliced preset reports as secondary. Tools for
 * RNA-seq count such reads by NH, and match their mates by HI. So a proper pair's ties are pairs too, even
 * where only one mate moves. */
#ifndef KERNELS_MAP_SELECT_TIES_H
#define KERNELS_MAP_SELECT_TIES_H

#include "kernels/map/overlap.h"
#include "kernels/map/select/pairing.h"

enum { MOST_TIES = 256 }; /* no read has more loci among its candidates */

/* A read with its primary candidate, or -1 if it is unmapped. */
typedef struct {
    Mate mate;
    int32_t primary;
} Placed;

/* Numbers of candidates. For a pair, the two lists go together. */
typedef struct {
    I32View own, of_mate;
} Ties;

KERNEL_FUNCTION int32_t room_for_ties(const Mapper *mapper) {
    return mapper->secondaries.ties_only ? min32(mapper->secondaries.most, MOST_TIES) : 0;
}

KERNEL_FUNCTION size_t ties_scratch_size(const Mapper *mapper) {
    return 2 * SCRATCH_SIZE(I32, room_for_ties(mapper));
}

/* Whether a candidate could stand in for the primary: it is that one, or explains its bases elsewhere. */
KERNEL_FUNCTION bool may_replace(Placed read, int32_t i) {
    const Candidate *primary = &AT(read.mate.candidates, read.primary), *other = &AT(read.mate.candidates, i);
    const int32_t length = read.mate.read.length;
    return i == read.primary ||
           (!same_locus(primary, other, length) && explain_same_bases(primary, other, length));
}

/* Times POINT. Without a mate, `j` is ignored. */
KERNEL_FUNCTION int32_t score_of_loci(const Mapper *mapper, const Mate *own, int32_t i, const Mate *mate,
                                      int32_t j) {
    if (mate->candidates.length == 0) return POINT * competing_score(mapper, own, i);
    const int32_t insert = insert_between(mapper, &AT(own->candidates, i), &AT(mate->candidates, j));
    if (!is_proper(mapper, insert)) return INT32_MIN;
    return POINT * (competing_score(mapper, own, i) + competing_score(mapper, mate, j)) -
           insert_penalty(mapper, insert);
}

/* Those within a match of the primaries, in scratch memory. `other` has no candidates, and the primary 0,
 * unless the two are a proper pair. */
KERNEL_FUNCTION Ties find_ties(Team *team, const Mapper *mapper, Placed own, Placed other) {
    const int32_t room = own.primary >= 0 ? room_for_ties(mapper) : 0;
    const I32View own_ties = SCRATCH(I32, team, room), mates_ties = SCRATCH(I32, team, room);
    if (room == 0) return (Ties){own_ties, mates_ties};
    const int32_t least = score_of_loci(mapper, &own.mate, own.primary, &other.mate, other.primary) -
                          POINT * scoring_for(mapper, &own.mate.read)->match,
                  each = max32((int32_t)other.mate.candidates.length, 1),
                  all = (int32_t)own.mate.candidates.length * each;
    int32_t count = 0;
    team_sync(*team);
    FOR_ROUNDS (*team, n, all) {
        const int32_t i = n / each, j = n % each;
        const bool ties = n < all && (i != own.primary || j != other.primary) &&
                          score_of_loci(mapper, &own.mate, i, &other.mate, j) >= least &&
                          may_replace(own, i) && (other.mate.candidates.length == 0 || may_replace(other, j));
        const LaneSet lanes = team_ballot(*team, ties);
        const int32_t slot = count + count_lanes_before(*team, lanes);
        if (ties && slot < room) AT(own_ties, slot) = i, AT(mates_ties, slot) = j;
        count = min32(count + count_lanes(*team, lanes), room);
    }
    team_sync(*team);
    return (Ties){VIEW(I32, own_ties, 0, count), VIEW(I32, mates_ties, 0, count)};
}

#endif
