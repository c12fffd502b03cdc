/* Merges runs on many threads. The range of keys is cut into slices of about equal footprint. A worker
 * gathers its slice from every run and sorts it, so no one thread has to touch every item. */
#ifndef SORT_MERGE_H
#define SORT_MERGE_H

#include "pipeline/pipeline.h"
#include "sort/spill.h"

/* A sink takes the sorted slices. Its functions are the last stages of a pipeline, as in pipeline.h. */
typedef struct {
    void *job;
    /* The slice's items are valid only until `work` returns. */
    bool (*work)(void *job, Items slice, int slot, int worker, Error *error);
    bool (*write)(void *job, int slot, Error *error);
    PipelineState **running;
} SliceSink;

typedef struct {
    const Run *runs;
    size_t run_count;
    SpillFile *file;
    size_t block_size, slice_size;
    int threads;
} Merge;

/* The memory that a merging thread takes, counted in slices: the blocks that it loads, the workspace of its
 * sort, a copy in sorted order, and two slots of output. */
enum { SLICES_PER_THREAD = 6 };

MUST_CHECK bool merge_runs(const Merge *merge, const SliceSink *sink, Error *error);

#endif
