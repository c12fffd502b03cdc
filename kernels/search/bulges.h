/* Confirms the CRISPR sites that end in a listed block: those with only mismatches, and those that also have
 * one bulge, as in Cas-OFFinder. A DNA bulge is letters of the text that the guide lacks, and an RNA bulge
 * the reverse. It has a letter of the guide on each side. Each span is a hit once, with its bulge where that
 * leaves the fewest mismatches. */
#ifndef KERNELS_SEARCH_BULGES_H
#define KERNELS_SEARCH_BULGES_H

#include "kernels/search/filter.h"

typedef struct {
    int32_t mismatches; /* INT32_MAX if there is no room for a bulge */
    uint32_t before;    /* the strand's letters before it; the fewest of equally good choices */
} Bulge;

KERNEL_FUNCTION bool differs_at(const Comparison *p, uint32_t at) { return (uint8_t)differences(p, at) != 0; }

/* `shift` is the length of a DNA bulge, or minus that of an RNA bulge. */
KERNEL_FUNCTION Bulge best_bulge(const Comparison *p, Range guide, int32_t shift) {
    if (shift == 0) return (Bulge){(int32_t)count_mismatches(p, guide, UINT32_MAX), guide.end};
    const uint32_t skipped = (uint32_t)max32(-shift, 0);
    Bulge best = {INT32_MAX, 0};
    Comparison after = *p;
    after.start += (uint32_t)shift;
    int32_t mismatches =
        (int32_t)count_mismatches(&after, (Range){guide.first + skipped, guide.end}, UINT32_MAX);
    for (uint32_t at = guide.first; at + skipped + 1 < guide.end; at++) {
        mismatches += differs_at(p, at) - differs_at(&after, at + skipped);
        if (mismatches < best.mismatches) best = (Bulge){mismatches, at + 1};
    }
    return best;
}

KERNEL_FUNCTION void confirm_site(const ScanArgs *args, FilteredStrand strand, uint32_t end, int32_t shift) {
    const SearchParams params = args->tables.params;
    const int64_t start = (int64_t)end - strand.pattern.end - shift;
    if (start < args->starts.first || start >= args->starts.end ||
        !has_pam_near(args, strand.number, follows_pam(strand.pattern) ? start : end, 0))
        return;
    Comparison p = comparison_of(&args->tables, &args->text, strand.number, (uint32_t)start);
    const int32_t mismatches = best_bulge(&p, strand.pattern, shift).mismatches;
    p.length += (uint32_t)shift;
    if (mismatches <= (int32_t)params.mismatches && !contains_code(&p, params.separator))
        record_hit(args, (Hit){(uint32_t)start, (uint32_t)start, strand.number, mismatches, shift});
}

/* A thread takes a block, since few of its ends have a PAM. */
KERNEL_FUNCTION void confirm_bulges(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    const SearchParams params = args->tables.params;
    const ListedBlock block = listed_block(args, item);
    const FilteredStrand strand = filtered_strand(&args->tables, block.strand);
    for (uint32_t end = block.ends.first; end < block.ends.end; end++)
        for (int32_t shift = -(int32_t)params.rna_bulge; shift <= (int32_t)params.dna_bulge; shift++)
            confirm_site(args, strand, end, shift);
}

#endif
