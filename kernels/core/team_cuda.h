/* The collectives of team.h on the GPU. A warp or a subwarp uses its intrinsics. A block combines its warps'
 * results through shared memory, which the sync that opens the next collective makes safe to use again. The
 * team's kind is a constant after inlining, so only its own branch of each function remains. */
#ifndef KERNELS_CORE_TEAM_CUDA_H
#define KERNELS_CORE_TEAM_CUDA_H

KERNEL_FUNCTION bool is_block(Team team) { return team_warps(team) > 1; }

/* The team's lanes in the calling lane's warp: how many, the first, and a bit for each. */
KERNEL_FUNCTION int warp_width(Team team) { return team.is_subwarp ? team_size(team) : TEAM_WARP; }
KERNEL_FUNCTION int first_in_warp(Team team) { return team.is_subwarp ? threadIdx.y * team_size(team) : 0; }
KERNEL_FUNCTION uint32_t warp_mask(Team team) {
    return UINT32_MAX >> (TEAM_WARP - warp_width(team)) << first_in_warp(team);
}

KERNEL_FUNCTION void team_sync(Team team) {
    if (is_block(team)) __syncthreads();
    else if (team_size(team) > TEAM_THREAD) __syncwarp(warp_mask(team));
}

/* For a block: the value that the last lane of each warp brings. */
KERNEL_FUNCTION const int32_t *gather_warps(Team team, int32_t value) {
    __shared__ int32_t of_warps[MOST_WARPS];
    if (team_lane(team) % TEAM_WARP == TEAM_WARP - 1) of_warps[team_lane(team) / TEAM_WARP] = value;
    team_sync(team);
    return of_warps;
}

KERNEL_FUNCTION LaneSet team_ballot(Team team, bool vote) {
    if (team_size(team) == TEAM_THREAD) return LaneSet{{vote}};
    team_sync(team);
    LaneSet set = {{(__ballot_sync(warp_mask(team), vote) & warp_mask(team)) >> first_in_warp(team)}};
    if (!is_block(team)) return set;
    const int32_t *of_warps = gather_warps(team, (int32_t)set.warps[0]);
    for (int warp = 0; warp < team_warps(team); warp++) set.warps[warp] = (uint32_t)of_warps[warp];
    return set;
}

KERNEL_FUNCTION bool team_any(Team team, bool vote) {
    return is_block(team) ? __syncthreads_or(vote) : team_ballot(team, vote).warps[0] != 0;
}

KERNEL_FUNCTION LaneSet team_match(Team team, uint32_t value) {
    if (team_size(team) == TEAM_THREAD) return LaneSet{{1}};
    team_sync(team);
    if (!is_block(team)) return LaneSet{{__match_any_sync(warp_mask(team), value) >> first_in_warp(team)}};
    __shared__ uint32_t values[TEAM_BLOCK];
    values[team_lane(team)] = value;
    team_sync(team);
    LaneSet set = {{0}};
    for (int warp = 0; warp < team_warps(team); warp++)
        for (int lane = 0; lane < TEAM_WARP; lane++)
            set.warps[warp] |= (uint32_t)(values[warp * TEAM_WARP + lane] == value) << lane;
    return set;
}

KERNEL_FUNCTION int64_t team_broadcast(Team team, int64_t value, int lane) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    if (!is_block(team)) return __shfl_sync(warp_mask(team), value, lane, warp_width(team));
    __shared__ int64_t sent;
    if (team_lane(team) == lane) sent = value;
    team_sync(team);
    return sent;
}

/* The instructions that reduce a warp would take its subwarps one after another. */
KERNEL_FUNCTION int32_t warp_max(Team team, int32_t value) {
#if __CUDA_ARCH__ >= 800
    if (warp_width(team) == TEAM_WARP) return __reduce_max_sync(UINT32_MAX, value);
#endif
    for (int step = warp_width(team) / 2; step > 0; step /= 2)
        value = max32(value, __shfl_xor_sync(warp_mask(team), value, step));
    return value;
}

KERNEL_FUNCTION int32_t warp_sum(Team team, int32_t value) {
#if __CUDA_ARCH__ >= 800
    if (warp_width(team) == TEAM_WARP) return __reduce_add_sync(UINT32_MAX, value);
#endif
    for (int step = warp_width(team) / 2; step > 0; step /= 2)
        value += __shfl_xor_sync(warp_mask(team), value, step);
    return value;
}

KERNEL_FUNCTION int32_t team_max(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    value = warp_max(team, value);
    return is_block(team) ? warp_max(team, gather_warps(team, value)[team_lane(team) % team_warps(team)])
                          : value;
}

/* A lane with no lane so far before it gets its own value from the shuffle. */
KERNEL_FUNCTION int32_t team_prefix_max(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    for (int step = 1; step < warp_width(team); step *= 2)
        value = max32(value, __shfl_up_sync(warp_mask(team), value, step, warp_width(team)));
    if (!is_block(team)) return value;
    const int32_t *of_warps = gather_warps(team, value);
    for (int warp = 0; warp < team_lane(team) / TEAM_WARP; warp++) value = max32(value, of_warps[warp]);
    return value;
}

/* For a block: the sum over its first `warps` warps of the value that the last lane of each brings. */
KERNEL_FUNCTION int32_t sum_of_warps(Team team, int32_t value, int warps) {
    const int32_t *of_warps = gather_warps(team, value);
    const int in_warp = team_lane(team) % TEAM_WARP;
    return warp_sum(team, in_warp < warps ? of_warps[in_warp] : 0);
}

KERNEL_FUNCTION int32_t team_sum(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    value = warp_sum(team, value);
    return is_block(team) ? sum_of_warps(team, value, team_warps(team)) : value;
}

KERNEL_FUNCTION int32_t team_prefix_sum(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    for (int step = 1; step < warp_width(team); step *= 2) {
        const int32_t earlier = __shfl_up_sync(warp_mask(team), value, step, warp_width(team));
        if (team_lane(team) % TEAM_WARP >= step) value += earlier;
    }
    return is_block(team) ? value + sum_of_warps(team, value, team_lane(team) / TEAM_WARP) : value;
}

#endif
