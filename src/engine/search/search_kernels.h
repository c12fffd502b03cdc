/* The kernels that search a text. device/launch.h explains the list. */
#ifndef ENGINE_SEARCH_SEARCH_KERNELS_H
#define ENGINE_SEARCH_SEARCH_KERNELS_H

#include "device/launch.h"
#include "kernels/search/scan.h"

#define SEARCH_KERNELS(KERNEL) \
    KERNEL(encode_text, EncodeArgs, TEAM_THREAD) \
    KERNEL(scan_text, ScanArgs, TEAM_THREAD) \
    KERNEL(steer_heavy_windows, ScanArgs, TEAM_BLOCK) \
    KERNEL(verify_heavy_windows, ScanArgs, TEAM_BLOCK)

#define SEARCH_LOOPS(LOOP) LOOP(clear_heavy_windows, ScanArgs, steer_heavy_windows, verify_heavy_windows)

SEARCH_KERNELS(DECLARE_KERNEL)
SEARCH_LOOPS(DECLARE_LOOP)

#endif
