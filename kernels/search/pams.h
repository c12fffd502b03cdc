/* A search with gaps asks again and again whether there is a PAM near some position. So each batch first gets
 * a bit for every position at which one starts, for each strand. */
#ifndef KERNELS_SEARCH_PAMS_H
#define KERNELS_SEARCH_PAMS_H

#include "kernels/search/hits.h"

enum { PAMS_PER_WORD = 64 };

/* For one strand, with room for bits_at(). */
KERNEL_FUNCTION size_t pam_words_for(size_t length) { return length / PAMS_PER_WORD + 2; }

/* An item is a word of the bits. */
KERNEL_FUNCTION void mark_pams(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    const SearchTables *tables = &args->tables;
    const uint32_t words = (uint32_t)pam_words_for(args->text.length), first = item % words * PAMS_PER_WORD,
                   strand = tables->first_strand + item / words;
    Comparison p = comparison_of(tables, &args->text, strand, 0);
    const Range pam = pam_region(tables->params, strand, p.length);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < PAMS_PER_WORD && first + i + tables->params.pam_length <= args->text.length;
         i++) {
        p.start = first + i - pam.first;
        bits |= (uint64_t)is_exact(&p, pam) << i;
    }
    AT(args->pams, item) = bits;
}

KERNEL_FUNCTION U64View pams_of_strand(const ScanArgs *args, uint32_t strand) {
    const size_t words = pam_words_for(args->text.length);
    return VIEW(U64, args->pams, is_minus(args->tables.params, strand) * words, words);
}

/* Whether the strand's PAM starts within so many letters of a position. It says yes if it cannot tell. */
KERNEL_FUNCTION bool has_pam_near(const ScanArgs *args, uint32_t strand, int64_t position, uint32_t radius) {
    if (args->pams.length == 0 || 2 * radius >= PAMS_PER_WORD) return true;
    const int64_t first = max64(position - radius, 0), last = min64(position + radius, args->text.length);
    return first <= last &&
           bits_at(pams_of_strand(args, strand), (uint64_t)first, (uint32_t)(last - first + 1)) != 0;
}

#endif
