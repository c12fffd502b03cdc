/* The full comparison of a strand with the text, a machine word (a Probe) of letters at a time. */
#ifndef KERNELS_SEARCH_VERIFY_H
#define KERNELS_SEARCH_VERIFY_H

#include "kernels/search/tables.h"

enum { NO_HIT = -1 };

/* A strand's letters against the text from `start` on. Those that are compared must lie within the text. */
typedef struct {
    U64View text, letters;
    uint32_t start, length;
    bool nucleotides;
} Comparison;

KERNEL_FUNCTION Comparison comparison_of(const SearchTables *tables, const SearchText *text, uint32_t strand,
                                         uint32_t start) {
    const Strand own = AT(tables->strands, strand);
    return (Comparison){
        .text = VIEW_ALL(U64, text->letters),
        .letters = VIEW(U64, tables->letters, own.first_word, words_for_letters((int32_t)own.length)),
        .start = start,
        .length = own.length,
        .nucleotides = tables->params.nucleotides};
}

/* Returns a byte for each letter from `at` on, which is not zero where the letter mismatches. */
KERNEL_FUNCTION Probe differences(const Comparison *p, uint32_t at) {
    const Probe text = probe_at(p->text, p->start + at), pattern = probe_at(p->letters, at);
    return p->nucleotides ? text & ~pattern : text ^ pattern;
}

/* Counts the bytes that are not zero among the probe's first `left`. */
KERNEL_FUNCTION uint32_t count_set_letters(Probe probe, uint32_t left) {
    const Probe low_bits = (Probe)0x7f7f7f7f7f7f7f7fU;
    if (left < sizeof probe) probe &= ((Probe)1 << 8 * left) - 1;
    return (uint32_t)count_ones((((probe & low_bits) + low_bits) | probe) & (Probe)~low_bits);
}

/* Returns the first of the letters that mismatches, or `letters.end`. */
KERNEL_FUNCTION uint32_t first_mismatch(const Comparison *p, Range letters) {
    for (uint32_t at = letters.first; at < letters.end; at += sizeof(Probe)) {
        const Probe differ = differences(p, at);
        if (differ) return (uint32_t)min32((int32_t)(at + equal_letters(differ)), (int32_t)letters.end);
    }
    return letters.end;
}

KERNEL_FUNCTION bool is_exact(const Comparison *p, Range letters) {
    return first_mismatch(p, letters) == letters.end;
}

/* Stops counting once past the limit. */
KERNEL_FUNCTION uint32_t count_mismatches(const Comparison *p, Range letters, uint32_t limit) {
    uint32_t count = 0;
    for (uint32_t at = letters.first; at < letters.end && count <= limit; at += sizeof(Probe))
        count += count_set_letters(differences(p, at), letters.end - at);
    return count;
}

KERNEL_FUNCTION bool contains_code(const Comparison *p, int32_t code) {
    const Probe codes = (Probe)0x0101010101010101U * (Probe)code;
    uint32_t others = 0;
    for (uint32_t at = 0; at < p->length; at += sizeof(Probe))
        others += count_set_letters(probe_at(p->text, p->start + at) ^ codes, p->length - at);
    return others < p->length;
}

/* A hit may have several exact pieces. Only the first of them reports it. */
KERNEL_FUNCTION bool piece_owns_hit(const Comparison *p, Range region, uint32_t piece, uint32_t pieces) {
    for (uint32_t earlier = 0; earlier < piece; earlier++)
        if (is_exact(p, share_of(region, earlier, pieces))) return false;
    return is_exact(p, share_of(region, piece, pieces));
}

/* Returns the hit's mismatches, or NO_HIT. */
KERNEL_FUNCTION int32_t verify_with_mismatches(const Comparison *p, SearchParams params, Key key) {
    if (!is_exact(p, pam_region(params, key.strand, p->length))) return NO_HIT;
    const Range region = pattern_region(params, key.strand, p->length);
    const uint32_t mismatches = count_mismatches(p, region, params.mismatches);
    if (mismatches > params.mismatches ||
        (key.piece != NO_PIECE && !piece_owns_hit(p, region, (uint32_t)key.piece, params.mismatches + 1)))
        return NO_HIT;
    return params.separator != NO_SEPARATOR && contains_code(p, params.separator) ? NO_HIT
                                                                                  : (int32_t)mismatches;
}

/* Returns 0 for an exact hit, or NO_HIT. `*known` is the number of leading letters that are known to match,
 * and is updated. No pattern contains the separator, so an exact hit cannot. */
KERNEL_FUNCTION int32_t verify_exactly(const Comparison *p, uint32_t *known) {
    *known = first_mismatch(p, (Range){*known, p->length});
    return *known == p->length ? 0 : NO_HIT;
}

#endif
