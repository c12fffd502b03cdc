/* The search functions of wfagpu.h. */
#include <stdlib.h>
#include <string.h>

#include "engine/search/search.h"
#include "library/handle.h"

struct wfagpu_matcher {
    wfagpu_device *device;
    Matcher inner;
};

typedef struct {
    const wfagpu_matcher *matcher;
    const char *text;
    size_t length, batch_start;
    wfagpu_hit_handler *handler; /* or NULL, to count */
    void *context;
    bool stopped;
    U64Span counts;
} Request;

static bool check_pattern(wfagpu_pattern pattern, Error *error) {
    return is_array_given(pattern.letters, pattern.length, "letters", error) &&
           (pattern.length > 0 || fail(error, STATUS_BAD_INPUT, "the pattern is empty"));
}

static bool check_patterns(const wfagpu_pattern *patterns, size_t count, Error *error) {
    if (!is_array_given(patterns, count, "patterns", error)) return false;
    for (size_t i = 0; count <= WFAGPU_MAX_PATTERNS && i < count; i++) /* a larger count is refused unread */
        if (!check_pattern(patterns[i], error)) return fail_in(error, "index %zu", i);
    return true;
}

wfagpu_status wfagpu_matcher_open(wfagpu_device *device, const wfagpu_search_options *options,
                                  const wfagpu_pattern *patterns, size_t count, wfagpu_matcher **matcher,
                                  wfagpu_error *error) {
    Error cause;
    PatternTables tables = {0};
    size_t bad_pattern = SIZE_MAX;
    if (!is_given(matcher, "matcher", &cause)) return publish_outcome(false, &cause, error);
    wfagpu_matcher *made = calloc(1, sizeof *made);
    const bool opened = (made || fail_out_of_memory(&cause)) && is_given(device, "device", &cause) &&
                        is_given(options, "options", &cause) && check_patterns(patterns, count, &cause) &&
                        pattern_tables_build(&tables, options, patterns, count, &bad_pattern, &cause) &&
                        matcher_open(&made->inner, device->set.devices[0], &tables, &cause);
    pattern_tables_free(&tables);
    if (bad_pattern != SIZE_MAX) locate_error(&cause, "index %zu", bad_pattern);
    if (opened) made->device = device;
    else wfagpu_matcher_close(made);
    *matcher = opened ? made : NULL;
    return publish_outcome(opened, &cause, error);
}

void wfagpu_matcher_close(wfagpu_matcher *matcher) {
    if (!matcher) return;
    matcher_close(&matcher->inner);
    free(matcher);
}

static bool pass_hits_on(void *context, const wfagpu_hit *hits, size_t count, Error *error) {
    (void)error;
    Request *request = context;
    for (size_t i = 0; i < count && !request->stopped; i++) {
        wfagpu_hit hit = hits[i];
        hit.start += request->batch_start;
        hit.end += request->batch_start;
        request->stopped = request->handler(&hit, request->context) != 0;
    }
    return !request->stopped;
}

/* Each batch overlaps the next, and leaves it the hits that start far enough into it. */
static bool scan_batches(Request *request, Queue *queue, Error *error) {
    const Matcher *matcher = &request->matcher->inner;
    const QueueMark mark = queue_mark(queue);
    const size_t batch = matcher_batch_size(matcher);
    const int64_t lead = (int64_t)letters_before_start(&matcher->facts);
    for (request->batch_start = 0; request->batch_start < request->length; request->batch_start += batch) {
        const int64_t left = (int64_t)(request->length - request->batch_start);
        Scan scan = {.matcher = matcher,
                     .queue = queue,
                     .starts = {request->batch_start > 0 ? (uint32_t)min64(left, lead) : 0,
                                (uint32_t)min64(left, (int64_t)batch + lead)}};
        HostBuffer letters;
        queue_recycle_since(queue, mark);
        if (!queue_borrow_host(queue, (size_t)min64(left, (int64_t)(batch + batch_overlap(&matcher->facts))),
                               &letters, error))
            return false;
        memcpy(letters.data, request->text + request->batch_start, letters.size);
        scan.text = upload_search_text(queue, letters);
        if (!(request->handler ? scan_for_hits(&scan, pass_hits_on, request, error)
                               : scan_for_counts(&scan, request->counts, error)))
            return request->stopped;
    }
    return true;
}

static bool add_counts(Request *request, Queue *queue, uint64_t *counts, Error *error) {
    request->counts = BORROW(U64, queue, request->matcher->inner.facts.patterns);
    queue_clear(queue, MEMORY_OF(request->counts));
    const uint64_t *found =
        scan_batches(request, queue, error) ? queue_fetch(queue, MEMORY_OF(request->counts), error) : NULL;
    for (size_t i = 0; found && i < request->counts.length; i++) counts[i] += found[i];
    return found != NULL;
}

static wfagpu_status serve(Request request, uint64_t *counts, wfagpu_error *error) {
    Error cause;
    if (!is_given(request.matcher, "matcher", &cause) ||
        !is_array_given(request.text, request.length, "text", &cause))
        return publish_outcome(false, &cause, error);
    if (!request.handler && !counts)
        return publish_outcome(fail(&cause, STATUS_BAD_INPUT, "the hits have nowhere to go"), &cause, error);
    Queue *queue = queue_pool_take(&request.matcher->device->queues, &cause);
    if (!queue) return publish_outcome(false, &cause, error);
    queue_recycle(queue);
    const bool done =
        counts ? add_counts(&request, queue, counts, &cause) : scan_batches(&request, queue, &cause);
    queue_pool_return(&request.matcher->device->queues, queue);
    return publish_outcome(done, &cause, error);
}

wfagpu_status wfagpu_search(const wfagpu_matcher *matcher, const char *text, size_t length,
                            wfagpu_hit_handler *handler, void *context, wfagpu_error *error) {
    return serve(
        (Request){.matcher = matcher, .text = text, .length = length, .handler = handler, .context = context},
        NULL, error);
}

wfagpu_status wfagpu_search_count(const wfagpu_matcher *matcher, const char *text, size_t length,
                                  uint64_t *counts, wfagpu_error *error) {
    return serve((Request){.matcher = matcher, .text = text, .length = length}, counts, error);
}
