#include "sort/sorter.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/system.h"
#include "sort/merge_to_file.h"

enum {
    /* Piles that are being filled cannot be spilled, so they should be a small part of all. */
    PILES_PER_THREAD = 8,
    SMALLEST_PILE = 1 << 10,
    LARGEST_PILE = 128 << 20, /* is sorted while other threads' batches fill the pipeline's slots */
    /* Smaller blocks let more runs be merged at once, and larger ones make shorter tables. */
    BLOCKS_PER_THREAD = 2048,
    SMALLEST_BLOCK = 32 << 10,
    LARGEST_BLOCK = 64 << 10,
    SMALLEST_SLICE = 512 << 10,
    USUAL_SLICE = 4 << 20,
    /* A slice unpacks a block of each run that its neighbour unpacks too. This many make that a small part.
     */
    BLOCKS_PER_RUN_AND_SLICE = 4,
};

struct Sorter {
    SortLimits limits;
    size_t pile_size, block_size;
    Pile **filling;     /* for each thread */
    Buffer *workspaces; /* for each thread, to sort in */

    pthread_mutex_t lock; /* guards the rest */
    SpillFile file;
    Buffer runs; /* of Run: the spilled ones, oldest first, then the piles */
    size_t spilled, spills;
    Pile *spare; /* a list of empty in-memory runs, kept to be filled again */
    size_t used_size,
        spare_size;     /* the capacities of the in-memory runs that have items, and of the spare ones */
    size_t tables_size; /* of the spilled runs' tables of blocks */
};

static Run *runs_of(const Sorter *sorter) { return (Run *)sorter->runs.data; }
static size_t run_count(const Sorter *sorter) { return sorter->runs.size / sizeof(Run); }

/* The tables grow with the input, and a merge copies them. They may not take all, or runs would dwindle. */
static size_t memory_beside_tables(const Sorter *sorter) {
    return sorter->limits.memory - smaller(2 * sorter->tables_size, sorter->limits.memory / 2);
}

/* The rest is for merging them. */
static size_t memory_for_piles(size_t memory) { return memory / 4 * 3; }

