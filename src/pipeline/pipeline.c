#include "pipeline/pipeline.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { ORDERED_SECTIONS = 3 };

_Thread_local Text current_sample;

typedef struct {
    size_t batch;
    int sections_passed;
    size_t past_ordered[ORDERED_SECTIONS]; /* 1 + the number of this slot's last batch to leave each */
    bool finished;
    pthread_cond_t turn;
    Error error;
} Slot;

struct PipelineState {
    const Pipeline *pipeline;
    Text sample;
    Slot *slots;
    size_t slot_count;
    atomic_int workers_started;

    pthread_mutex_t reading; /* held across a read; guards the next two fields */
    size_t batches_read;
    bool input_ended;

    pthread_mutex_t lock; /* guards the fields below, and each slot's `past_ordered` and `finished` */
    pthread_cond_t slot_freed;
    size_t batches_past_ordered[ORDERED_SECTIONS], batches_written;
    bool writing, failed;
    Error *error;
};

static bool wait_for_free_slot(PipelineState *state) {
    pthread_mutex_lock(&state->lock);
    while (!state->failed && state->batches_read - state->batches_written == state->slot_count)
        pthread_cond_wait(&state->slot_freed, &state->lock);
    const bool go_on = !state->failed;
    pthread_mutex_unlock(&state->lock);
    return go_on;
}

/* Returns the slot, or -1 at the end. A failed read fills a slot too, so that it is reported in order. */
static int read_batch(PipelineState *state) {
    int slot = -1;
    pthread_mutex_lock(&state->reading);
    if (!state->input_ended && wait_for_free_slot(state)) {
        slot = (int)(state->batches_read % state->slot_count);
        state->slots[slot].batch = state->batches_read++;
        state->slots[slot].sections_passed = 0;
        if (!state->pipeline->read(state->pipeline->job, slot, &state->input_ended,
                                   &state->slots[slot].error))
            state->input_ended = true;
        else if (state->input_ended) slot = -1;
    }
    pthread_mutex_unlock(&state->reading);
    return slot;
}

static Slot *slot_of(const PipelineState *state, size_t batch) {
    return &state->slots[batch % state->slot_count];
}

static bool await_turn(PipelineState *state, Slot *slot, const size_t *batches_done, Error *error) {
    pthread_mutex_lock(&state->lock);
    while (!state->failed && *batches_done < slot->batch) pthread_cond_wait(&slot->turn, &state->lock);
    const bool go_on = !state->failed;
    if (!go_on) *error = *state->error;
    pthread_mutex_unlock(&state->lock);
    return go_on;
}

bool pipeline_enter_ordered(PipelineState *state, int slot, Error *error) {
    Slot *own = &state->slots[slot];
    return await_turn(state, own, &state->batches_past_ordered[own->sections_passed], error);
}

void pipeline_leave_ordered(PipelineState *state, int slot) {
    const int section = state->slots[slot].sections_passed++;
    size_t *passed = &state->batches_past_ordered[section];
    pthread_mutex_lock(&state->lock);
    state->slots[slot].past_ordered[section] = state->slots[slot].batch + 1;
    while (slot_of(state, *passed)->past_ordered[section] > *passed) ++*passed;
    pthread_cond_signal(&slot_of(state, *passed)->turn);
    pthread_mutex_unlock(&state->lock);
}

bool pipeline_await_writing(PipelineState *state, int slot, Error *error) {
    return await_turn(state, &state->slots[slot], &state->batches_written, error);
}

static void wake_all(const PipelineState *state) {
    for (size_t i = 0; i < state->slot_count; i++) pthread_cond_signal(&state->slots[i].turn);
}

static bool write_batch(const PipelineState *state, int slot) {
    Error *error = &state->slots[slot].error;
    return error->status == STATUS_OK &&
           (!state->pipeline->write || state->pipeline->write(state->pipeline->job, slot, error));
}

static void finish_batch(PipelineState *state, int finished) {
    pthread_mutex_lock(&state->lock);
    state->slots[finished].finished = true;
    for (;;) {
        const int due = (int)(state->batches_written % state->slot_count);
        if (state->writing || state->failed || !state->slots[due].finished) break;
        state->writing = true;
        pthread_mutex_unlock(&state->lock);
        const bool written = write_batch(state, due);
        if (!written && state->pipeline->interrupt) state->pipeline->interrupt(state->pipeline->job);
        pthread_mutex_lock(&state->lock);
        if (!written) *state->error = state->slots[due].error;
        state->failed = !written;
        state->writing = state->slots[due].finished = false;
        state->batches_written++;
        pthread_cond_signal(&state->slot_freed);
        pthread_cond_signal(&slot_of(state, state->batches_written)->turn);
        if (state->failed) wake_all(state);
    }
    pthread_mutex_unlock(&state->lock);
}

static void *work(void *argument) {
    PipelineState *state = argument;
    const int worker = atomic_fetch_add(&state->workers_started, 1);
    current_sample = state->sample;
    for (int slot; (slot = read_batch(state)) >= 0;) {
        Error *error = &state->slots[slot].error;
        if (error->status == STATUS_OK) state->pipeline->work(state->pipeline->job, slot, worker, error);
        while (state->slots[slot].sections_passed < ORDERED_SECTIONS) pipeline_leave_ordered(state, slot);
        finish_batch(state, slot);
    }
    return NULL;
}

/* If the system grants fewer threads than asked, those that it grants do the work. */
bool pipeline_run(const Pipeline *pipeline, Error *error) {
    PipelineState state = {
        .pipeline = pipeline,
        .sample = current_sample,
        .slot_count = (size_t)pipeline_slots(pipeline->workers),
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .error = error,
    };
    state.slots = calloc(state.slot_count, sizeof *state.slots);
    pthread_t *threads = calloc((size_t)pipeline->workers, sizeof *threads);
    if (state.slots && threads) {
        int started = 0;
        for (size_t i = 0; i < state.slot_count; i++)
            state.slots[i].turn = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        if (pipeline->running) *pipeline->running = &state;
        while (started < pipeline->workers - 1 && pthread_create(&threads[started], NULL, work, &state) == 0)
            started++;
        work(&state);
        while (started > 0) pthread_join(threads[--started], NULL);
        if (pipeline->running) *pipeline->running = NULL;
    } else {
        fail_out_of_memory(error);
        state.failed = true;
    }
    free(state.slots);
    free(threads);
    return !state.failed;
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
    return pipeline_run(&(Pipeline){.job = &tasks, .workers = workers, .read = offer_task, .work = run_task},
                        error);
}
