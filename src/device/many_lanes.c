/* The checked build's side of lanes.h: each lane of a team is a fiber. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "device/lanes.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

enum { STACK_SIZE = 256 << 10 }; /* ample for a kernel under ASan; pages that stay untouched cost nothing */

typedef struct {
    ucontext_t context;
    const void *stack;
    size_t stack_size;
    int collective; /* that it waits in */
    bool finished;
} Fiber;

typedef struct {
    uint32_t items;
    ByteView scratch;
    const void *args;
    int size, running;
    Fiber scheduler, lanes[TEAM_BLOCK];
    int64_t brought[TEAM_BLOCK], exchanged[TEAM_BLOCK];
    char stacks[][STACK_SIZE];
} FiberTeam;

static _Thread_local Kernel running_kernel = {.name = "(none)"};
static _Thread_local FiberTeam *running_team;

void kernel_fault(const char *what, const char *file, int line) {
    fprintf(stderr, "wfagpu: %s:%d: %s\nwfagpu: kernel %s: aborted\n", file, line, what, running_kernel.name);
    abort();
}

void poison(void *memory, size_t size) { memset(memory, 0xa5, size); }

/* ASan must be told of each change of stack. It reports the one left, which is how the
 * scheduler's becomes known. */
static void leaving(void **saved, const Fiber *to) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(saved, to->stack, to->stack_size);
#endif
    (void)saved, (void)to;
}

static void arrived(void *saved, Fiber *from) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(saved, &from->stack, &from->stack_size);
#endif
    (void)saved, (void)from;
}

/* Not swapcontext(), which ASan intercepts with a warning. */
static void switch_fiber(Fiber *from, Fiber *to) {
    void *saved = NULL;
    volatile bool returned = false;
    leaving(from->finished ? NULL : &saved, to);
    getcontext(&from->context);
    if (!returned) {
        returned = true;
        setcontext(&to->context);
    }
    arrived(saved, to);
}

const int64_t *lanes_exchange(int collective, int64_t value) {
    FiberTeam *team = running_team;
    team->lanes[team->running].collective = collective;
    team->brought[team->running] = value;
    switch_fiber(&team->lanes[team->running], &team->scheduler);
    return team->exchanged;
}

static void run_items(Team team, uint32_t items, const void *args) {
    for (uint32_t item = 0; item < items; item++) {
        if (team_leads(team)) poison(team.scratch.items, team.scratch.length);
        team_sync(team);
        running_kernel.run_on_cpu(team, args, item);
        team_sync(team);
    }
}

static void lane_main(void) {
    FiberTeam *team = running_team;
    const int lane = team->running;
    arrived(NULL, &team->scheduler);
    run_items((Team){.scratch = team->scratch, .lane = lane, .size = team->size}, team->items, team->args);
    team->lanes[lane].finished = true;
    switch_fiber(&team->lanes[lane], &team->scheduler);
}

static void start_lane(FiberTeam *team, int lane) {
    Fiber *fiber = &team->lanes[lane];
    *fiber = (Fiber){.stack = team->stacks[lane], .stack_size = STACK_SIZE};
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = team->stacks[lane], .ss_size = STACK_SIZE};
    makecontext(&fiber->context, lane_main, 0);
}

/* Runs every lane up to its next collective, in shuffled order. Returns false if they have finished
 * instead. */
static bool run_round(FiberTeam *team, uint64_t *seed) {
    int order[TEAM_BLOCK] = {0};
    for (int i = 1; i < team->size; i++) {
        const int j = (int)(mix64(++*seed) % (uint64_t)(i + 1));
        order[i] = order[j];
        order[j] = i;
    }
    for (int i = 0; i < team->size; i++) {
        team->running = order[i];
        switch_fiber(&team->scheduler, &team->lanes[order[i]]);
    }
    for (int lane = 1; lane < team->size; lane++)
        if (team->lanes[lane].finished != team->lanes[0].finished ||
            team->lanes[lane].collective != team->lanes[0].collective)
            kernel_fault("the lanes did not all reach the same collective", __FILE__, __LINE__);
    memcpy(team->exchanged, team->brought, (size_t)team->size * sizeof *team->exchanged);
    return !team->lanes[0].finished;
}

bool run_teams(const Kernel *kernel, uint32_t items, ByteView scratch, const void *args, Error *error) {
    const char *seed_text = getenv("WFAGPU_LANES_SEED");
    running_kernel = *kernel;
    if (!seed_text || kernel->lanes == 1) {
        run_items((Team){.scratch = scratch, .size = 1}, items, args);
        return true;
    }
    FiberTeam *team = running_team = malloc(sizeof *team + (size_t)kernel->lanes * STACK_SIZE);
    if (!team) return fail_out_of_memory(error);
    *team = (FiberTeam){.items = items, .scratch = scratch, .args = args, .size = kernel->lanes};
    for (int lane = 0; lane < team->size; lane++) start_lane(team, lane);
    for (uint64_t seed = mix64(strtoull(seed_text, NULL, 10)); run_round(team, &seed);) continue;
    free(team);
    return true;
}
