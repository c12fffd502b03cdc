/* A heavy bucket has hundreds of keys with the same window. Verifying them on one thread would hold up its
 * whole warp, so the scan puts them on a list, and a child grid verifies each slice of keys with a block. See
 * kernels/core/loop.h. */
#ifndef KERNELS_SEARCH_HEAVY_H
#define KERNELS_SEARCH_HEAVY_H

#include "kernels/search/filter.h"

enum {
    HEAVY_KEYS = TEAM_BLOCK,      /* fewer keys would leave lanes of the block idle */
    SLICE_KEYS = 16 * TEAM_BLOCK, /* a few microseconds of work for each lane */
};

/* Lists slices of a heavy bucket, and returns the keys that the caller must verify itself. Once the list is
 * full the caller keeps them all: heavy buckets are then so common that every thread is as busy as the
 * next. */
KERNEL_FUNCTION CandidateKeys defer_heavy_bucket(const ScanArgs *args, CandidateKeys candidates) {
    uint32_t *listed = &AT(args->list_sizes, 0).heavy;
    while (candidates.keys.end - candidates.keys.first >= HEAVY_KEYS && *listed < args->heavy.length) {
        const uint32_t slot = atomic_add(listed, 1), first = candidates.keys.first;
        if (slot >= args->heavy.length) break;
        candidates.keys.first =
            candidates.keys.end - first > SLICE_KEYS ? first + SLICE_KEYS : candidates.keys.end;
        AT(args->heavy, slot) = (CandidateKeys){candidates.position, {first, candidates.keys.first}};
    }
    return candidates;
}

KERNEL_FUNCTION void check_scan_memory(const ScanArgs *args) {
    (void)args;
    CHECK_GLOBAL(args->tables.strands);
    CHECK_GLOBAL(args->tables.letters);
    CHECK_GLOBAL(args->tables.keys);
    CHECK_GLOBAL(args->tables.filters);
    CHECK_GLOBAL(args->text.letters);
    CHECK_GLOBAL(args->text.packed);
    CHECK_GLOBAL(args->pams);
    CHECK_GLOBAL(args->blocks);
    CHECK_GLOBAL(args->counts);
    CHECK_GLOBAL(args->marks);
    CHECK_GLOBAL(args->hits);
    CHECK_GLOBAL(args->mismatches);
    CHECK_GLOBAL(args->heavy);
    CHECK_GLOBAL(args->list_sizes);
}

/* Schedules the whole list in one round, and empties it, which ends the loop after that round. */
KERNEL_FUNCTION void schedule_heavy_buckets(Team team, const ScanArgs *args, uint32_t item) {
    (void)item;
    if (!team_leads(team)) return;
    check_scan_memory(args);
    ListSizes *list_sizes = &AT(args->list_sizes, 0);
    AT(args->control, 0).items = (uint32_t)min64(list_sizes->heavy, (int64_t)args->heavy.length);
    list_sizes->heavy = 0;
}

KERNEL_FUNCTION void verify_heavy_buckets(Team team, const ScanArgs *args, uint32_t item) {
    const CandidateKeys slice = AT(args->heavy, item);
    const Range own = share_of(slice.keys, (uint32_t)team_lane(team), (uint32_t)team_size(team));
    if (allows_gaps(args->tables.params)) filter_candidates(args, (CandidateKeys){slice.position, own});
    else verify_candidates(args, (CandidateKeys){slice.position, own});
}

#endif
