/* Heavy buckets. Thousands of keys with one window would hold up their lane's whole warp, so the scan
 * sets them aside, and a child grid verifies them with a block for each slice. See kernels/core/loop.h. */
#ifndef KERNELS_SEARCH_HEAVY_H
#define KERNELS_SEARCH_HEAVY_H

#include "kernels/search/hits.h"

enum {
    HEAVY_KEYS = TEAM_BLOCK,      /* fewer would leave lanes of the block idle */
    SLICE_KEYS = 16 * TEAM_BLOCK, /* a few microseconds for each lane */
};

/* Returns the keys that are left to the caller. A full list means that heavy windows are everywhere,
 * and then no lane waits for another. */
KERNEL_FUNCTION Suspects set_heavy_aside(const ScanArgs *args, Suspects suspects) {
    uint32_t *offered = &AT(args->offered, 0).heavy;
    while (suspects.keys.end - suspects.keys.first >= HEAVY_KEYS && *offered < args->heavy.length) {
        const uint32_t slot = atomic_add(offered, 1), first = suspects.keys.first;
        if (slot >= args->heavy.length) break;
        suspects.keys.first = suspects.keys.end - first > SLICE_KEYS ? first + SLICE_KEYS : suspects.keys.end;
        AT(args->heavy, slot) = (Suspects){suspects.position, {first, suspects.keys.first}};
    }
    return suspects;
}

KERNEL_FUNCTION void check_scan_memory(const ScanArgs *args) {
    (void)args;
    CHECK_GLOBAL(args->tables.strands);
    CHECK_GLOBAL(args->tables.letters);
    CHECK_GLOBAL(args->tables.keys);
    CHECK_GLOBAL(args->text.letters);
    CHECK_GLOBAL(args->counts);
    CHECK_GLOBAL(args->marks);
    CHECK_GLOBAL(args->hits);
    CHECK_GLOBAL(args->mismatches);
    CHECK_GLOBAL(args->heavy);
    CHECK_GLOBAL(args->offered);
}

/* One round takes the whole list. */
KERNEL_FUNCTION void steer_heavy_windows(Team team, const ScanArgs *args, uint32_t item) {
    (void)item;
    if (!team_leads(team)) return;
    check_scan_memory(args);
    Offered *offered = &AT(args->offered, 0);
    AT(args->control, 0).items = (uint32_t)min64(offered->heavy, (int64_t)args->heavy.length);
    offered->heavy = 0;
}

KERNEL_FUNCTION void verify_heavy_windows(Team team, const ScanArgs *args, uint32_t item) {
    const Suspects slice = AT(args->heavy, item);
    const Section own = share_of(slice.keys, (uint32_t)team_lane(team), (uint32_t)team_size(team));
    verify_suspects(args, (Suspects){slice.position, own});
}

#endif
