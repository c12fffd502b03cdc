/* Read, work in parallel, write in order.
 *
 * Each worker in turn reads a batch into a free slot, then works on it. Whoever finishes the batch
 * that is due next writes it, and any finished ones behind it. So no thread stands by for reading
 * or writing, and memory is bounded by the number of slots. */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include <stddef.h>

#include "base/error.h"

typedef struct PipelineRun PipelineRun;

typedef struct {
    void *job;
    int workers;
    /* One call at a time. Sets `*ended`, and leaves the slot unused, when there is no more. */
    bool (*read)(void *job, int slot, bool *ended, Error *error);
    bool (*work)(void *job, int slot, int worker, Error *error);
    /* One call at a time, in the order of reading. May be NULL. */
    bool (*write)(void *job, int slot, Error *error);
    /* Called on failure, to end a read that may be waiting on a pipe. May be NULL. */
    void (*interrupt)(void *job);
    /* Where to leave the handle that taking turns needs. May be NULL. */
    PipelineRun **running;
} Pipeline;

/* Two for each worker, so that one slow batch does not stall the rest. */
static inline int pipeline_slots(int workers) { return 2 * workers; }

/* Batches much larger than suits the device only take memory, and bwa's users ask for huge ones. */
static inline size_t choose_batch_size(size_t asked, size_t suited) {
    return asked == 0 ? suited : asked < 4 * suited ? asked : 4 * suited;
}

/* On failure, the error is that of the earliest failed batch, and all before it are written. */
MUST_CHECK bool pipeline_run(const Pipeline *pipeline, Error *error);

/* Turns, which `work` may take. Waiting for one fails if an earlier batch has. */

/* Batches go through the relay one at a time and in order, to hand something on to the next. A batch
 * that has no need of it is let through when its work is done. */
MUST_CHECK bool pipeline_enter_ordered(PipelineRun *run, int slot, Error *error);
void pipeline_leave_ordered(PipelineRun *run, int slot);

/* Waits until all earlier batches are written. A batch whose output is too large to hold may then
 * write it as it comes. */
MUST_CHECK bool pipeline_await_writing(PipelineRun *run, int slot, Error *error);

typedef bool Task(void *job, size_t item, int worker, Error *error);

/* Runs a task for each of `count` items. */
MUST_CHECK bool pipeline_for_each(size_t count, int workers, Task *task, void *job, Error *error);

#endif
