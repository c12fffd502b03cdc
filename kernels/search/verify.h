/* The full comparison of a strand with the text, a probe of several letters at a time. */
#ifndef KERNELS_SEARCH_VERIFY_H
#define KERNELS_SEARCH_VERIFY_H

#include "kernels/search/tables.h"

enum { NO_HIT = -1 };

/* A strand laid on the text, within its end. */
typedef struct {
    U64View text, letters;
    uint32_t start, length;
    bool nucleotides;
} Placement;

/* Each letter that mismatches has bits set. */
KERNEL_FUNCTION Probe differences(const Placement *p, uint32_t at) {
    const Probe text = probe_at(p->text, p->start + at), pattern = probe_at(p->letters, at);
    return p->nucleotides ? text & ~pattern : text ^ pattern;
}

/* How many of the probe's letters are not zero, of its first `left`. */
KERNEL_FUNCTION uint32_t count_set_letters(Probe probe, uint32_t left) {
    const Probe low_bits = (Probe)0x7f7f7f7f7f7f7f7fU;
    if (left < sizeof probe) probe &= ((Probe)1 << 8 * left) - 1;
    return (uint32_t)count_ones((((probe & low_bits) + low_bits) | probe) & (Probe)~low_bits);
}

/* The first letter of the section that mismatches, or its end. */
KERNEL_FUNCTION uint32_t first_mismatch(const Placement *p, Section letters) {
    for (uint32_t at = letters.first; at < letters.end; at += sizeof(Probe)) {
        const Probe differ = differences(p, at);
        if (differ) return (uint32_t)min32((int32_t)(at + equal_letters(differ)), (int32_t)letters.end);
    }
    return letters.end;
}

KERNEL_FUNCTION bool is_exact(const Placement *p, Section letters) {
    return first_mismatch(p, letters) == letters.end;
}

/* Stops counting once past the limit. */
KERNEL_FUNCTION uint32_t count_mismatches(const Placement *p, Section letters, uint32_t limit) {
    uint32_t count = 0;
    for (uint32_t at = letters.first; at < letters.end && count <= limit; at += sizeof(Probe))
        count += count_set_letters(differences(p, at), letters.end - at);
    return count;
}

KERNEL_FUNCTION bool holds_code(const Placement *p, int32_t code) {
    const Probe codes = (Probe)0x0101010101010101U * (Probe)code;
    uint32_t others = 0;
    for (uint32_t at = 0; at < p->length; at += sizeof(Probe))
        others += count_set_letters(probe_at(p->text, p->start + at) ^ codes, p->length - at);
    return others < p->length;
}

/* A hit may have several exact pieces. It belongs to the first. */
KERNEL_FUNCTION bool piece_owns_hit(const Placement *p, Section loose, uint32_t piece, uint32_t pieces) {
    for (uint32_t earlier = 0; earlier < piece; earlier++)
        if (is_exact(p, share_of(loose, earlier, pieces))) return false;
    return is_exact(p, share_of(loose, piece, pieces));
}

/* The hit's mismatches, or NO_HIT. */
KERNEL_FUNCTION int32_t verify_loosely(const Placement *p, SearchRules rules, Key key) {
    const Section loose = loose_letters(rules, key.strand, p->length);
    if (!is_exact(p, loose.first > 0 ? (Section){0, loose.first} : (Section){loose.end, p->length}))
        return NO_HIT;
    const uint32_t mismatches = count_mismatches(p, loose, rules.mismatches);
    if (mismatches > rules.mismatches ||
        (key.piece != NO_PIECE && !piece_owns_hit(p, loose, (uint32_t)key.piece, rules.mismatches + 1)))
        return NO_HIT;
    return rules.separator != NO_SEPARATOR && holds_code(p, rules.separator) ? NO_HIT : (int32_t)mismatches;
}

/* The same with none allowed. `*known` leading letters match already, and more may afterwards. No
 * pattern holds the separator. */
KERNEL_FUNCTION int32_t verify_exactly(const Placement *p, uint32_t *known) {
    *known = first_mismatch(p, (Section){*known, p->length});
    return *known == p->length ? 0 : NO_HIT;
}

#endif
