#include "sort/sorter.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/system.h"
#include "sort/merge_to_file.h"

enum {
    /* A run that is being filled cannot be spilled, so each thread's should be a small part of its memory. */
    MEMORY_RUNS_PER_THREAD = 8,
    SMALLEST_MEMORY_RUN = 1 << 10,  /* holds a record or two, so that tests can spill thousands of times */
    LARGEST_MEMORY_RUN = 128 << 20, /* can be sorted before other threads fill the pipeline's slots */
    /* Smaller blocks let more runs be merged at once; larger ones compress better and make shorter tables. */
    BLOCKS_PER_THREAD = 2048,
    SMALLEST_BLOCK = 32 << 10,
    LARGEST_BLOCK = 64 << 10,
    SMALLEST_SLICE = 512 << 10, /* lets at least 8 runs be merged at once, however little memory there is */
    USUAL_SLICE = 4 << 20,      /* outweighs a slice's fixed costs, and leaves slices for every thread */
    /* Neighbouring slices both decompress the block of each run that spans their boundary. With this many
     * blocks of each run in a slice, that repeated work is a small part. */
    BLOCKS_PER_RUN_AND_SLICE = 4,
};

struct Sorter {
    SortLimits limits;
    size_t run_size, block_size;
    MemoryRun **filling; /* for each thread */
    Buffer *workspaces;  /* for each thread, to sort in */

    pthread_mutex_t lock; /* guards the rest */
    SpillFile file;
    Buffer runs;            /* of Run: the spilled ones, oldest first, then those in memory */
    size_t spilled, spills; /* the runs now in the spill file, and all that were ever written there */
    MemoryRun *spare;       /* a list of empty in-memory runs, kept to be filled again */
    size_t used_size;       /* the capacity of the in-memory runs that have items */
    size_t spare_size;      /* the capacity of the spare ones */
    size_t tables_size;     /* of the spilled runs' tables of blocks */
};

static Run *runs_of(const Sorter *sorter) { return (Run *)sorter->runs.data; }
static size_t run_count(const Sorter *sorter) { return sorter->runs.size / sizeof(Run); }

/* The tables of blocks grow with the input, and a merge copies them. They are charged at most half of the
 * memory, or the runs would become ever shorter. */
static size_t memory_beside_tables(const Sorter *sorter) {
    return sorter->limits.memory - smaller(2 * sorter->tables_size, sorter->limits.memory / 2);
}

/* The last quarter is for sorting and merging the runs. */
static size_t memory_for_runs(size_t memory) { return memory / 4 * 3; }

