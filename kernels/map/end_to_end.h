/* The rules for reads that are too short to be clipped: ancient DNA and small RNA. High clip penalties make
 * the usual stages align them whole. As in `bwa aln`, a read is mapped if it has few differences for its
 * length. */
#ifndef KERNELS_MAP_END_TO_END_H
#define KERNELS_MAP_END_TO_END_H

#include "kernels/map/mapper.h"

enum {
    BASES_PER_DIFFERENCE = 20, /* about as with `bwa aln -n 0.01` */
    DAMAGED_BASES = 12,        /* at each end; further in, deamination is hardly commoner than error */
    MOST_DAMAGED = 2,          /* differences that seeding allows for, on top of the others */
};

KERNEL_FUNCTION int32_t most_differences(const Mapper *mapper, int32_t read_length) {
    return mapper->end_to_end.differences + read_length / BASES_PER_DIFFERENCE;
}

KERNEL_FUNCTION int32_t most_mismatches_with_damage(const Mapper *mapper, int32_t read_length) {
    return most_differences(mapper, read_length) + (mapper->end_to_end.damaged ? MOST_DAMAGED : 0);
}

KERNEL_FUNCTION int32_t score_with_mismatches(const Scoring *s, int32_t read_length, int32_t mismatches) {
    return s->match * read_length - (s->match + s->mismatch) * mismatches;
}

/* A read that is too short needs more than a perfect score. */
KERNEL_FUNCTION int32_t least_end_to_end_score(const Mapper *mapper, int32_t read_length) {
    const int32_t differences =
        read_length < mapper->end_to_end.shortest_read ? -1 : most_differences(mapper, read_length);
    return max32(score_with_mismatches(&mapper->scoring, read_length, differences), mapper->min_score);
}

/* What the whole read scores at its best locus by chance. That is a perfect score for a read a little shorter
 * than a seed, and each further base brings about 0.4 mismatches. */
KERNEL_FUNCTION int32_t end_to_end_chance(const Mapper *mapper, int32_t read_length) {
    return mapper->scoring.match * (2 * (mapper->index.seed_length - 1) - read_length);
}

/* How much of a mismatch's cost is returned if it is a deaminated base, so far from the read's end. A third
 * of terminal cytosines may be deaminated, and each base inwards has about half as many. */
KERNEL_FUNCTION int32_t damage_refund(const Scoring *s, int32_t distance) {
    const int32_t fifths = distance == 0 ? 4 : distance < 3 ? 3 : distance < 8 ? 2 : 1;
    return (s->match + s->mismatch) * fifths / 5;
}

/* Along the reference, damage is C to T at an alignment's start and G to A at its end, on either strand. The
 * latter is C to T in the reverse complement. */
KERNEL_FUNCTION int32_t damage_credit(const Mapper *mapper, Sequence read, Interval span) {
    const U64View reference = reference_bases(&mapper->reference);
    int32_t credit = 0;
    for (int side = 0; side < 2; side++) {
        const uint64_t own = side ? bases_before(read.words, (uint32_t)read.length) : bases_at(read.words, 0),
                       other = side ? bases_before(reference, (uint64_t)span.end)
                                    : bases_at(reference, (uint64_t)span.start);
        NOT_UNROLLED
        for (int i = 0; i < DAMAGED_BASES; i++)
            if (base_in(own, i) == CODE_T && base_in(other, i) == CODE_C)
                credit += damage_refund(&mapper->scoring, i);
    }
    return credit;
}

#endif
