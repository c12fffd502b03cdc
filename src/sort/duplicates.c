/* A slice's worker judges the loci that lie within it. The first and the last may go on in other slices, so
 * they are joined up and judged in order. */
#include "sort/duplicates.h"

#include <stdlib.h>

#include "engine/sort/sort_kernels.h"

typedef struct {
    LocusJudge judge;
    Buffer edges; /* of Signature: the slice's first and last locus */
} JudgedSlice;

typedef struct {
    JudgedSlice *slots;
    Buffer open_locus;     /* of Signature: the last locus of the slices so far */
    uint64_t marked_early; /* as in Locus */
    size_t shortened_size; /* of that buffer, when it was last shortened */
} Judging;

static SignatureView signatures_in(const Buffer *buffer) {
    return (SignatureView){(Signature *)buffer->data, buffer->size / sizeof(Signature)};
}

static bool append_signatures(Buffer *buffer, SignatureView signatures, Error *error) {
    return buffer_append(buffer, signatures.items, signatures.length * sizeof(Signature), error);
}

static SignatureView take_locus(SignatureView *rest) {
    SignatureView locus = {rest->items, 1};
    while (locus.length < rest->length && same_locus(&locus.items[0].key, &rest->items[locus.length].key))
        locus.length++;
    *rest = VIEW(Signature, *rest, locus.length, rest->length - locus.length);
    return locus;
}

static void add_census(DuplicateMetrics *metrics, const LibraryCensus *census) {
    for (size_t i = 0; i < metrics->library_count; i++)
        add_duplicate_counts(&metrics->libraries[i],
                             &(DuplicateCounts){.pairs = census[i].pairs,
                                                .unpaired_reads = census[i].unpaired_reads,
                                                .unmapped_reads = census[i].unmapped_reads,
                                                .non_primary_records = census[i].non_primary_records});
}

/* Counts the slice's signatures, and brings those that need judging to the host. */
static bool survey_slice(const SortedItems *slice, DuplicateMetrics *metrics, SignatureView *picked,
                         Error *error) {
    Queue *queue = slice->queue;
    const size_t count = slice->list.starts.length;
    SurveyArgs args = {.signatures = slice->list, .picked = BORROW(U32, queue, count + 1)};
    args.libraries = BORROW(LibraryCensus, queue, metrics->library_count);
    queue_clear(queue, MEMORY_OF(args.picked));
    queue_clear(queue, MEMORY_OF(args.libraries));
    launch_survey_signatures(queue, each_item(slice), &args);
    queue_scan(queue, args.picked);
    const uint32_t *total = queue_fetch(queue, MEMORY_OF(SUBSPAN(U32, args.picked, count, 1)), error);
    const LibraryCensus *census = total ? queue_fetch(queue, MEMORY_OF(args.libraries), error) : NULL;
    if (!census) return false;
    add_census(metrics, census);
    args.out = BORROW(Signature, queue, *total);
    launch_copy_signatures(queue, each_item(slice), &args);
    *picked = (SignatureView){(Signature *)queue_fetch(queue, MEMORY_OF(args.out), error), *total};
    return picked->items != NULL;
}

static bool judge_slice(void *job, const SortedItems *slice, int slot, Error *error) {
    JudgedSlice *own = &((Judging *)job)->slots[slot];
    SignatureView rest;
    if (!survey_slice(slice, &own->judge.metrics, &rest, error)) return false;
    own->edges.size = 0;
    for (bool is_first = true; rest.length > 0; is_first = false) {
        const SignatureView locus = take_locus(&rest);
        const bool is_edge = is_first || rest.length == 0;
        if (!(is_edge ? append_signatures(&own->edges, locus, error)
                      : judge_locus(&own->judge, (Locus){locus, 0}, error)))
            return false;
    }
    return true;
}

static bool close_locus(Judging *judging, LocusJudge *judge, Error *error) {
    const Locus locus = {signatures_in(&judging->open_locus), judging->marked_early};
    judging->open_locus.size = judging->shortened_size = judging->marked_early = 0;
    return judge_locus(judge, locus, error);
}

/* An amplicon may have most of a run's reads. A locus is shortened only once it has doubled, which
 * keeps the time linear. */
static bool extend_locus(Judging *judging, LocusJudge *judge, SignatureView more, Error *error) {
    if (!append_signatures(&judging->open_locus, more, error)) return false;
    if (judging->open_locus.size < 2 * judging->shortened_size) return true;
    Locus locus = {signatures_in(&judging->open_locus), judging->marked_early};
    if (!shorten_locus(judge, &locus, error)) return false;
    judging->open_locus.size = judging->shortened_size = locus.signatures.length * sizeof(Signature);
    judging->marked_early = locus.marked_early;
    return true;
}

static bool judge_edges(void *job, int slot, Error *error) {
    Judging *judging = job;
    JudgedSlice *own = &judging->slots[slot];
    for (SignatureView rest = signatures_in(&own->edges); rest.length > 0;) {
        const SignatureView locus = take_locus(&rest), open = signatures_in(&judging->open_locus);
        const bool goes_on = open.length == 0 || same_locus(&open.items[0].key, &locus.items[0].key);
        if (!(goes_on || close_locus(judging, &own->judge, error)) ||
            !extend_locus(judging, &own->judge, locus, error))
            return false;
    }
    return true;
}

bool find_duplicates(Sorter *signatures, Queue *const *queues, int workers, const DuplicateRules *rules,
                     DuplicateResults results, Error *error) {
    const int slots = pipeline_slots(workers);
    Judging judging = {.slots = calloc((size_t)slots, sizeof(JudgedSlice))};
    if (!judging.slots) return fail_out_of_memory(error);
    bool found = true;
    for (int i = 0; found && i < slots; i++) {
        judging.slots[i].judge = (LocusJudge){.rules = rules, .marks = results.marks};
        found = duplicate_metrics_start(&judging.slots[i].judge.metrics, rules->libraries, error);
    }
    found = found &&
            sorter_drain(signatures, queues, &(SliceSink){&judging, judge_slice, judge_edges, NULL},
                         results.spills, error) &&
            close_locus(&judging, &judging.slots[0].judge, error);
    for (JudgedSlice *slot = judging.slots; slot < judging.slots + slots; slot++) {
        found = found && duplicate_metrics_merge(results.metrics, &slot->judge.metrics, error);
        locus_judge_free(&slot->judge);
        buffer_free(&slot->edges);
    }
    free(judging.slots);
    buffer_free(&judging.open_locus);
    return found;
}