Sorter *sorter_open(SortLimits limits, Error *error) {
    const size_t threads = (size_t)limits.threads;
    Sorter *sorter = malloc(sizeof *sorter);
    if (!sorter) return fail_out_of_memory(error), NULL;
    *sorter = (Sorter){
        .limits = limits,
        .run_size = within(memory_for_runs(limits.memory) / threads / MEMORY_RUNS_PER_THREAD,
                           SMALLEST_MEMORY_RUN, LARGEST_MEMORY_RUN),
        .block_size = within(limits.memory / threads / BLOCKS_PER_THREAD, SMALLEST_BLOCK, LARGEST_BLOCK),
        .filling = calloc(threads, sizeof(MemoryRun *)),
        .workspaces = calloc(threads, sizeof(Buffer)),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (spill_open(&sorter->file, limits.folder, error) &&
        ((sorter->filling && sorter->workspaces) || fail_out_of_memory(error)))
        return sorter;
    sorter_close(sorter);
    return NULL;
}

static MemoryRun *take_spare_run(Sorter *sorter) {
    MemoryRun *run = sorter->spare;
    if (!run) return NULL;
    sorter->spare = run->next;
    sorter->spare_size -= run->capacity;
    return run;
}

static void free_spare_runs(Sorter *sorter, size_t size_to_keep) {
    while (sorter->spare_size > size_to_keep) free(take_spare_run(sorter));
}

static void free_workspaces(Sorter *sorter) {
    for (int i = 0; sorter->workspaces && i < sorter->limits.threads; i++)
        buffer_free(&sorter->workspaces[i]);
}

void sorter_close(Sorter *sorter) {
    if (!sorter) return;
    for (int i = 0; sorter->filling && i < sorter->limits.threads; i++) free(sorter->filling[i]);
    for (size_t i = 0; i < run_count(sorter); i++) {
        free(runs_of(sorter)[i].in_memory);
        buffer_free(&runs_of(sorter)[i].blocks);
    }
    free_spare_runs(sorter, 0);
    buffer_free(&sorter->runs);
    spill_close(&sorter->file);
    free_workspaces(sorter);
    free(sorter->workspaces);
    free(sorter->filling);
    free(sorter);
}

static size_t largest_slice(const Sorter *sorter) {
    const size_t left = left_of(memory_beside_tables(sorter), sorter->used_size + sorter->spare_size);
    return larger(left / (size_t)sorter->limits.threads / SLICES_PER_THREAD, SMALLEST_SLICE);
}

static size_t most_runs_at_once(const Sorter *sorter) { return largest_slice(sorter) / sorter->block_size; }

static Merge merge_of(Sorter *sorter, size_t first, size_t count) {
    const size_t spilled = smaller(count, left_of(sorter->spilled, first)),
                 wanted = larger(BLOCKS_PER_RUN_AND_SLICE * spilled * sorter->block_size, USUAL_SLICE);
    return (Merge){.runs = count > 0 ? runs_of(sorter) + first : NULL,
                   .run_count = count,
                   .file = &sorter->file,
                   .block_size = sorter->block_size,
                   .slice_size = smaller(wanted, largest_slice(sorter)),
                   .threads = sorter->limits.threads};
}

static void retire_memory_run(Sorter *sorter, MemoryRun *run) {
    sorter->used_size -= run->capacity;
    if (run->capacity != sorter->run_size) {
        free(run);
        return;
    }
    run->next = sorter->spare;
    sorter->spare = run;
    sorter->spare_size += run->capacity;
}

static void retire_run(Sorter *sorter, Run *run) {
    if (run->in_memory) {
        retire_memory_run(sorter, run->in_memory);
    } else {
        spill_discard(&sorter->file, run);
        sorter->tables_size -= run->blocks.size;
    }
    buffer_free(&run->blocks);
}

/* Merges `count` runs into one, the newest spilled run. No in-memory run may come after them. */
static bool spill(Sorter *sorter, size_t first, size_t count, Error *error) {
    const Merge merge = merge_of(sorter, first, count);
    Run merged, *runs = runs_of(sorter);
    if (!merge_to_file(&merge, &merged, error)) return buffer_free(&merged.blocks), false;
    for (size_t i = first; i < first + count; i++) retire_run(sorter, &runs[i]);
    memmove(runs + first, runs + first + count, (run_count(sorter) - first - count) * sizeof *runs);
    sorter->spilled = run_count(sorter) - count + 1;
    sorter->runs.size = sorter->spilled * sizeof *runs;
    runs[sorter->spilled - 1] = merged;
    sorter->tables_size += merged.blocks.size;
    sorter->spills++;
    return true;
}

static bool spill_memory_runs(Sorter *sorter, Error *error) {
    return run_count(sorter) == sorter->spilled ||
           spill(sorter, sorter->spilled, run_count(sorter) - sorter->spilled, error);
}

/* Makes room for one more in-memory run, by spilling if need be. An item too large for a run of the usual
 * size gets a larger one. */
static MemoryRun *take_empty_run(Sorter *sorter, size_t footprint, Error *error) {
    const size_t capacity = larger(footprint, sorter->run_size),
                 left_for_others = left_of(memory_for_runs(memory_beside_tables(sorter)), capacity);
    if (sorter->used_size > left_for_others && !spill_memory_runs(sorter, error)) return NULL;
    MemoryRun *run = capacity == sorter->run_size ? take_spare_run(sorter) : NULL;
    free_spare_runs(sorter, left_of(left_for_others, sorter->used_size));
    if (!run) {
        run = malloc(sizeof *run + capacity);
        if (!run) return fail_out_of_memory(error), NULL;
        prefer_huge_pages(run, capacity);
    }
    sorter->used_size += capacity;
    *run = (MemoryRun){.capacity = capacity, .room = capacity};
    return run;
}

static bool finish_run(void *job, size_t thread, int worker, Error *error) {
    (void)worker;
    Sorter *sorter = job;
    Run run = {.in_memory = sorter->filling[thread]};
    if (!run.in_memory) return true;
    bool kept = sort_items(run.in_memory->items, run.in_memory->count, &sorter->workspaces[thread], error) &&
                cut_into_blocks((Items){run.in_memory->items, run.in_memory->count}, sorter->block_size,
                                &run.blocks, error);
    pthread_mutex_lock(&sorter->lock);
    kept = kept && buffer_append(&sorter->runs, &run, sizeof run, error);
    pthread_mutex_unlock(&sorter->lock);
    if (kept) sorter->filling[thread] = NULL;
    else buffer_free(&run.blocks);
    return kept;
}

bool sorter_add(Sorter *sorter, int thread, SortKey key, Text bytes, Error *error) {
    MemoryRun **run = &sorter->filling[thread];
    if (!*run || (*run)->room < footprint_of(bytes.size)) {
        if (!finish_run(sorter, (size_t)thread, thread, error)) return false;
        pthread_mutex_lock(&sorter->lock);
        *run = take_empty_run(sorter, footprint_of(bytes.size), error);
        pthread_mutex_unlock(&sorter->lock);
        if (!*run) return false;
    }
    memory_run_add(*run, key, bytes);
    return true;
}

static void give_back_spare_runs(Sorter *sorter) {
    free_spare_runs(sorter, 0);
    malloc_trim(0);
}

/* The last in-memory runs stay in memory, unless the merge needs that for the blocks of the spilled runs. */
static bool prepare_last_merge(Sorter *sorter, Error *error) {
    const int threads = sorter->limits.threads;
    if (!pipeline_for_each((size_t)threads, threads, finish_run, sorter, error)) return false;
    free_workspaces(sorter);
    give_back_spare_runs(sorter);
    if (2 * sorter->spilled <= most_runs_at_once(sorter)) return true;
    if (!spill_memory_runs(sorter, error)) return false;
    give_back_spare_runs(sorter);
    for (const size_t most = most_runs_at_once(sorter); sorter->spilled > most;)
        if (!spill(sorter, 0, smaller(sorter->spilled - most + 1, most), error)) return false;
    return true;
}

bool sorter_drain(Sorter *sorter, const SliceSink *sink, SpillCounts *counts, Error *error) {
    if (!prepare_last_merge(sorter, error)) return false;
    counts->runs += sorter->spills;
    counts->bytes += sorter->file.size;
    const Merge merge = merge_of(sorter, 0, run_count(sorter));
    return merge_runs(&merge, sink, error);
}
