/* What an intron costs: by its splice sites and a little by its length, or less if it is annotated.
 *
 * On the forward strand, 99% of introns run from GT to AG, and most others from GC to AG or from AT to AC. A
 * transcript on the reverse strand shows their reverse complements. */
#ifndef KERNELS_MAP_SPLICE_SITES_H
#define KERNELS_MAP_SPLICE_SITES_H

#include "kernels/map/mapper.h"

enum {
    SITE_BASES = 3, /* the motif's two, and the next within the intron */
    SITE_AC = 0x12,
    SITE_AG = 0x14,
    SITE_AT = 0x18,
    SITE_CT = 0x28,
    SITE_GC = 0x42,
    SITE_GT = 0x48,
    PURINES = 0x5,
    PYRIMIDINES = 0xa,
    USUAL_INTRON = 4096, /* one of under twice this costs nothing for its length */
};

/* The bases around a position: SITE_BASES before it, and as many from it on. */
KERNEL_FUNCTION uint32_t site_at(const Reference *reference, int64_t position) {
    return (uint32_t)(bases_at(reference_bases(reference), (uint64_t)(position - SITE_BASES)) >>
                      (BASES_PER_WORD - 2 * SITE_BASES) * BITS_PER_BASE);
}

KERNEL_FUNCTION uint32_t base_before(uint32_t site) { return site >> SITE_BASES * BITS_PER_BASE & CODE_N; }

/* For an intron that starts at the site. */
KERNEL_FUNCTION int32_t left_site_cost(const IntronCosts *costs, uint32_t site, bool reverse) {
    const uint32_t motif = site >> BITS_PER_BASE & 0xff;
    if (motif == (reverse ? SITE_CT : SITE_GT)) return site & PURINES ? 0 : costs->flank;
    if (motif == (reverse ? SITE_GT : SITE_AT)) return costs->at_ac;
    return !reverse && motif == SITE_GC ? costs->gc_ag : costs->other;
}

/* For an intron that ends at the site. */
KERNEL_FUNCTION int32_t right_site_cost(const IntronCosts *costs, uint32_t site, bool reverse) {
    const uint32_t bases = site >> SITE_BASES * BITS_PER_BASE, motif = bases & 0xff;
    if (motif == (reverse ? SITE_AC : SITE_AG))
        return bases >> 2 * BITS_PER_BASE & PYRIMIDINES ? 0 : costs->flank;
    if (motif == (reverse ? SITE_AT : SITE_AC)) return costs->at_ac;
    return reverse && motif == SITE_GC ? costs->gc_ag : costs->other;
}

/* How many bases match by chance somewhere among so many positions: the logarithm to base 4, rounded up. */
KERNEL_FUNCTION int32_t chance_match(int64_t positions) {
    return (int32_t)(bits_for((uint64_t)max64(positions, 1)) + 1) / 2;
}

/* Without its sites. */
KERNEL_FUNCTION int32_t novel_intron_cost(const IntronCosts *costs, int32_t length) {
    return costs->open + costs->length * chance_match(length / USUAL_INTRON);
}

KERNEL_FUNCTION int64_t intron_end(Intron intron) { return intron.start + intron.length; }

/* The annotated introns, in the order of their starts or of their ends. */
KERNEL_FUNCTION IntronView annotated_introns(const Reference *reference, bool by_end) {
    return VIEW_ALL(Intron, by_end ? reference->introns_by_end : reference->introns_by_start);
}

/* The first of annotated_introns() whose start, or end, is not before a position. */
KERNEL_FUNCTION int32_t first_intron_from(const Reference *reference, int64_t position, bool by_end) {
    const IntronView introns = annotated_introns(reference, by_end);
    int32_t low = 0, high = (int32_t)introns.length;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if ((by_end ? intron_end(AT(introns, middle)) : AT(introns, middle).start) < position)
            low = middle + 1;
        else high = middle;
    }
    return low;
}

/* Whether three quarters of some bases are A, or T. A poly-A tail would find such an exon near any gene. */
KERNEL_FUNCTION bool is_like_poly_a(U64View words, int64_t start, int32_t length) {
    const uint64_t each_a = in_every_base(CODE_A), each_t = in_every_base(CODE_T);
    int32_t a = 0, t = 0;
    for (int32_t at = 0; at < length; at += BASES_PER_WORD) {
        const uint64_t bases = first_bases(bases_at(words, (uint64_t)(start + at)), length - at);
        a += count_ones(bases & each_a);
        t += count_ones(bases & each_t);
    }
    return 4 * max32(a, t) >= 3 * length;
}

/* Whether an RNA read's match to these bases of the reference says nothing about where it is from. */
KERNEL_FUNCTION bool is_poly_a_tail(const Mapper *mapper, Interval span) {
    return mapper->max_intron > 0 &&
           is_like_poly_a(reference_bases(&mapper->reference), span.start, (int32_t)(span.end - span.start));
}

typedef struct {
    int32_t cost;
    int32_t strand; /* 1 or -1, or 0 if neither annotation nor sites tell */
    bool annotated;
} IntronRating;

/* By its two sites alone. */
KERNEL_FUNCTION IntronRating rate_sites(const IntronCosts *costs, uint32_t left, uint32_t right) {
    const int32_t forward = left_site_cost(costs, left, false) + right_site_cost(costs, right, false),
                  reverse = left_site_cost(costs, left, true) + right_site_cost(costs, right, true),
                  cost = min32(forward, reverse);
    return (IntronRating){.cost = cost,
                          .strand = cost > costs->other || forward == reverse ? 0
                                    : forward < reverse                       ? 1
                                                                              : -1};
}

/* An annotated intron without a known motif may be a mistake, so it must not pay for a mismatch against a
 * novel GT-AG. */
KERNEL_FUNCTION int32_t annotated_intron_cost(const IntronCosts *costs, IntronRating sites) {
    return costs->annotated + (sites.cost >= costs->other ? costs->doubtful : 0);
}

KERNEL_FUNCTION IntronRating rate_intron(const Reference *reference, const IntronCosts *costs, int64_t start,
                                         int32_t length) {
    const IntronView introns = annotated_introns(reference, false);
    const IntronRating sites =
        rate_sites(costs, site_at(reference, start), site_at(reference, start + length));
    for (int32_t i = first_intron_from(reference, start, false);
         i < (int32_t)introns.length && AT(introns, i).start == start; i++)
        if (AT(introns, i).length == length)
            return (IntronRating){annotated_intron_cost(costs, sites),
                                  sites.strand != 0        ? sites.strand
                                  : AT(introns, i).reverse ? -1
                                                           : 1,
                                  true};
    return (IntronRating){novel_intron_cost(costs, length) + sites.cost, sites.strand, false};
}

/* The sum of the strands of the introns in a CIGAR that starts at `position`. */
KERNEL_FUNCTION int32_t strand_votes(const Reference *reference, const IntronCosts *costs, U32View cigar,
                                     int64_t position) {
    int32_t votes = 0;
    for (size_t i = 0; i < cigar.length; position += target_bases_in(AT(cigar, i++)))
        if (op_kind(AT(cigar, i)) == CIGAR_SKIP)
            votes += rate_intron(reference, costs, position, op_length(AT(cigar, i))).strand;
    return votes;
}

KERNEL_FUNCTION int8_t strand_by(int32_t votes) { return (int8_t)((votes > 0) - (votes < 0)); }

#endif
