/* A scan's arguments, and what becomes of the keys that one window of the text has led to. */
#ifndef KERNELS_SEARCH_HITS_H
#define KERNELS_SEARCH_HITS_H

#include "kernels/core/loop.h"
#include "kernels/search/verify.h"

typedef enum {
    KEEP_COUNTS, /* of each pattern's hits */
    KEEP_MARKS,  /* a bit for a letter of some hit, between each two separators that have any */
    KEEP_HITS,
} Keep;

/* The keys whose window may lie at a position. */
typedef struct {
    uint32_t position;
    Section keys;
} Suspects;
DEFINE_SPAN(Suspects, Suspects);

/* How many were offered to each list, which may be more than it holds. */
typedef struct {
    uint32_t hits, heavy;
} Offered;
DEFINE_SPAN(Offered, Offered);

typedef struct {
    SearchTables tables;
    SearchText text;
    Section starts;    /* of the hits that are wanted */
    uint32_t segments; /* that each group's windows are shared among */
    Keep keep;
    U64Span counts;
    U32Span marks;
    U64Span hits; /* in no order: (start - starts.first) << strand_bits | strand */
    U32Span mismatches;
    uint32_t strand_bits;
    SuspectsSpan heavy;
    OfferedSpan offered;
    LoopControlSpan control;
} ScanArgs;

typedef enum {
    GO_ON,
    SKIP_TO_SEPARATOR,
    GIVE_UP, /* the list of hits is full, which makes the scan void */
} NextStep;

KERNEL_FUNCTION bool list_hit(const ScanArgs *args, uint32_t start, uint32_t strand, int32_t mismatches) {
    const uint32_t slot = atomic_add(&AT(args->offered, 0).hits, 1);
    if (slot >= args->hits.length) return false;
    AT(args->hits, slot) = (uint64_t)(start - args->starts.first) << args->strand_bits | strand;
    AT(args->mismatches, slot) = (uint32_t)mismatches;
    return true;
}

/* The mismatches of the hit that the key has with its window at the position, or NO_HIT. */
KERNEL_FUNCTION int32_t verify_key(const ScanArgs *args, Key key, uint32_t position, uint32_t *known) {
    const SearchTables *tables = &args->tables;
    const uint32_t start = position - key.offset;
    if (position < key.offset || start < args->starts.first || start >= args->starts.end) return NO_HIT;
    const Strand strand = AT(tables->strands, key.strand);
    if (strand.length > args->text.length - start) return NO_HIT;
    const Placement p = {
        VIEW_ALL(U64, args->text.letters),
        VIEW(U64, tables->letters, strand.first_word, words_for_letters((int32_t)strand.length)), start,
        strand.length, tables->rules.nucleotides};
    return tables->rules.mismatches > 0 ? verify_loosely(&p, tables->rules, key) : verify_exactly(&p, known);
}

/* What one key matched holds for the letters that the next shares with it, so patterns that extend
 * one another cost a step each, not their length. */
KERNEL_FUNCTION NextStep verify_suspects(const ScanArgs *args, Suspects suspects) {
    uint32_t known = 0;
    for (uint32_t i = suspects.keys.first; i < suspects.keys.end; i++) {
        const Key key = AT(args->tables.keys, i);
        known = known < key.shared ? known : key.shared;
        const int32_t mismatches = verify_key(args, key, suspects.position, &known);
        if (mismatches == NO_HIT) continue;
        if (args->keep == KEEP_MARKS) {
            atomic_or(&AT(args->marks, suspects.position / 32), 1U << suspects.position % 32);
            return SKIP_TO_SEPARATOR;
        }
        if (args->keep == KEEP_COUNTS)
            atomic_count(&AT(args->counts, key.strand >> (args->tables.rules.strands_each - 1)));
        else if (!list_hit(args, suspects.position - key.offset, key.strand, mismatches)) return GIVE_UP;
    }
    return GO_ON;
}

#endif
