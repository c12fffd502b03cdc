/* The collectives of team.h on a warp or a block. */
#ifndef KERNELS_CORE_TEAM_CUDA_H
#define KERNELS_CORE_TEAM_CUDA_H

static const uint32_t WHOLE_WARP = 0xffffffffU;

KERNEL_FUNCTION void team_sync(Team team) {
    if (team_size(team) > TEAM_WARP) __syncthreads();
    else __syncwarp();
}

KERNEL_FUNCTION uint32_t team_ballot(Team team, bool vote) {
    team_sync(team);
    return __ballot_sync(WHOLE_WARP, vote);
}

KERNEL_FUNCTION bool team_any(Team team, bool vote) {
    return team_size(team) > TEAM_WARP ? __syncthreads_or(vote) : team_ballot(team, vote);
}

KERNEL_FUNCTION uint32_t team_match(Team team, uint32_t value) {
    team_sync(team);
    return __match_any_sync(WHOLE_WARP, value);
}

KERNEL_FUNCTION int64_t team_broadcast(Team team, int64_t value, int lane) {
    team_sync(team);
    return __shfl_sync(WHOLE_WARP, value, lane);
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
    team_sync(team);
    value = warp_max(value);
    if (team_size(team) == TEAM_WARP) return value;
    __shared__ int32_t of_warps[TEAM_BLOCK / TEAM_WARP];
    if (team_lane(team) % TEAM_WARP == 0) of_warps[team_lane(team) / TEAM_WARP] = value;
    team_sync(team);
    return warp_max(of_warps[team_lane(team) % (team_size(team) / TEAM_WARP)]);
}

KERNEL_FUNCTION int32_t team_sum(Team team, int32_t value) {
    team_sync(team);
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(WHOLE_WARP, value);
#else
    for (int step = TEAM_WARP / 2; step > 0; step /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, step);
    return value;
#endif
}

KERNEL_FUNCTION int32_t team_prefix_sum(Team team, int32_t value) {
    team_sync(team);
    for (int step = 1; step < TEAM_WARP; step *= 2) {
        const int32_t earlier = __shfl_up_sync(WHOLE_WARP, value, step);
        if (team_lane(team) >= step) value += earlier;
    }
    return value;
}

#endif
