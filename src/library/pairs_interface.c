/* The pair functions of wfagpu.h. */
#include <stdlib.h>

#include "engine/pairs/pair_batch.h"
#include "library/handle.h"

_Static_assert((int)WFAGPU_BAD_INPUT == STATUS_BAD_INPUT && (int)WFAGPU_SYSTEM_ERROR == STATUS_SYSTEM &&
                   (int)WFAGPU_DEVICE_CPU == DEVICE_CPU && (int)WFAGPU_EXTEND == MODE_EXTEND &&
                   (int)WFAGPU_COOPERATIVE_GRID == LOOP_IN_ONE_GRID && WFAGPU_MAX_LENGTH < 1 << LENGTH_BITS,
               "public constants are cast to the inner ones");

_Static_assert(_Alignof(wfagpu_pair_options) == sizeof(int32_t),
               "padding would hide an added option from the size");

wfagpu_status wfagpu_pair_options_check(const wfagpu_pair_options *options, wfagpu_error *error) {
    Rules rules;
    Error cause;
    return publish_outcome(make_rules(options, &rules, &cause), &cause, error);
}

static bool align_on(wfagpu_device *device, const wfagpu_pair_options *options, const wfagpu_pair *pairs,
                     size_t count, wfagpu_results *results, Error *error) {
    Rules rules;
    if (!make_rules(options, &rules, error)) return false;
    Queue *queue = take_queue(device, error);
    if (!queue) return false;
    const TierJob job = {.queue = queue,
                         .teams = queue_traits(queue)->teams,
                         .shapes = &TIER_SHAPES,
                         .style = (LoopStyle)options->launch};
    const bool aligned = align_pairs(job, &rules, pairs, count, results, error);
    return_queue(device, queue);
    return aligned;
}

wfagpu_status wfagpu_pairs_align(wfagpu_device *device, const wfagpu_pair_options *options,
                                 const wfagpu_pair *pairs, size_t count, wfagpu_results **results,
                                 wfagpu_error *error) {
    Error cause;
    wfagpu_results *made = calloc(1, sizeof *made);
    const bool aligned =
        made ? align_on(device, options, pairs, count, made, &cause) : fail_out_of_memory(&cause);
    if (!aligned) wfagpu_results_free(made);
    *results = aligned ? made : NULL;
    return publish_outcome(aligned, &cause, error);
}

const wfagpu_alignment *wfagpu_results_at(const wfagpu_results *results, size_t index) {
    return index < results->alignments.size / sizeof(wfagpu_alignment)
               ? (const wfagpu_alignment *)results->alignments.data + index
               : NULL;
}

const wfagpu_work *wfagpu_results_work(const wfagpu_results *results) { return &results->work; }

void wfagpu_results_free(wfagpu_results *results) {
    if (!results) return;
    for (size_t i = 0; i < results->cigars.size / sizeof(char *); i++)
        free(((char **)results->cigars.data)[i]);
    buffer_free(&results->cigars);
    buffer_free(&results->alignments);
    free(results);
}
