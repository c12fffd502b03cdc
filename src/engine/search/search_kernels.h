/* The kernels that search a text. device/launch.h explains the list. */
#ifndef ENGINE_SEARCH_SEARCH_KERNELS_H
#define ENGINE_SEARCH_SEARCH_KERNELS_H

#include "device/launch.h"
#include "kernels/search/bulges.h"
#include "kernels/search/edits.h"
#include "kernels/search/pam_sweep.h"
#include "kernels/search/scan.h"

#define SEARCH_KERNELS(KERNEL) \
    KERNEL(encode_text, EncodeArgs, TEAM_THREAD) \
    KERNEL(scan_text, ScanArgs, TEAM_THREAD) \
    KERNEL(mark_pams, ScanArgs, TEAM_THREAD) \
    KERNEL(scan_text_with_gaps, ScanArgs, TEAM_THREAD) \
    KERNEL(sweep_text, ScanArgs, TEAM_THREAD) \
    KERNEL(sweep_pams, ScanArgs, TEAM_THREAD) \
    KERNEL(confirm_edits, ScanArgs, TEAM_WARP) \
    KERNEL(confirm_bulges, ScanArgs, TEAM_THREAD) \
    KERNEL(schedule_heavy_buckets, ScanArgs, TEAM_BLOCK) \
    KERNEL(verify_heavy_buckets, ScanArgs, TEAM_BLOCK)

#define SEARCH_LOOPS(LOOP) LOOP(drain_heavy_buckets, ScanArgs, schedule_heavy_buckets, verify_heavy_buckets)

SEARCH_KERNELS(DECLARE_KERNEL)
SEARCH_LOOPS(DECLARE_LOOP)

#endif
