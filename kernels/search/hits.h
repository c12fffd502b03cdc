/* A scan's arguments; and how the candidate keys at one position of the text are verified, and their hits
 * recorded. */
#ifndef KERNELS_SEARCH_HITS_H
#define KERNELS_SEARCH_HITS_H

#include "kernels/core/loop.h"
#include "kernels/search/verify.h"

typedef enum {
    SCAN_COUNTS, /* count each pattern's hits */
    SCAN_MARKS,  /* set the bit of a letter in a hit, at least once in each line that has a hit */
    SCAN_HITS,   /* list every hit */
} ScanMode;

/* The keys whose window hashes as the text's window at `position` does. */
typedef struct {
    uint32_t position;
    Range keys;
} CandidateKeys;
DEFINE_SPAN(CandidateKeys, CandidateKeys);

/* How many entries threads have tried to add to each list, which may be more than it holds. */
typedef struct {
    uint32_t hits, heavy, blocks;
} ListSizes;
DEFINE_SPAN(ListSizes, ListSizes);

typedef struct {
    SearchTables tables;
    SearchText text;
    Range starts;      /* only hits that start in here are wanted */
    uint32_t segments; /* into which the text is cut for each group, one for each thread */
    ScanMode mode;
    U64Span counts;
    U32Span marks;
    U64Span hits;       /* in no order, as hit_key() makes them */
    U32Span mismatches; /* of each hit */
    uint32_t strand_bits, shift_bits;
    U64Span pams, blocks;    /* for a search with gaps: see pams.h and filter.h */
    CandidateKeysSpan heavy; /* the slices of heavy buckets; see heavy.h */
    ListSizesSpan list_sizes;
    LoopControlSpan control;
} ScanArgs;

typedef enum {
    GO_ON,
    SKIP_TO_SEPARATOR,
    GIVE_UP, /* a list is full, so the host will repeat the scan */
} NextStep;

typedef struct {
    uint32_t start;
    uint32_t letter; /* the position of any of its letters, which is marked under SCAN_MARKS */
    uint32_t strand;
    int32_t mismatches; /* or edits */
    int32_t shift;      /* by how many letters it is longer than its strand */
} Hit;

/* Keys sort by start, strand and end. */
KERNEL_FUNCTION uint64_t hit_key(const ScanArgs *args, Hit hit) {
    return ((uint64_t)(hit.start - args->starts.first) << args->strand_bits | hit.strand)
               << args->shift_bits |
           ((uint32_t)hit.shift + most_drift(args->tables.params));
}

KERNEL_FUNCTION Hit hit_of_key(const ScanArgs *args, uint64_t key, uint32_t mismatches) {
    const uint32_t start = args->starts.first + (uint32_t)(key >> args->shift_bits >> args->strand_bits);
    return (Hit){start, start, (uint32_t)(key >> args->shift_bits & ((1ULL << args->strand_bits) - 1)),
                 (int32_t)mismatches,
                 (int32_t)(key & ((1ULL << args->shift_bits) - 1)) -
                     (int32_t)most_drift(args->tables.params)};
}

KERNEL_FUNCTION NextStep record_hit(const ScanArgs *args, Hit hit) {
    if (args->mode == SCAN_MARKS) {
        atomic_or(&AT(args->marks, hit.letter / 32), 1U << hit.letter % 32);
        return SKIP_TO_SEPARATOR;
    }
    if (args->mode == SCAN_COUNTS) {
        atomic_count(&AT(args->counts, hit.strand >> (args->tables.params.strands_each - 1)));
        return GO_ON;
    }
    const uint32_t slot = atomic_add(&AT(args->list_sizes, 0).hits, 1);
    if (slot >= args->hits.length) return GIVE_UP;
    AT(args->hits, slot) = hit_key(args, hit);
    AT(args->mismatches, slot) = (uint32_t)hit.mismatches;
    return GO_ON;
}

/* Compares the key's strand with the text, with its window at `position`. Returns the mismatches, or
 * NO_HIT. */
KERNEL_FUNCTION int32_t verify_key(const ScanArgs *args, Key key, uint32_t position, uint32_t *known) {
    const SearchTables *tables = &args->tables;
    const uint32_t start = position - key.offset;
    if (position < key.offset || start < args->starts.first || start >= args->starts.end) return NO_HIT;
    const Comparison p = comparison_of(tables, &args->text, key.strand, start);
    if (p.length > args->text.length - start) return NO_HIT;
    return tables->params.mismatches > 0 ? verify_with_mismatches(&p, tables->params, key)
                                         : verify_exactly(&p, known);
}

/* Leading letters that one key has matched are not compared again if the next key shares them. So patterns
 * that extend one another cost one step each, not their whole length. */
KERNEL_FUNCTION NextStep verify_candidates(const ScanArgs *args, CandidateKeys candidates) {
    uint32_t known = 0;
    for (uint32_t i = candidates.keys.first; i < candidates.keys.end; i++) {
        const Key key = AT(args->tables.keys, i);
        known = known < key.shared ? known : key.shared;
        const int32_t mismatches = verify_key(args, key, candidates.position, &known);
        if (mismatches == NO_HIT) continue;
        const NextStep next = record_hit(
            args, (Hit){candidates.position - key.offset, candidates.position, key.strand, mismatches, 0});
        if (next != GO_ON) return next;
    }
    return GO_ON;
}

#endif
