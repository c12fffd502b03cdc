/* Every kernel: its name, its arguments and its team. Each back end expands this list. */
#ifndef KERNELS_KERNEL_LIST_H
#define KERNELS_KERNEL_LIST_H

#include "kernels/long/candidates.h"
#include "kernels/long/stitch.h"
#include "kernels/map/choose.h"
#include "kernels/map/index_build.h"
#include "kernels/map/pack.h"
#include "kernels/map/report.h"
#include "kernels/map/rescue.h"
#include "kernels/map/seed.h"
#include "kernels/map/trace.h"
#include "kernels/pairs/huge.h"
#include "kernels/pairs/replay.h"
#include "kernels/search/scan.h"

#define KERNELS(KERNEL) \
    KERNEL(count_samples, DealArgs, TEAM_WARP) \
    KERNEL(deal_samples, DealArgs, TEAM_WARP) \
    KERNEL(fetch_keys, PartitionArgs, TEAM_THREAD) \
    KERNEL(store_entries, PartitionArgs, TEAM_THREAD) \
    KERNEL(pack_reads, Batch, TEAM_WARP) \
    KERNEL(find_anchors, Batch, TEAM_WARP) \
    KERNEL(find_places, Batch, TEAM_WARP) \
    KERNEL(count_window_anchors, LongBatch, TEAM_THREAD) \
    KERNEL(key_window_anchors, LongBatch, TEAM_WARP) \
    KERNEL(chain_long_reads, LongBatch, TEAM_WARP) \
    KERNEL(align_stretches, StretchArgs, TEAM_WARP) \
    KERNEL(stitch_chains, LongBatch, TEAM_THREAD) \
    KERNEL(place_long_reads, LongBatch, TEAM_WARP) \
    KERNEL(measure_inserts, MeasureArgs, TEAM_WARP) \
    KERNEL(rescue_mates, Batch, TEAM_WARP) \
    KERNEL(choose_places, Batch, TEAM_WARP) \
    KERNEL(trace_reads, TraceArgs, TEAM_WARP) \
    KERNEL(report_reads, ReportArgs, TEAM_THREAD) \
    KERNEL(align_narrow_pairs, TierArgs, TEAM_WARP) \
    KERNEL(align_wide_pairs, TierArgs, TEAM_SMALL_BLOCK) \
    KERNEL(steer_huge_pairs, HugeArgs, TEAM_BLOCK) \
    KERNEL(advance_huge_pairs, HugeArgs, TEAM_BLOCK) \
    KERNEL(finish_huge_pairs, HugeArgs, TEAM_BLOCK) \
    KERNEL(replay_pairs, ReplayArgs, TEAM_THREAD) \
    KERNEL(encode_text, EncodeArgs, TEAM_THREAD) \
    KERNEL(scan_text, ScanArgs, TEAM_THREAD) \
    KERNEL(steer_heavy_windows, ScanArgs, TEAM_BLOCK) \
    KERNEL(verify_heavy_windows, ScanArgs, TEAM_BLOCK)

/* Every loop of kernels/loop.h: its name, its arguments, and the two kernels that take turns. */
#define LOOPS(LOOP) \
    LOOP(sweep_huge_pairs, HugeArgs, steer_huge_pairs, advance_huge_pairs) \
    LOOP(clear_heavy_windows, ScanArgs, steer_heavy_windows, verify_heavy_windows)

#endif
