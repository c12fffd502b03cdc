/* The collectives of team.h on the CPU, each defined over the values that all lanes bring.
 * With one lane they compile to nothing. */
#ifndef KERNELS_CORE_TEAM_CPU_H
#define KERNELS_CORE_TEAM_CPU_H

#ifdef WFAGPU_CHECKED
/* Waits for every lane of a many-lane team, and returns their values. See src/device/lanes.h. */
const int64_t *lanes_exchange(int64_t value);
#endif

KERNEL_FUNCTION const int64_t *team_gather(Team team, const int64_t *value) {
#ifdef WFAGPU_CHECKED
    if (team_size(team) > 1) return lanes_exchange(*value);
#endif
    return (void)team, value;
}

KERNEL_FUNCTION void team_sync(Team team) {
    const int64_t nothing = 0;
    team_gather(team, &nothing);
}

/* The lanes that bring `wanted`, a bit each. */
KERNEL_FUNCTION uint32_t lanes_bringing(Team team, int64_t value, int64_t wanted) {
    const int64_t *values = team_gather(team, &value);
    uint32_t lanes = 0;
    for (int lane = 0; lane < team_size(team); lane++) lanes |= (uint32_t)(values[lane] == wanted) << lane;
    return lanes;
}

/* The lanes that vote true. */
KERNEL_FUNCTION uint32_t team_ballot(Team team, bool vote) { return lanes_bringing(team, vote, true); }

KERNEL_FUNCTION bool team_any(Team team, bool vote) { return team_ballot(team, vote) != 0; }

/* The lanes whose value equals this lane's. */
KERNEL_FUNCTION uint32_t team_match(Team team, uint32_t value) { return lanes_bringing(team, value, value); }

KERNEL_FUNCTION int64_t team_broadcast(Team team, int64_t value, int lane) {
    return team_gather(team, &value)[team_size(team) > 1 ? lane : 0];
}

KERNEL_FUNCTION int32_t team_max(Team team, int32_t value) {
    const int64_t own = value, *values = team_gather(team, &own);
    for (int lane = 0; lane < team_size(team); lane++) value = max32(value, (int32_t)values[lane]);
    return value;
}

KERNEL_FUNCTION int32_t sum_of_lanes(Team team, int64_t value, int lanes) {
    const int64_t *values = team_gather(team, &value);
    int64_t sum = 0;
    for (int lane = 0; lane < lanes; lane++) sum += values[lane];
    return (int32_t)sum;
}

KERNEL_FUNCTION int32_t team_sum(Team team, int32_t value) {
    return sum_of_lanes(team, value, team_size(team));
}

/* The sum over this lane and those before it. */
KERNEL_FUNCTION int32_t team_prefix_sum(Team team, int32_t value) {
    return sum_of_lanes(team, value, team_lane(team) + 1);
}

#endif
