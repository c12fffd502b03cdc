/* The collectives of team.h on the GPU. A warp uses its intrinsics. A block combines its warps' results
 * through shared memory, which the sync that opens the next collective makes safe to use again. The team's
 * size is a constant after inlining, so only one branch of each function remains. */
#ifndef KERNELS_CORE_TEAM_CUDA_H
#define KERNELS_CORE_TEAM_CUDA_H

static const uint32_t WHOLE_WARP = 0xffffffffU;

KERNEL_FUNCTION void team_sync(Team team) {
    if (team_size(team) > TEAM_WARP) __syncthreads();
    else if (team_size(team) == TEAM_WARP) __syncwarp();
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
    LaneSet set = {{__ballot_sync(WHOLE_WARP, vote)}};
    if (team_size(team) == TEAM_WARP) return set;
    const int32_t *of_warps = gather_warps(team, (int32_t)set.warps[0]);
    for (int warp = 0; warp < team_warps(team); warp++) set.warps[warp] = (uint32_t)of_warps[warp];
    return set;
}

KERNEL_FUNCTION bool team_any(Team team, bool vote) {
    return team_size(team) > TEAM_WARP ? __syncthreads_or(vote) : team_ballot(team, vote).warps[0] != 0;
}

KERNEL_FUNCTION LaneSet team_match(Team team, uint32_t value) {
    if (team_size(team) == TEAM_THREAD) return LaneSet{{1}};
    team_sync(team);
    if (team_size(team) == TEAM_WARP) return LaneSet{{__match_any_sync(WHOLE_WARP, value)}};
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
    if (team_size(team) == TEAM_WARP) return __shfl_sync(WHOLE_WARP, value, lane);
    __shared__ int64_t sent;
    if (team_lane(team) == lane) sent = value;
    team_sync(team);
    return sent;
}

KERNEL_FUNCTION int32_t warp_max(int32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, value);
#else
    for (int step = TEAM_WARP / 2; step > 0; step /= 2)
        value = max32(value, __shfl_xor_sync(WHOLE_WARP, value, step));
    return value;
#endif
}

KERNEL_FUNCTION int32_t team_max(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    value = warp_max(value);
    if (team_size(team) == TEAM_WARP) return value;
    return warp_max(gather_warps(team, value)[team_lane(team) % team_warps(team)]);
}

/* A lane with no lane so far before it gets its own value from the shuffle. */
KERNEL_FUNCTION int32_t team_prefix_max(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    for (int step = 1; step < TEAM_WARP; step *= 2)
        value = max32(value, __shfl_up_sync(WHOLE_WARP, value, step));
    if (team_size(team) == TEAM_WARP) return value;
    const int32_t *of_warps = gather_warps(team, value);
    for (int warp = 0; warp < team_lane(team) / TEAM_WARP; warp++) value = max32(value, of_warps[warp]);
    return value;
}

KERNEL_FUNCTION int32_t warp_sum(int32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(WHOLE_WARP, value);
#else
    for (int step = TEAM_WARP / 2; step > 0; step /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, step);
    return value;
#endif
}

/* For a block: the sum over its first `warps` warps of the value that the last lane of each brings. */
KERNEL_FUNCTION int32_t sum_of_warps(Team team, int32_t value, int warps) {
    const int32_t *of_warps = gather_warps(team, value);
    const int in_warp = team_lane(team) % TEAM_WARP;
    return warp_sum(in_warp < warps ? of_warps[in_warp] : 0);
}

KERNEL_FUNCTION int32_t team_sum(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    value = warp_sum(value);
    return team_size(team) == TEAM_WARP ? value : sum_of_warps(team, value, team_warps(team));
}

KERNEL_FUNCTION int32_t team_prefix_sum(Team team, int32_t value) {
    if (team_size(team) == TEAM_THREAD) return value;
    team_sync(team);
    for (int step = 1; step < TEAM_WARP; step *= 2) {
        const int32_t earlier = __shfl_up_sync(WHOLE_WARP, value, step);
        if (team_lane(team) % TEAM_WARP >= step) value += earlier;
    }
    return team_size(team) == TEAM_WARP ? value
                                        : value + sum_of_warps(team, value, team_lane(team) / TEAM_WARP);
}

#endif
