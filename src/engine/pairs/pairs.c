/* Uploads pairs a batch at a time, runs the tiers, and reads the results back. */
#include "engine/pairs/pairs.h"

#include <stdlib.h>
#include <string.h>

#include "engine/pairs/pair_kernels.h"
#include "engine/pairs/settings.h"
#include "engine/pairs/tiers.h"

_Static_assert((int)WFAGPU_EXTEND == MODE_EXTEND && (int)WFAGPU_COOPERATIVE_GRID == LOOP_IN_ONE_GRID &&
                   WFAGPU_MAX_LENGTH < 1 << LENGTH_BITS,
               "public constants are cast to the inner ones");

/* A batch ends once it has this many words of letters, edits or pairs. That bounds its memory, and keeps its
 * offsets within 32 bits. */
enum { BATCH_WORDS = 4 << 20, BATCH_EDITS = 32 << 20, BATCH_PAIRS = 1 << 20 };

static void copy_in_upper_case(const char *letters, size_t length, uint64_t *words) {
    uint8_t *restrict to = (uint8_t *)words;
    for (size_t i = 0; i < length; i++)
        to[i] = (uint8_t)(letters[i] - ((uint8_t)(letters[i] - 'a') < 26 ? 'a' - 'A' : 0));
    memset(to + length, 0, (size_t)words_for_letters((int32_t)length) * sizeof *words - length);
}

typedef struct {
    size_t pairs, words, edits;
} BatchSize;

/* The first target's letters do not count towards the limit, as all the pairs may share that target. */
static bool is_full(const BatchSize *size, const Pair *layout) {
    return size->pairs > 0 &&
           (size->words - layout[0].query_word >= BATCH_WORDS || size->edits >= BATCH_EDITS);
}

/* Measures pairs and assigns their offsets in the batch's arrays, until the batch is full. */
static bool lay_out(TierJob *job, const PairSettings *settings, const wfagpu_pair *pairs, size_t count,
                    Pair *layout, BatchSize *size, Error *error) {
    wfagpu_pair previous = {0};
    *size = (BatchSize){0};
    job->most_diagonals = job->max_penalty = 0;
    for (; size->pairs < count && !is_full(size, layout); size->pairs++) {
        const wfagpu_pair prepared = prepare_pair(settings, &pairs[size->pairs]);
        Pair *pair = &layout[size->pairs];
        if (!measure_pair(settings, &prepared, pair, error)) return false;
        const bool shares_target = size->pairs > 0 && prepared.target == previous.target &&
                                   prepared.target_length == previous.target_length;
        pair->target_word = shares_target ? pair[-1].target_word : (uint32_t)size->words;
        size->words += shares_target ? 0 : (size_t)words_for_letters(pair->target_length);
        pair->query_word = (uint32_t)size->words;
        size->words += (size_t)words_for_letters(pair->query_length);
        pair->first_edit = (uint32_t)size->edits;
        size->edits += pair->edit_capacity;
        job->most_diagonals = max32(job->most_diagonals, pair->query_length + pair->target_length + 1);
        job->max_penalty = max32(job->max_penalty, pair->max_penalty);
        previous = prepared;
    }
    return true;
}

static void pack_pairs(const PairSettings *settings, const wfagpu_pair *pairs, const Pair *layout,
                       size_t count, uint64_t *words) {
    for (size_t i = 0; i < count; i++) {
        const wfagpu_pair prepared = prepare_pair(settings, &pairs[i]);
        if (i == 0 || layout[i].target_word != layout[i - 1].target_word)
            copy_in_upper_case(prepared.target, prepared.target_length, words + layout[i].target_word);
        copy_in_upper_case(prepared.query, prepared.query_length, words + layout[i].query_word);
    }
}

/* Uploads as many of the pairs as make a batch. */
static bool upload_pairs(TierJob *job, const PairSettings *settings, const wfagpu_pair *pairs, size_t count,
                         Error *error) {
    Queue *queue = job->queue;
    HostBuffer layout, letters;
    BatchSize size;
    count = smaller(count, BATCH_PAIRS);

    if (!queue_borrow_host(queue, count * sizeof(Pair), &layout, error) ||
        !lay_out(job, settings, pairs, count, layout.data, &size, error) ||
        !queue_borrow_host(queue, size.words * sizeof(uint64_t), &letters, error))
        return false;
    pack_pairs(settings, pairs, layout.data, size.pairs, letters.data);

    PairBatch *batch = &job->batch;
    batch->params = settings->kernel;
    batch->pairs = BORROW(Pair, queue, size.pairs);
    batch->letters = BORROW(U64, queue, size.words);
    batch->results = BORROW(PairResult, queue, size.pairs);
    batch->edits = BORROW(U32, queue, size.edits);
    batch->op_count = BORROW(U32, queue, 1);
    queue_upload(queue, MEMORY_OF(batch->pairs), layout);
    queue_upload(queue, MEMORY_OF(batch->letters), letters);
    queue_clear(queue, MEMORY_OF(batch->op_count));
    return true;
}

