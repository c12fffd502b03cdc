/* Which conversion a bisulfite read shows. Once that is set, its packed bases allow for it
 * (core/conversion.h), and every stage scores them so: a T of the read matches a C, but a C does not match a
 * T. */
#ifndef KERNELS_MAP_BISULFITE_H
#define KERNELS_MAP_BISULFITE_H

#include "kernels/map/batch.h"

KERNEL_FUNCTION int32_t count_base(Team team, Sequence read, uint32_t code) {
    int32_t count = 0;
    FOR_LANES (team, w, 0, words_for(read.length))
        count += count_ones(as_sequenced(AT(read.words, w)) & in_every_base(code));
    return team_sum(team, count);
}

/* Positive if a read looks more like C to T than like G to A. A methylated C nearly always has its G, so
 * conversion leaves fewer C than G. T against A is weaker evidence, and decides only where those two are
 * about level. */
KERNEL_FUNCTION int32_t evidence_of_c_to_t(Team team, Sequence read) {
    enum { WEIGHT_OF_LACK = 8 };
    return WEIGHT_OF_LACK * (count_base(team, read, CODE_G) - count_base(team, read, CODE_C)) +
           count_base(team, read, CODE_T) - count_base(team, read, CODE_A);
}

/* The conversion that a short read seems to have. Natural sequence is seldom so skewed. */
KERNEL_FUNCTION Conversion apparent_conversion(Team team, Sequence read) {
    enum { LEAST_SKEW = 4, LEAST_COUNT = 6 };
    const int32_t c = count_base(team, read, CODE_C), g = count_base(team, read, CODE_G);
    if (max32(c, g) < max32(LEAST_SKEW * min32(c, g), LEAST_COUNT)) return UNCONVERTED;
    return c < g ? C_TO_T : G_TO_A;
}

KERNEL_FUNCTION Conversion conversion_of_first_mate(Team team, const Batch *batch, uint32_t item,
                                                    uint32_t reads) {
    if (batch->mapper.bisulfite != BISULFITE_NON_DIRECTIONAL)
        return batch->mapper.bisulfite == BISULFITE_PBAT ? G_TO_A : C_TO_T;
    int32_t evidence = 0;
    for (uint32_t side = 0; side < reads; side++)
        evidence += evidence_of_c_to_t(team, strand_of(batch, &AT(batch->reads, item + side), side));
    return evidence >= 0 ? C_TO_T : G_TO_A;
}

/* The item of a pair's first read does both mates, which show opposite conversions. */
KERNEL_FUNCTION void choose_conversions(Team team, const Batch *batch, uint32_t item) {
    if (AT(batch->reads, item).mate < 0) return;
    const uint32_t reads = 1 + (uint32_t)AT(batch->reads, item).mate;
    const Conversion first = conversion_of_first_mate(team, batch, item, reads);
    for (uint32_t side = 0; side < reads; side++)
        if (team_leads(team))
            AT(batch->reads, item + side).conversion = (uint8_t)conversion_on_strand(first, side);
}

#endif
