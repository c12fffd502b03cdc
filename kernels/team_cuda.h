/* The collectives of team.h on a warp. Only warp-sized teams may call them. */
#ifndef KERNELS_TEAM_CUDA_H
#define KERNELS_TEAM_CUDA_H

static const uint32_t WHOLE_WARP = 0xffffffffU;

KERNEL_FUNCTION void team_sync(Team) { __syncwarp(); }

KERNEL_FUNCTION uint32_t team_ballot(Team team, bool vote) {
    team_sync(team);
    return __ballot_sync(WHOLE_WARP, vote);
}

KERNEL_FUNCTION uint32_t team_match(Team team, uint32_t value) {
    team_sync(team);
    return __match_any_sync(WHOLE_WARP, value);
}

KERNEL_FUNCTION int64_t team_broadcast(Team team, int64_t value, int lane) {
    team_sync(team);
    return __shfl_sync(WHOLE_WARP, value, lane);
}

KERNEL_FUNCTION int32_t team_max(Team team, int32_t value) {
    team_sync(team);
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, value);
#else
    for (int step = TEAM_WARP / 2; step > 0; step /= 2)
        value = max32(value, __shfl_xor_sync(WHOLE_WARP, value, step));
    return value;
#endif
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