/* Returns all CIGARs of the batch, in memory that the results own. */
static uint32_t *fetch_cigars(const TierJob *job, PairResults *results, Error *error) {
    const uint32_t *count = queue_fetch(job->queue, MEMORY_OF(job->batch.op_count), error);
    if (!count) return NULL;
    const ReplayArgs args = {job->batch, BORROW(U32, job->queue, *count)};
    queue_clear(job->queue, MEMORY_OF(args.ops));
    if (job->batch.params.traced)
        launch_replay_pairs(job->queue, (Grid){(uint32_t)job->batch.pairs.length, 0}, &args);
    const void *fetched = queue_fetch(job->queue, MEMORY_OF(args.ops), error);
    Buffer ops = {0};
    if (fetched && buffer_append(&ops, fetched, MEMORY_OF(args.ops).size, error) &&
        buffer_append(&results->cigars, &ops.data, sizeof ops.data, error))
        return (uint32_t *)ops.data;
    buffer_free(&ops);
    return NULL;
}

static bool read_results(const TierJob *job, const PairSettings *settings, const wfagpu_pair *pairs,
                         PairResults *results, Error *error) {
    const size_t count = job->batch.pairs.length;
    uint32_t *ops = fetch_cigars(job, results, error);
    const PairResult *found = ops ? queue_fetch(job->queue, MEMORY_OF(job->batch.results), error) : NULL;
    if (!found || !buffer_reserve(&results->alignments, count * sizeof(wfagpu_alignment), error))
        return false;
    wfagpu_alignment *alignments = (wfagpu_alignment *)(results->alignments.data + results->alignments.size);
    for (size_t i = 0; i < count; i++)
        alignments[i] = read_result(settings, &pairs[i], &found[i], ops + found[i].first_op);
    results->alignments.size += count * sizeof *alignments;
    return true;
}

/* The arguments of align_batch(), which queue_attempt() may call twice. */
typedef struct {
    TierJob job;
    const PairSettings *settings;
    const wfagpu_pair *pairs; /* not aligned yet */
    size_t count;
    PairResults *results;
    wfagpu_work work_before;
} BatchAttempt;

static bool align_batch(void *context, Error *error) {
    BatchAttempt *attempt = context;
    attempt->results->work = attempt->work_before;
    return upload_pairs(&attempt->job, attempt->settings, attempt->pairs, attempt->count, error) &&
           run_tiers(&attempt->job, error) &&
           read_results(&attempt->job, attempt->settings, attempt->pairs, attempt->results, error);
}

bool align_pairs_with_shapes(Queue *queue, const TierShapes *shapes, const wfagpu_pair_options *options,
                             const wfagpu_pair *pairs, size_t count, PairResults *results, Error *error) {
    PairSettings settings;
    if (!make_pair_settings(options, &settings, error)) return false;
    const TierJob job = {.queue = queue,
                         .teams = queue_traits(queue)->teams,
                         .shapes = shapes,
                         .style = (LoopStyle)options->launch,
                         .work = &results->work};
    for (size_t done = 0; done < count;) {
        BatchAttempt attempt = {.job = job,
                                .settings = &settings,
                                .pairs = pairs + done,
                                .count = count - done,
                                .results = results,
                                .work_before = results->work};
        if (!queue_attempt(queue, align_batch, &attempt, error)) return false;
        done += attempt.job.batch.pairs.length;
    }
    return true;
}

bool align_pairs(Queue *queue, const wfagpu_pair_options *options, const wfagpu_pair *pairs, size_t count,
                 PairResults *results, Error *error) {
    return align_pairs_with_shapes(queue, &TIER_SHAPES, options, pairs, count, results, error);
}

const wfagpu_alignment *pair_alignment_at(const PairResults *results, size_t index) {
    return index < results->alignments.size / sizeof(wfagpu_alignment)
               ? (const wfagpu_alignment *)results->alignments.data + index
               : NULL;
}

void pair_results_free(PairResults *results) {
    for (size_t i = 0; i < results->cigars.size / sizeof(char *); i++)
        free(((char **)results->cigars.data)[i]);
    buffer_free(&results->cigars);
    buffer_free(&results->alignments);
    *results = (PairResults){0};
}
