/* The filter for guides with bulges whose pieces are too short. It visits only the PAMs.
 *
 * With one bulge, each letter of the guide is aligned either as the PAM would have it, or moved by the
 * bulge's length. So the letters that differ both ways are mismatches, unless they are in an RNA bulge. Few
 * random sites have as few of those as a hit. */
#ifndef KERNELS_SEARCH_PAM_SWEEP_H
#define KERNELS_SEARCH_PAM_SWEEP_H

#include "kernels/search/filter.h"

/* A StrandFilter with two bits to a letter, as the text has them. */
typedef struct {
    uint64_t matches[LETTER_CLASSES];
} WideFilter;

KERNEL_FUNCTION WideFilter widened_filter(StrandFilter filter) {
    WideFilter wide = {{0}};
    for (int letter_class = 0; letter_class < LETTER_CLASSES; letter_class++)
        for (int i = 0; i < FILTERED_LETTERS; i++)
            wide.matches[letter_class] |= (uint64_t)(filter.matches[letter_class] >> i & 1) << 2 * i;
    return wide;
}

/* A bit for each of the guide's last letters that differs if the guide ends there without gaps. Outside the
 * text it may say anything. */
KERNEL_FUNCTION uint64_t differing_letters(const ScanArgs *args, const WideFilter *filter, int64_t end) {
    const int64_t start = end - FILTERED_LETTERS, inside = min64(max64(start, 0), args->text.length);
    const uint64_t low = bits_at(VIEW_ALL(U64, args->text.packed), NUCLEOTIDE_BITS * (uint64_t)inside, 64)
                         << (NUCLEOTIDE_BITS * (inside - start) & 63),
                   high = low >> 1, *matches = filter->matches;
    return EVEN_BITS & ~((high & ((low & matches[3]) | (~low & matches[2]))) |
                         (~high & ((low & matches[1]) | (~low & matches[0]))));
}

/* `end` is where the guide would end without a bulge. A bulge moves the end that is further from the PAM.
 * Returns false if the list is full. */
KERNEL_FUNCTION bool filter_site(const ScanArgs *args, FilteredStrand strand, const WideFilter *filter,
                                 int64_t end) {
    const SearchParams params = args->tables.params;
    const bool moves_end = follows_pam(strand.pattern);
    const uint64_t unmoved = differing_letters(args, filter, end);
    uint32_t listed = UINT32_MAX;
    for (int32_t shift = -(int32_t)params.rna_bulge; shift <= (int32_t)params.dna_bulge; shift++) {
        const uint64_t moved =
            shift == 0 ? unmoved : differing_letters(args, filter, end + (moves_end ? shift : -shift));
        if (count_ones(unmoved & moved) > (int32_t)params.mismatches + max32(-shift, 0)) continue;
        const uint32_t block =
            (uint32_t)min64(moves_end ? end + shift : end, args->text.length) / ends_per_block(params);
        if (block != listed && !list_block(args, strand.number, listed = block)) return false;
    }
    return true;
}

KERNEL_FUNCTION void sweep_pams(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    const FilteredStrand strand = swept_strand(args, item);
    const bool pam_is_first = follows_pam(strand.pattern);
    const Range own =
        swept_segment(args, item, pam_is_first ? args->starts : wanted_ends(args, strand.pattern));
    const WideFilter filter =
        widened_filter(AT(args->tables.filters, (size_t)strand.number * filter_words(args->tables.params)));
    const U64View pams = pams_of_strand(args, strand.number);
    const int64_t pam_to_end = pam_is_first ? strand.pattern.end : 0;
    for (int64_t first = own.first; first < own.end; first += PAMS_PER_WORD)
        for (uint64_t sites = bits_at(pams, (uint64_t)first, (uint32_t)min64(own.end - first, PAMS_PER_WORD));
             sites != 0; sites &= sites - 1)
            if (!filter_site(args, strand, &filter, first + trailing_zeros(sites) + pam_to_end)) return;
}

#endif
