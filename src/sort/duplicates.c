/* Each fragment is sorted as a signature, under its lower end, its other end and its number. A pair also
 * leaves a marker under its higher end. Lone reads then come right after any pair that they yield to, so one
 * pass needs to remember only the best of each library's present group. */
#include "sort/duplicates.h"

#include <stdlib.h>

#include "sort/libraries.h"

enum { OWN_END, OTHER_END, FRAGMENT }; /* a key's words */

/* In place of the other end. */
static const uint64_t MARKER = 0, LONE = UINT64_MAX;

/* More than a read's qualities can add up to. */
enum { FAILED_CHECKS_PENALTY = 1 << 29 };

typedef struct {
    uint32_t library;
    int32_t score;
} Traits;

typedef struct {
    SortKey key;
    Traits traits;
} Signature;

struct Duplicates {
    Libraries libraries;
    Sorter *sorter;
    int slot_count;
    Buffer *slots;    /* of Signature */
    Signature *bests; /* for each library */
    uint64_t *marks;  /* a bit for each read */
    DuplicateCounts counts;
};

Duplicates *duplicates_open(Text header, SortLimits limits, Error *error) {
    Duplicates *duplicates = calloc(1, sizeof *duplicates);
    if (!duplicates) return fail_out_of_memory(error), NULL;
    duplicates->slot_count = pipeline_slots(limits.threads);
    if (libraries_find(&duplicates->libraries, header, error))
        duplicates->sorter = sorter_open(limits, error);
    if (duplicates->sorter) return duplicates;
    duplicates_close(duplicates);
    return NULL;
}

/* Only the marks stay. */
static void end_search(Duplicates *duplicates) {
    for (int i = 0; duplicates->slots && i < duplicates->slot_count; i++) buffer_free(&duplicates->slots[i]);
    free(duplicates->slots);
    free(duplicates->bests);
    sorter_close(duplicates->sorter);
    libraries_free(&duplicates->libraries);
    *duplicates = (Duplicates){.marks = duplicates->marks};
}

void duplicates_close(Duplicates *duplicates) {
    if (!duplicates) return;
    end_search(duplicates);
    free(duplicates->marks);
    free(duplicates);
}

/* The contig, the position and the strand, never as MARKER or LONE. Clips may reach past the contig's ends.
 */
static uint64_t five_prime_end(const BamView *record) {
    const bool reverse = record->head.flags & BAM_FREVERSE;
    const int64_t clipped = clipped_length(record, reverse),
                  position =
                      record->head.position + (reverse ? reference_length(record) - 1 + clipped : -clipped);
    return (uint64_t)record->head.contig << 34 | (uint64_t)(position - INT32_MIN) << 1 | reverse;
}

static int32_t score_of(const BamView *record) {
    return (record->qualities ? quality_sum(record->qualities, record->head.length) : 0) -
           (record->head.flags & BAM_FQCFAIL ? FAILED_CHECKS_PENALTY : 0);
}

bool duplicates_add(Duplicates *duplicates, int thread, uint64_t fragment, const BamView *ends, int end_count,
                    Error *error) {
    const bool paired = end_count == 2;
    const Traits traits = {library_of(&duplicates->libraries, ends[0].tags),
                           score_of(&ends[0]) + (paired ? score_of(&ends[1]) : 0)};
    const Text bytes = {(const char *)&traits, sizeof traits};
    const uint64_t a = five_prime_end(&ends[0]), b = paired ? five_prime_end(&ends[1]) : LONE,
                   lower = a < b ? a : b, higher = a < b ? b : a;
    return sorter_add(duplicates->sorter, thread, (SortKey){{lower, higher, fragment}}, bytes, error) &&
           (!paired ||
            sorter_add(duplicates->sorter, thread, (SortKey){{higher, MARKER, fragment}}, bytes, error));
}

static bool line_up(void *job, Items slice, int slot, int worker, Error *error) {
    (void)worker;
    Buffer *row = &((Duplicates *)job)->slots[slot];
    row->size = 0;
    if (!buffer_reserve(row, slice.count * sizeof(Signature), error)) return false;
    for (size_t i = 0; i < slice.count; i++) {
        Signature *signature = (Signature *)row->data + i;
        signature->key = slice.items[i].key;
        memcpy(&signature->traits, bytes_in_turn(slice, i).data, sizeof(Traits));
    }
    row->size = slice.count * sizeof(Signature);
    return true;
}

static void mark(Duplicates *duplicates, const Signature *loser) {
    const uint64_t fragment = loser->key.words[FRAGMENT];
    duplicates->marks[fragment / 64] |= (uint64_t)1 << fragment % 64;
    if (loser->key.words[OTHER_END] == LONE) duplicates->counts.duplicate_unpaired_reads++;
    else duplicates->counts.duplicate_pairs++;
}

bool is_duplicate(const Duplicates *duplicates, uint64_t fragment) {
    return duplicates->marks[fragment / 64] >> fragment % 64 & 1;
}

static void judge(Duplicates *duplicates, const Signature *next) {
    Signature *best = &duplicates->bests[next->traits.library];
    const uint64_t other_end = next->key.words[OTHER_END];
    const bool share_an_end = next->key.words[OWN_END] == best->key.words[OWN_END];
    duplicates->counts.pairs += other_end == MARKER;
    duplicates->counts.unpaired_reads += other_end == LONE;
    if (share_an_end && other_end != MARKER && other_end == best->key.words[OTHER_END]) {
        const bool is_better = next->traits.score > best->traits.score;
        mark(duplicates, is_better ? best : next);
        if (is_better) *best = *next;
    } else if (share_an_end && other_end == LONE) {
        mark(duplicates, next); /* it yields to a pair */
    } else {
        *best = *next;
    }
}

static bool judge_row(void *job, int slot, Error *error) {
    (void)error;
    Duplicates *duplicates = job;
    const Buffer *row = &duplicates->slots[slot];
    for (size_t i = 0; i < row->size / sizeof(Signature); i++) judge(duplicates, (Signature *)row->data + i);
    return true;
}

bool duplicates_find(Duplicates *duplicates, uint64_t reads, DuplicateCounts *counts, SpillCounts *spills,
                     Error *error) {
    duplicates->slots = calloc((size_t)duplicates->slot_count, sizeof(Buffer));
    duplicates->bests = calloc(duplicates->libraries.count, sizeof(Signature));
    duplicates->marks = calloc(reads / 64 + 1, sizeof(uint64_t));
    if (!duplicates->slots || !duplicates->bests || !duplicates->marks) return fail_out_of_memory(error);
    if (!sorter_drain(duplicates->sorter, &(SliceSink){duplicates, line_up, judge_row, NULL}, spills, error))
        return false;
    *counts = duplicates->counts;
    end_search(duplicates);
    return true;
}
