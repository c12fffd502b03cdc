/* Read, work in parallel, write in order.
 *
 * Each worker in turn reads a batch into a free slot, then works on it. The worker that finishes the batch
 * that is due next writes it, and any finished batches after it. So no thread stands by for reading or
 * writing, and memory is bounded by the number of slots. */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include <stddef.h>

#include "base/error.h"
#include "base/text.h"

/* The sample that the calling thread works on, if a run has many; else empty. Messages start with it. A
 * pipeline's workers take that of the thread which runs it. */
extern _Thread_local Text current_sample;

typedef struct PipelineState PipelineState;

typedef struct {
    void *job;
    int workers;
    /* Called by one thread at a time. At the input's end it sets `*ended`, and leaves the slot unused. */
    bool (*read)(void *job, int slot, bool *ended, Error *error);
    bool (*work)(void *job, int slot, int worker, Error *error);
    /* Called by one thread at a time, in the order of reading. May be NULL. */
    bool (*write)(void *job, int slot, Error *error);
    /* Called on failure, to end a read that may be waiting on a pipe. May be NULL. */
    void (*interrupt)(void *job);
    /* Receives the handle that pipeline_enter_ordered() and its like need. May be NULL. */
    PipelineState **running;
} Pipeline;

/* There are two slots for each worker, so that one slow batch does not stall the rest. */
static inline int pipeline_slots(int workers) { return 2 * workers; }

/* The size asked for, or `suited` if that is 0. It is capped, because a batch much larger than suits the
 * device only takes memory, and bwa's users are used to asking for huge ones. */
static inline size_t choose_batch_size(size_t asked, size_t suited) {
    return asked == 0 ? suited : asked < 4 * suited ? asked : 4 * suited;
}

/* On failure, the error is that of the earliest failed batch, and all batches before it are written. */
MUST_CHECK bool pipeline_run(const Pipeline *pipeline, Error *error);

/* `work` may call the next three functions. Those that wait fail if an earlier batch has failed. */

/* The ordered section, as in OpenMP: batches pass through it one at a time and in order, so that each can
 * hand state on to the next. A batch may go on to two more such sections. One that does not enter a section
 * counts as having passed once its work is done. */
MUST_CHECK bool pipeline_enter_ordered(PipelineState *state, int slot, Error *error);
void pipeline_leave_ordered(PipelineState *state, int slot);

/* Waits until all earlier batches are written. A batch whose output is too large to hold may then
 * write it as it comes. */
MUST_CHECK bool pipeline_await_writing(PipelineState *state, int slot, Error *error);

typedef bool Task(void *job, size_t item, int worker, Error *error);

/* Runs the task for each of `count` items, on up to `workers` threads. */
MUST_CHECK bool pipeline_for_each(size_t count, int workers, Task *task, void *job, Error *error);

#endif
