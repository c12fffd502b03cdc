/* Looks for signs of splicing in an alignment that was made without introns, so that the user can be told. */
#ifndef KERNELS_MAP_SELECT_SPLICE_SIGNS_H
#define KERNELS_MAP_SELECT_SPLICE_SIGNS_H

#include "kernels/map/results.h"
#include "kernels/map/splice_sites.h"

enum {
    LEAST_BREAKING_CLIP = 8,      /* a shorter one is as likely a sequencing error */
    LEAST_BREAKING_DELETION = 50, /* few introns of vertebrates are shorter, and few indels longer */
    BREAK_SLACK = 4,              /* bases by which an alignment may overrun a splice site */
    CONSENSUS_BASES = 5,
};

/* Whether an intron could start near a position with GTAAG or GTGAG, as many do. On the reverse strand it
 * would end there. By chance that holds for one position in 60. */
KERNEL_FUNCTION bool has_donor_near(const Reference *reference, int64_t position, bool reverse) {
    const U64View bases = reference_bases(reference);
    for (int64_t at = position - BREAK_SLACK; at <= position + BREAK_SLACK; at++) {
        const uint64_t word = reverse ? bases_before(bases, (uint64_t)at) : bases_at(bases, (uint64_t)at),
                       first = word >> (BASES_PER_WORD - CONSENSUS_BASES) * BITS_PER_BASE;
        if (first >> 3 * BITS_PER_BASE == SITE_GT && base_in(word, 2) & PURINES && (first & 0xff) == SITE_AG)
            return true;
    }
    return false;
}

KERNEL_FUNCTION void count_break(Mapping *mapping, bool at_donor) {
    if (mapping->breaks == UINT8_MAX) return;
    mapping->breaks++;
    mapping->breaks_at_donors += at_donor;
}

/* A deletion counts as a break on each side. */
KERNEL_FUNCTION void count_breaks(const Reference *reference, U32View cigar, int64_t position,
                                  Mapping *mapping) {
    for (size_t i = 0; i < cigar.length; position += target_bases_in(AT(cigar, i++))) {
        const uint32_t op = AT(cigar, i);
        const bool clips = op_kind(op) == CIGAR_SOFT_CLIP && op_length(op) >= LEAST_BREAKING_CLIP,
                   deletes = op_kind(op) == CIGAR_DELETION && op_length(op) >= LEAST_BREAKING_DELETION;
        if (deletes || (clips && i > 0)) count_break(mapping, has_donor_near(reference, position, false));
        if (deletes || (clips && i == 0))
            count_break(mapping, has_donor_near(reference, position + target_bases_in(op), true));
    }
}

#endif