Sorter *sorter_open(SortLimits limits, Error *error) {
    const size_t threads = (size_t)limits.threads;
    Sorter *sorter = malloc(sizeof *sorter);
    if (!sorter) return fail_out_of_memory(error), NULL;
    *sorter = (Sorter){
        .limits = limits,
        .pile_size =
            within(memory_for_piles(limits.memory) / threads / PILES_PER_THREAD, SMALLEST_PILE, LARGEST_PILE),
        .block_size = within(limits.memory / threads / BLOCKS_PER_THREAD, SMALLEST_BLOCK, LARGEST_BLOCK),
        .filling = calloc(threads, sizeof(Pile *)),
        .workspaces = calloc(threads, sizeof(Buffer)),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (spill_open(&sorter->file, limits.folder, error) &&
        ((sorter->filling && sorter->workspaces) || fail_out_of_memory(error)))
        return sorter;
    sorter_close(sorter);
    return NULL;
}

static Pile *take_spare_pile(Sorter *sorter) {
    Pile *pile = sorter->spare;
    if (!pile) return NULL;
    sorter->spare = pile->next;
    sorter->spare_size -= pile->capacity;
    return pile;
}

static void free_spare_piles(Sorter *sorter, size_t size_to_keep) {
    while (sorter->spare_size > size_to_keep) free(take_spare_pile(sorter));
}

static void free_workspaces(Sorter *sorter) {
    for (int i = 0; sorter->workspaces && i < sorter->limits.threads; i++)
        buffer_free(&sorter->workspaces[i]);
}

void sorter_close(Sorter *sorter) {
    if (!sorter) return;
    for (int i = 0; sorter->filling && i < sorter->limits.threads; i++) free(sorter->filling[i]);
    for (size_t i = 0; i < run_count(sorter); i++) {
        free(runs_of(sorter)[i].pile);
        buffer_free(&runs_of(sorter)[i].blocks);
    }
    free_spare_piles(sorter, 0);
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
    return (Merge){count > 0 ? runs_of(sorter) + first : NULL,
                   count,
                   &sorter->file,
                   sorter->block_size,
                   smaller(wanted, largest_slice(sorter)),
                   sorter->limits.threads};
}

static void retire_pile(Sorter *sorter, Pile *pile) {
    sorter->used_size -= pile->capacity;
    if (pile->capacity != sorter->pile_size) {
        free(pile);
        return;
    }
    pile->next = sorter->spare;
    sorter->spare = pile;
    sorter->spare_size += pile->capacity;
}

static void retire_run(Sorter *sorter, Run *run) {
    if (run->pile) {
        retire_pile(sorter, run->pile);
    } else {
        spill_discard(&sorter->file, run);
        sorter->tables_size -= run->blocks.size;
    }
    buffer_free(&run->blocks);
}

/* Puts one run, the newest of the spilled, in place of several. No pile may come after those. */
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

static bool spill_piles(Sorter *sorter, Error *error) {
    return run_count(sorter) == sorter->spilled ||
           spill(sorter, sorter->spilled, run_count(sorter) - sorter->spilled, error);
}

/* Makes room for one more in-memory run, by spilling if need be. An item too large for a run of the usual
 * size gets a larger one. */
static Pile *take_empty_pile(Sorter *sorter, size_t weight, Error *error) {
    const size_t capacity = larger(weight, sorter->pile_size),
                 left_for_others = left_of(memory_for_piles(memory_beside_tables(sorter)), capacity);
    if (sorter->used_size > left_for_others && !spill_piles(sorter, error)) return NULL;
    Pile *pile = capacity == sorter->pile_size ? take_spare_pile(sorter) : NULL;
    free_spare_piles(sorter, left_of(left_for_others, sorter->used_size));
    if (!pile) {
        pile = malloc(sizeof *pile + capacity);
        if (!pile) return fail_out_of_memory(error), NULL;
        prefer_huge_pages(pile, capacity);
    }
    sorter->used_size += capacity;
    *pile = (Pile){.capacity = capacity, .room = capacity};
    return pile;
}

static bool finish_pile(void *job, size_t thread, int worker, Error *error) {
    (void)worker;
    Sorter *sorter = job;
    Run run = {.pile = sorter->filling[thread]};
    if (!run.pile) return true;
    bool kept =
        sort_items(run.pile->items, run.pile->count, &sorter->workspaces[thread], error) &&
        cut_into_blocks((Items){run.pile->items, run.pile->count}, sorter->block_size, &run.blocks, error);
    pthread_mutex_lock(&sorter->lock);
    kept = kept && buffer_append(&sorter->runs, &run, sizeof run, error);
    pthread_mutex_unlock(&sorter->lock);
    if (kept) sorter->filling[thread] = NULL;
    else buffer_free(&run.blocks);
    return kept;
}

bool sorter_add(Sorter *sorter, int thread, SortKey key, Text bytes, Error *error) {
    Pile **pile = &sorter->filling[thread];
    if (!*pile || (*pile)->room < weight_of(bytes.size)) {
        if (!finish_pile(sorter, (size_t)thread, thread, error)) return false;
        pthread_mutex_lock(&sorter->lock);
        *pile = take_empty_pile(sorter, weight_of(bytes.size), error);
        pthread_mutex_unlock(&sorter->lock);
        if (!*pile) return false;
    }
    pile_add(*pile, key, bytes);
    return true;
}

static void give_back_spare_piles(Sorter *sorter) {
    free_spare_piles(sorter, 0);
    malloc_trim(0);
}

/* The last piles stay in memory, unless the runs need it for their blocks. */
static bool prepare_last_merge(Sorter *sorter, Error *error) {
    const int threads = sorter->limits.threads;
    if (!pipeline_for_each((size_t)threads, threads, finish_pile, sorter, error)) return false;
    free_workspaces(sorter);
    give_back_spare_piles(sorter);
    if (2 * sorter->spilled <= most_runs_at_once(sorter)) return true;
    if (!spill_piles(sorter, error)) return false;
    give_back_spare_piles(sorter);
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
