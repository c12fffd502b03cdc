#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "device/lanes.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

enum { STACK_SIZE = 256 << 10 };

typedef struct {
    ucontext_t context;
    const void *stack;
    size_t stack_size;
    bool finished;
} Fiber;

typedef struct {
    uint32_t items;
    ByteView scratch;
    const void *args;
    Fiber scheduler, lanes[TEAM_WARP];
    int running;
    int64_t brought[TEAM_WARP], exchanged[TEAM_WARP];
    char stacks[TEAM_WARP][STACK_SIZE];
} Warp;

static _Thread_local const Kernel *running_kernel;
static _Thread_local Warp *running_warp;

void kernel_fault(const char *what, const char *file, int line) {
    fprintf(stderr, "wfagpu: %s:%d: %s\nwfagpu: kernel %s: aborted\n", file, line, what,
            running_kernel ? running_kernel->name : "(none)");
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

const int64_t *lanes_exchange(int64_t value) {
    Warp *warp = running_warp;
    warp->brought[warp->running] = value;
    switch_fiber(&warp->lanes[warp->running], &warp->scheduler);
    return warp->exchanged;
}

static void run_items(Team team, uint32_t items, const void *args) {
    for (uint32_t item = 0; item < items; item++) {
        if (team_leads(team)) poison(team.scratch.items, team.scratch.length);
        team_sync(team);
        running_kernel->run_on_cpu(team, args, item);
        team_sync(team);
    }
}

static void lane_main(void) {
    Warp *warp = running_warp;
    const int lane = warp->running;
    arrived(NULL, &warp->scheduler);
    run_items((Team){warp->scratch, lane, TEAM_WARP}, warp->items, warp->args);
    warp->lanes[lane].finished = true;
    switch_fiber(&warp->lanes[lane], &warp->scheduler);
}

static void start_lane(Warp *warp, int lane) {
    Fiber *fiber = &warp->lanes[lane];
    *fiber = (Fiber){.stack = warp->stacks[lane], .stack_size = STACK_SIZE};
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = warp->stacks[lane], .ss_size = STACK_SIZE};
    makecontext(&fiber->context, lane_main, 0);
}

/* Runs every lane up to its next collective. Returns how many have finished instead. */
static int run_round(Warp *warp, uint64_t *seed) {
    int order[TEAM_WARP] = {0}, finished = 0;
    for (int i = 1; i < TEAM_WARP; i++) {
        const int j = (int)(mix64(++*seed) % (uint64_t)(i + 1));
        order[i] = order[j];
        order[j] = i;
    }
    for (int i = 0; i < TEAM_WARP; i++) {
        warp->running = order[i];
        switch_fiber(&warp->scheduler, &warp->lanes[order[i]]);
        finished += warp->lanes[order[i]].finished;
    }
    memcpy(warp->exchanged, warp->brought, sizeof warp->exchanged);
    return finished;
}

bool run_teams(const Kernel *kernel, uint32_t items, ByteView scratch, const void *args, Error *error) {
    const char *seed_text = getenv("WFAGPU_LANES_SEED");
    running_kernel = kernel;
    if (!seed_text || kernel->team_size == TEAM_THREAD) {
        run_items((Team){scratch, 0, 1}, items, args);
        return true;
    }
    Warp *warp = running_warp = calloc(1, sizeof *warp);
    if (!warp) return fail_out_of_memory(error);
    warp->items = items;
    warp->scratch = scratch;
    warp->args = args;
    for (int lane = 0; lane < TEAM_WARP; lane++) start_lane(warp, lane);
    uint64_t seed = mix64(strtoull(seed_text, NULL, 10));
    int finished = 0;
    while (finished == 0) finished = run_round(warp, &seed);
    if (finished < TEAM_WARP) kernel_fault("only some lanes reached a collective", __FILE__, __LINE__);
    free(warp);
    return true;
}
