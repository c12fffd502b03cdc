/* A team is the lanes that work on one item: a thread, a subwarp, a warp or a block on the GPU, and one lane
 * on the CPU. A subwarp's size is chosen at each launch, as a power of two up to a whole warp. It suits items
 * that may be too small for a warp, since the teams of a warp share each instruction for as long as they go
 * the same way.
 *
 * Every lane runs the whole kernel. Lanes combine their values through collectives, which work for every
 * team size:
 *
 *     team_sync                        waits for all lanes
 *     team_any, team_ballot            whether any lane votes true; which lanes do
 *     team_match                       the lanes whose value equals this lane's
 *     team_broadcast                   the value of one lane, which all lanes must name alike
 *     team_min, team_max, team_sum     over all lanes
 *     team_prefix_sum, team_prefix_max over this lane and those before it
 *
 * All lanes must reach each collective together. A collective also makes what any lane wrote before it
 * visible to all lanes after it. */
#ifndef KERNELS_CORE_TEAM_H
#define KERNELS_CORE_TEAM_H

#include "kernels/core/span.h"

typedef enum { TEAM_THREAD = 1, TEAM_WARP = 32, TEAM_SMALL_BLOCK = 128, TEAM_BLOCK = 256 } TeamSize;

enum { MOST_WARPS = TEAM_BLOCK / TEAM_WARP };

/* Passed by value, so scratch memory that a function takes is free again when it returns. */
typedef struct {
    ByteView scratch; /* not yet taken; holds garbage */
    int lane, size;
    bool is_subwarp; /* if not, the size is a constant after inlining */
} Team;

#if defined(__CUDACC__) || defined(WFAGPU_CHECKED)
KERNEL_FUNCTION int team_lane(Team team) { return team.lane; }
KERNEL_FUNCTION int team_size(Team team) { return team.size; }
#else
/* Constants here turn lane-strided loops into plain ones, which the compiler vectorises. */
KERNEL_FUNCTION int team_lane(Team team) { return (void)team, 0; }
KERNEL_FUNCTION int team_size(Team team) { return (void)team, 1; }
#endif

KERNEL_FUNCTION bool team_leads(Team team) { return team_lane(team) == 0; }
KERNEL_FUNCTION int team_warps(Team team) {
    return team.is_subwarp ? 1 : (team_size(team) + TEAM_WARP - 1) / TEAM_WARP;
}

/* Shares first <= i < end among the lanes. The body must not call a collective. */
#define FOR_LANES(team, i, first, end) \
    NOT_UNROLLED \
    for (int32_t i = (first) + team_lane(team); (i) < (end); (i) += team_size(team))

/* Shares 0 <= i < end among the lanes, so many at a time for each: see LOADED_TOGETHER. */
#define FOR_LANES_AT_ONCE(team, first, end, count) \
    NOT_UNROLLED \
    for (int32_t first = team_lane(team); (first) < (end); (first) += (count)*team_size(team))

/* The kth i of a round of that loop. In place of one past the end, it repeats the first. */
KERNEL_FUNCTION int32_t index_at_once(Team team, int32_t first, int32_t k, int32_t end) {
    return k == 0 || first + k * team_size(team) < end ? first + k * team_size(team) : first;
}

/* Shares 0 <= i < end among the lanes, with every lane present in every round, for bodies that call
 * collectives. In the last round `i` may lie past the end. */
#define FOR_ROUNDS(team, i, end) \
    for (int32_t i = team_lane(team); (i)-team_lane(team) < (end); (i) += team_size(team))

/* Whether that loop is in its last round. */
KERNEL_FUNCTION bool is_last_round(Team team, int32_t i, int32_t end) {
    return i - team_lane(team) + team_size(team) >= end;
}

/* Scratch memory: shared memory on the GPU */

/* A number in scratch memory that is counted as 16 bits. The CPU is faster with 32, and so the product gives
 * its one lane twice the scratch memory that is asked for. */
#if defined(__CUDACC__) || defined(WFAGPU_CHECKED)
typedef int16_t Scratch16;
#else
typedef int32_t Scratch16;
#endif

KERNEL_FUNCTION size_t scratch_size(size_t count, size_t item_size) {
    return (count * item_size + 7) & ~(size_t)7;
}

KERNEL_FUNCTION void *scratch_take(Team *team, size_t size) {
    const ByteView taken = VIEW(Byte, team->scratch, 0, size);
    team->scratch = VIEW(Byte, team->scratch, size, team->scratch.length - size);
    return taken.items;
}

#define SCRATCH_SIZE(Name, count) scratch_size((size_t)(count), sizeof(Name##Item))
#define SCRATCH(Name, team, count) \
    ((Name##View){(Name##Item *)scratch_take(team, SCRATCH_SIZE(Name, count)), (size_t)(count)})

/* Sets of lanes, as team_ballot() and team_match() give them */

/* A bit for each lane. The team's warps are a constant after inlining, so a warp's set takes one register. */
typedef struct {
    uint32_t warps[MOST_WARPS];
} LaneSet;

KERNEL_FUNCTION int count_lanes(Team team, LaneSet set) {
    int count = 0;
    for (int warp = 0; warp < team_warps(team); warp++) count += count_ones(set.warps[warp]);
    return count;
}

/* How many of the set's lanes come before the calling lane. */
KERNEL_FUNCTION int count_lanes_before(Team team, LaneSet set) {
    const int own_warp = team_warps(team) > 1 ? team_lane(team) / TEAM_WARP : 0;
    const uint32_t earlier = (1U << team_lane(team) % TEAM_WARP) - 1;
    int count = 0;
    for (int warp = 0; warp < team_warps(team); warp++)
        count += count_ones(set.warps[warp] & (warp < own_warp    ? UINT32_MAX
                                               : warp == own_warp ? earlier
                                                                  : 0));
    return count;
}

/* Removes the set's first lane and returns it. Returns -1 if the set is empty. */
KERNEL_FUNCTION int take_first_lane(Team team, LaneSet *set) {
    for (int warp = 0; warp < team_warps(team); warp++) {
        const uint32_t bits = set->warps[warp];
        if (bits == 0) continue;
        set->warps[warp] = bits & (bits - 1);
        return warp * TEAM_WARP + trailing_zeros(bits);
    }
    return -1;
}

/* Collectives */

#ifdef __CUDACC__
#include "kernels/core/team_cuda.h"
#else
#include "kernels/core/team_cpu.h"
#endif

KERNEL_FUNCTION int32_t team_min(Team team, int32_t value) { return ~team_max(team, ~value); }

/* The leading lane's value. */
KERNEL_FUNCTION int32_t team_from_leader(Team team, int32_t value) {
    return (int32_t)team_broadcast(team, value, 0);
}

KERNEL_FUNCTION int64_t team_max64(Team team, int64_t value) {
    const int32_t high = team_max(team, (int32_t)(value >> 32));
    const int32_t own_low = (int32_t)((uint32_t)value ^ 0x80000000U);
    const int32_t low = team_max(team, value >> 32 == high ? own_low : INT32_MIN);
    return (int64_t)((uint64_t)high << 32 | ((uint32_t)low ^ 0x80000000U));
}

KERNEL_FUNCTION int64_t team_min64(Team team, int64_t value) { return ~team_max64(team, ~value); }

#endif
