#include "sort/sorter.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    GROUP_SIZE = 16 << 10, /* a lane steps through so many bytes of items in some 20 microseconds */
    /* Open runs start small, so that a small job takes little memory. */
    FIRST_RUN_PER_BATCH = 16,
    RUN_GROWTH = 4,
};

typedef struct {
    ByteSpan memory;
    size_t size;
    Buffer groups; /* of ItemGroup */
} OpenRun;

struct Sorter {
    SortLimits limits;
    int32_t key_words;
    OpenRun *open; /* for each worker */
    SpillFile file;
    _Atomic uint64_t spills;

    pthread_mutex_t lock; /* guards the rest */
    Buffer runs;          /* of Run, the oldest first */
    size_t memory_taken;  /* by their bytes and their pages */
};

static Run *runs_of(const Sorter *sorter) { return (Run *)sorter->runs.data; }
static size_t run_count(const Sorter *sorter) { return sorter->runs.size / sizeof(Run); }

Sorter *sorter_open(SortLimits limits, int32_t key_words, Error *error) {
    Sorter *sorter = malloc(sizeof *sorter);
    if (!sorter) return fail_out_of_memory(error), NULL;
    *sorter = (Sorter){.limits = limits,
                       .key_words = key_words,
                       .open = calloc((size_t)limits.traits->workers, sizeof(OpenRun)),
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    if (spill_open(&sorter->file, limits.folder, error) && (sorter->open || fail_out_of_memory(error)))
        return sorter;
    sorter_close(sorter);
    return NULL;
}

void sorter_close(Sorter *sorter) {
    if (!sorter) return;
    for (int i = 0; sorter->open && i < sorter->limits.traits->workers; i++)
        buffer_free(&sorter->open[i].groups);
    for (size_t i = 0; i < run_count(sorter); i++) run_free(&runs_of(sorter)[i]);
    buffer_free(&sorter->runs);
    spill_close(&sorter->file);
    free(sorter->open);
    free(sorter);
}

static bool spill(Sorter *sorter, Run *run, Error *error) {
    sorter->spills++;
    const bool spilled = spill_append(&sorter->file, run, error);
    buffer_free(&run->bytes);
    return spilled;
}

/* The run is spilled outside the lock, so that the other workers go on. */
static bool keep_run(Sorter *sorter, Run *run, Error *error) {
    pthread_mutex_lock(&sorter->lock);
    sorter->memory_taken += run->pages.size;
    const bool fits = sorter->memory_taken + run->bytes.size <= memory_for_runs(&sorter->limits);
    if (fits) sorter->memory_taken += run->bytes.size;
    pthread_mutex_unlock(&sorter->lock);
    if (!(fits ? buffer_trim(&run->bytes, error) : spill(sorter, run, error))) return false;
    pthread_mutex_lock(&sorter->lock);
    const bool kept = buffer_append(&sorter->runs, run, sizeof *run, error);
    pthread_mutex_unlock(&sorter->lock);
    return kept;
}

static bool finish_run(Sorter *sorter, OpenRun *open, Queue *queue, Error *error) {
    if (open->size == 0) return true;
    const UnsortedItems items = {SUBSPAN(Byte, open->memory, 0, open->size), sorter->key_words,
                                 text_in_buffer(&open->groups)};
    const QueueMark mark = queue_mark(queue);
    SortedItems sorted;
    Run run = {0};
    if (!sort_items(queue, items, ALL_KEYS, &sorted, error) || !run_pack(&run, &sorted, error) ||
        !keep_run(sorter, &run, error))
        return run_free(&run), false;
    queue_recycle_since(queue, mark);
    open->size = open->groups.size = 0;
    return true;
}

static void free_open_run(OpenRun *open, Queue *queue) {
    queue_free(queue, MEMORY_OF(open->memory));
    open->memory = (ByteSpan){0};
}

bool sorter_make_room(Sorter *sorter, int worker, Queue *queue, size_t size, ByteSpan *room, Error *error) {
    OpenRun *open = &sorter->open[worker];
    if (open->size + size > open->memory.length || !open->memory.items) {
        const size_t grown = larger(FIRST_RUN_PER_BATCH * size, RUN_GROWTH * open->memory.length),
                     capacity = larger(smaller(grown, open_run_size(&sorter->limits)), size);
        if (!finish_run(sorter, open, queue, error)) return false;
        if (capacity != open->memory.length || !open->memory.items) {
            free_open_run(open, queue);
            const ByteSpan memory = ALLOCATE(Byte, queue, capacity);
            if (!queue_wait(queue, error)) return false;
            open->memory = memory;
        }
    }
    *room = SUBSPAN(Byte, open->memory, open->size, size);
    return true;
}

bool sorter_add(Sorter *sorter, int worker, size_t size, Error *error) {
    OpenRun *open = &sorter->open[worker];
    const ItemGroup added = {(uint32_t)open->size, (uint32_t)(open->size + size)};
    ItemGroup *last = open->groups.size > 0 ? (ItemGroup *)(open->groups.data + open->groups.size) - 1 : NULL;
    open->size += size;
    if (!last || last->end - last->start >= GROUP_SIZE)
        return buffer_append(&open->groups, &added, sizeof added, error);
    last->end = added.end;
    return true;
}

typedef struct {
    Sorter *sorter;
    Queue *const *queues;
    size_t worker;
} Finishing;

static bool attempt_last_run(void *context, Error *error) {
    const Finishing *job = context;
    OpenRun *open = &job->sorter->open[job->worker];
    if (!finish_run(job->sorter, open, job->queues[job->worker], error)) return false;
    free_open_run(open, job->queues[job->worker]);
    return true;
}

static bool finish_last_run(void *job, size_t worker, int thread, Error *error) {
    (void)thread;
    Finishing own = *(Finishing *)job;
    own.worker = worker;
    return queue_attempt(own.queues[worker], attempt_last_run, &own, error);
}

bool sorter_finish(Sorter *sorter, Queue *const *queues, Error *error) {
    const int workers = sorter->limits.traits->workers;
    return pipeline_for_each((size_t)workers, workers, finish_last_run, &(Finishing){sorter, queues, 0},
                             error);
}

void sorter_abandon(Sorter *sorter, Queue *const *queues) {
    for (int i = 0; i < sorter->limits.traits->workers; i++) free_open_run(&sorter->open[i], queues[i]);
}

static MergePlan plan_for(const Sorter *sorter, size_t runs) {
    return plan_merge(&sorter->limits, runs, sorter->memory_taken);
}

/* Plans a merge of the oldest `runs` runs. */
static Merge merge_of(Sorter *sorter, size_t runs, Queue *const *queues) {
    const MergePlan plan = plan_for(sorter, runs);
    return (Merge){.runs = runs_of(sorter),
                   .run_count = runs,
                   .file = &sorter->file,
                   .key_words = sorter->key_words,
                   .slice_size = plan.slice_size,
                   .queues = queues,
                   .workers = plan.workers};
}

static bool spill_all(Sorter *sorter, Error *error) {
    for (Run *run = runs_of(sorter); run < runs_of(sorter) + run_count(sorter); run++) {
        sorter->memory_taken -= run->bytes.size;
        if (!is_spilled(run) && !spill(sorter, run, error)) return false;
    }
    malloc_trim(0);
    return true;
}

/* Replaces the oldest runs by one. */
static bool merge_oldest(Sorter *sorter, size_t count, Queue *const *queues, Error *error) {
    const Merge merge = merge_of(sorter, count, queues);
    Run merged, *runs = runs_of(sorter);
    if (!merge_to_file(&merge, &merged, error)) return run_free(&merged), false;
    for (size_t i = 0; i < count; i++) {
        if (is_spilled(&runs[i])) spill_discard(&sorter->file, &runs[i]);
        sorter->memory_taken -= runs[i].bytes.size;
        run_free(&runs[i]);
    }
    memmove(runs, runs + count, (run_count(sorter) - count) * sizeof *runs);
    sorter->runs.size -= (count - 1) * sizeof *runs;
    runs[run_count(sorter) - 1] = merged;
    sorter->spills++;
    return true;
}

static size_t most_runs(const Sorter *sorter) { return plan_for(sorter, run_count(sorter)).most_runs; }

/* Each kind of work borrows blocks of its own sizes, so what the last kind had would only be in the way. */
static void free_borrowed(const Sorter *sorter, Queue *const *queues) {
    for (int i = 0; i < sorter->limits.traits->workers; i++) queue_free_borrowed(queues[i]);
}

/* Merges runs until one pass can take the rest. Runs stay in memory, unless spilling them lets a pass take
 * more. */
static bool prepare_last_merge(Sorter *sorter, Queue *const *queues, Error *error) {
    free_borrowed(sorter, queues);
    if (run_count(sorter) <= most_runs(sorter)) return true;
    if (plan_merge(&sorter->limits, run_count(sorter), 0).most_runs > most_runs(sorter) &&
        !spill_all(sorter, error))
        return false;
    for (size_t most; run_count(sorter) > (most = most_runs(sorter));)
        if (!merge_oldest(sorter, smaller(run_count(sorter) - most + 1, most), queues, error)) return false;
    free_borrowed(sorter, queues);
    return true;
}

bool sorter_drain(Sorter *sorter, Queue *const *queues, const SliceSink *sink, SpillCounts *counts,
                  Error *error) {
    if (!prepare_last_merge(sorter, queues, error)) return false;
    counts->runs += sorter->spills;
    counts->bytes += sorter->file.size;
    const Merge merge = merge_of(sorter, run_count(sorter), queues);
    return run_count(sorter) == 0 || merge_runs(&merge, sink, error);
}
