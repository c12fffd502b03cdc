#include "pipeline/pipeline.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    size_t batch;
    size_t relayed; /* one more than the last of its batches to leave the relay */
    bool finished;
    pthread_cond_t turn;
    Error error;
} Slot;

struct PipelineRun {
    const Pipeline *pipeline;
    Slot *slots;
    size_t slot_count;
    atomic_int workers_started;

    pthread_mutex_t reading; /* held across a read; guards the next two */
    size_t batches_read;
    bool input_ended;

    pthread_mutex_t lock; /* guards the rest, and each slot's `relayed` and `finished` */
    pthread_cond_t slot_freed;
    size_t batches_relayed, batches_written;
    bool writing, failed;
    Error *error;
};

static bool wait_for_free_slot(PipelineRun *run) {
    pthread_mutex_lock(&run->lock);
    while (!run->failed && run->batches_read - run->batches_written == run->slot_count)
        pthread_cond_wait(&run->slot_freed, &run->lock);
    const bool go_on = !run->failed;
    pthread_mutex_unlock(&run->lock);
    return go_on;
}

/* Returns the slot, or -1 at the end. A failed read fills a slot too, so that it is reported in order. */
static int read_batch(PipelineRun *run) {
    int slot = -1;
    pthread_mutex_lock(&run->reading);
    if (!run->input_ended && wait_for_free_slot(run)) {
        slot = (int)(run->batches_read % run->slot_count);
        run->slots[slot].batch = run->batches_read++;
        if (!run->pipeline->read(run->pipeline->job, slot, &run->input_ended, &run->slots[slot].error))
            run->input_ended = true;
        else if (run->input_ended) slot = -1;
    }
    pthread_mutex_unlock(&run->reading);
    return slot;
}

static Slot *slot_of(const PipelineRun *run, size_t batch) { return &run->slots[batch % run->slot_count]; }

static bool await_turn(PipelineRun *run, Slot *slot, const size_t *batches_done, Error *error) {
    pthread_mutex_lock(&run->lock);
    while (!run->failed && *batches_done < slot->batch) pthread_cond_wait(&slot->turn, &run->lock);
    const bool go_on = !run->failed;
    if (!go_on) *error = *run->error;
    pthread_mutex_unlock(&run->lock);
    return go_on;
}

bool pipeline_enter_ordered(PipelineRun *run, int slot, Error *error) {
    return await_turn(run, &run->slots[slot], &run->batches_relayed, error);
}

void pipeline_leave_ordered(PipelineRun *run, int slot) {
    pthread_mutex_lock(&run->lock);
    run->slots[slot].relayed = run->slots[slot].batch + 1;
    while (slot_of(run, run->batches_relayed)->relayed > run->batches_relayed) run->batches_relayed++;
    pthread_cond_signal(&slot_of(run, run->batches_relayed)->turn);
    pthread_mutex_unlock(&run->lock);
}

bool pipeline_await_writing(PipelineRun *run, int slot, Error *error) {
    return await_turn(run, &run->slots[slot], &run->batches_written, error);
}

static void wake_all(const PipelineRun *run) {
    for (size_t i = 0; i < run->slot_count; i++) pthread_cond_signal(&run->slots[i].turn);
}

static bool write_batch(const PipelineRun *run, int slot) {
    Error *error = &run->slots[slot].error;
    return error->status == STATUS_OK &&
           (!run->pipeline->write || run->pipeline->write(run->pipeline->job, slot, error));
}

static void finish_batch(PipelineRun *run, int finished) {
    pthread_mutex_lock(&run->lock);
    run->slots[finished].finished = true;
    for (;;) {
        const int due = (int)(run->batches_written % run->slot_count);
        if (run->writing || run->failed || !run->slots[due].finished) break;
        run->writing = true;
        pthread_mutex_unlock(&run->lock);
        const bool written = write_batch(run, due);
        if (!written && run->pipeline->interrupt) run->pipeline->interrupt(run->pipeline->job);
        pthread_mutex_lock(&run->lock);
        if (!written) *run->error = run->slots[due].error;
        run->failed = !written;
        run->writing = run->slots[due].finished = false;
        run->batches_written++;
        pthread_cond_signal(&run->slot_freed);
        pthread_cond_signal(&slot_of(run, run->batches_written)->turn);
        if (run->failed) wake_all(run);
    }
    pthread_mutex_unlock(&run->lock);
}

static void *work(void *argument) {
    PipelineRun *run = argument;
    const int worker = atomic_fetch_add(&run->workers_started, 1);
    for (int slot; (slot = read_batch(run)) >= 0;) {
        Error *error = &run->slots[slot].error;
        if (error->status == STATUS_OK) run->pipeline->work(run->pipeline->job, slot, worker, error);
        pipeline_leave_ordered(run, slot);
        finish_batch(run, slot);
    }
    return NULL;
}

/* If the system grants fewer threads than asked, those that it grants do the work. */
bool pipeline_run(const Pipeline *pipeline, Error *error) {
    PipelineRun run = {
        .pipeline = pipeline,
        .slot_count = (size_t)pipeline_slots(pipeline->workers),
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .error = error,
    };
    run.slots = calloc(run.slot_count, sizeof *run.slots);
    pthread_t *threads = calloc((size_t)pipeline->workers, sizeof *threads);
    if (run.slots && threads) {
        int helpers = 0;
        for (size_t i = 0; i < run.slot_count; i++)
            run.slots[i].turn = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        if (pipeline->running) *pipeline->running = &run;
        while (helpers < pipeline->workers - 1 && pthread_create(&threads[helpers], NULL, work, &run) == 0)
            helpers++;
        work(&run);
        while (helpers > 0) pthread_join(threads[--helpers], NULL);
        if (pipeline->running) *pipeline->running = NULL;
    } else {
        run.failed = !fail_out_of_memory(error);
    }
    free(run.slots);
    free(threads);
    return !run.failed;
}

typedef struct {
    size_t count, offered;
    atomic_size_t taken;
    Task *task;
    void *job;
} Tasks;

static bool offer_task(void *job, int slot, bool *ended, Error *error) {
    (void)slot, (void)error;
    Tasks *tasks = job;
    *ended = tasks->offered++ == tasks->count;
    return true;
}

static bool run_task(void *job, int slot, int worker, Error *error) {
    (void)slot;
    Tasks *tasks = job;
    return tasks->task(tasks->job, atomic_fetch_add(&tasks->taken, 1), worker, error);
}

bool pipeline_for_each(size_t count, int workers, Task *task, void *job, Error *error) {
    Tasks tasks = {.count = count, .task = task, .job = job};
    if (count > 0 && count < (size_t)workers) workers = (int)count;
    return pipeline_run(&(Pipeline){&tasks, workers, offer_task, run_task, NULL, NULL, NULL}, error);
}
