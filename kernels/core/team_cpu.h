/* The collectives of team.h on the CPU, each defined over the values that all lanes bring.
 * With one lane they compile to nothing. */
#ifndef KERNELS_CORE_TEAM_CPU_H
#define KERNELS_CORE_TEAM_CPU_H

/* The checked build makes sure that all lanes have called the same one. */
typedef enum {
    COLLECTIVE_SYNC,
    COLLECTIVE_BALLOT,
    COLLECTIVE_MATCH,
    COLLECTIVE_MAX,
    COLLECTIVE_SUM,
    COLLECTIVE_PREFIX_SUM,
    COLLECTIVE_PREFIX_MAX,
    COLLECTIVE_BROADCAST, /* plus the number of the lane that sends */
} Collective;

#ifdef WFAGPU_CHECKED
/* Waits for every lane of a many-lane team, and returns their values. See src/device/lanes.h. */
const int64_t *lanes_exchange(int collective, int64_t value);
#endif

KERNEL_FUNCTION const int64_t *team_gather(Team team, int collective, const int64_t *value) {
#ifdef WFAGPU_CHECKED
    if (team_size(team) > 1) return lanes_exchange(collective, *value);
#endif
    return (void)team, (void)collective, value;
}

KERNEL_FUNCTION void team_sync(Team team) {
    const int64_t nothing = 0;
    team_gather(team, COLLECTIVE_SYNC, &nothing);
}

KERNEL_FUNCTION LaneSet lanes_bringing(Team team, Collective collective, int64_t value, int64_t wanted) {
    const int64_t *values = team_gather(team, collective, &value);
    LaneSet set = {{0}};
    for (int lane = 0; lane < team_size(team); lane++)
        set.warps[lane / TEAM_WARP] |= (uint32_t)(values[lane] == wanted) << lane % TEAM_WARP;
    return set;
}

KERNEL_FUNCTION LaneSet team_ballot(Team team, bool vote) {
    return lanes_bringing(team, COLLECTIVE_BALLOT, vote, true);
}

KERNEL_FUNCTION bool team_any(Team team, bool vote) { return count_lanes(team, team_ballot(team, vote)) > 0; }

KERNEL_FUNCTION LaneSet team_match(Team team, uint32_t value) {
    return lanes_bringing(team, COLLECTIVE_MATCH, value, value);
}

KERNEL_FUNCTION int64_t team_broadcast(Team team, int64_t value, int lane) {
    const I64View values = {(int64_t *)team_gather(team, COLLECTIVE_BROADCAST + lane, &value),
                            (size_t)team_size(team)};
    const size_t sender = CHECK_RANGE(values, lane, 1);
    return values.items[team_size(team) > 1 ? sender : 0];
}

KERNEL_FUNCTION int32_t max_of_lanes(Team team, Collective collective, int32_t value, int lanes) {
    const int64_t own = value, *values = team_gather(team, collective, &own);
    for (int lane = 0; lane < lanes; lane++) value = max32(value, (int32_t)values[lane]);
    return value;
}

KERNEL_FUNCTION int32_t team_max(Team team, int32_t value) {
    return max_of_lanes(team, COLLECTIVE_MAX, value, team_size(team));
}

KERNEL_FUNCTION int32_t team_prefix_max(Team team, int32_t value) {
    return max_of_lanes(team, COLLECTIVE_PREFIX_MAX, value, team_lane(team));
}

KERNEL_FUNCTION int32_t sum_of_lanes(Team team, Collective collective, int64_t value, int lanes) {
    const int64_t *values = team_gather(team, collective, &value);
    int64_t sum = 0;
    for (int lane = 0; lane < lanes; lane++) sum += values[lane];
    return (int32_t)sum;
}

KERNEL_FUNCTION int32_t team_sum(Team team, int32_t value) {
    return sum_of_lanes(team, COLLECTIVE_SUM, value, team_size(team));
}

KERNEL_FUNCTION int32_t team_prefix_sum(Team team, int32_t value) {
    return sum_of_lanes(team, COLLECTIVE_PREFIX_SUM, value, team_lane(team) + 1);
}

#endif
