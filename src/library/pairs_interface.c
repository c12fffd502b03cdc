/* The pair functions of wfagpu.h. */
#include <stdlib.h>

#include "engine/pairs/pairs.h"
#include "library/handle.h"

_Static_assert(_Alignof(wfagpu_pair_options) == sizeof(int32_t),
               "padding would hide an added option from the size");

wfagpu_status wfagpu_pair_options_check(const wfagpu_pair_options *options, wfagpu_error *error) {
    Error cause;
    return publish_outcome(check_pair_options(options, &cause), &cause, error);
}

static bool align_on(wfagpu_device *device, const wfagpu_pair_options *options, const wfagpu_pair *pairs,
                     size_t count, wfagpu_results *results, Error *error) {
    Queue *queue = check_pair_options(options, error) ? queue_pool_take(&device->queues, error) : NULL;
    if (!queue) return false;
    const bool aligned = align_pairs(queue, options, pairs, count, results, error);
    queue_pool_return(&device->queues, queue);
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
    return pair_alignment_at(results, index);
}

const wfagpu_work *wfagpu_results_work(const wfagpu_results *results) { return &results->work; }

void wfagpu_results_free(wfagpu_results *results) {
    if (results) pair_results_free(results);
    free(results);
}
