#include "base/system.h"

#include <limits.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double lap(double *clock) {
    const double start = *clock;
    *clock = now();
    return *clock - start;
}

/* The rest of the file's first line that starts with `prefix`, or "". */
static void read_line(const char *path, const char *prefix, char *rest, size_t size) {
    char line[PATH_MAX];
    rest[0] = '\0';
    FILE *file = fopen(path, "r");
    if (!file) return;
    while (!rest[0] && fgets(line, sizeof line, file))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            snprintf(rest, size, "%.*s", (int)strcspn(line + strlen(prefix), "\n"), line + strlen(prefix));
    fclose(file);
}

static long cpus_in_quota(long quota, long period) {
    return quota > 0 && period > 0 ? (quota + period - 1) / period : LONG_MAX;
}

/* Version 2 of cgroups: the tightest limit on the way from this process's group to the root. */
static long unified_quota(void) {
    char group[PATH_MAX], path[PATH_MAX + 32], limit[64];
    long cpus = LONG_MAX;
    read_line("/proc/self/cgroup", "0::", group, sizeof group);
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/cpu.max", group);
        read_line(path, "", limit, sizeof limit);
        char *period = NULL;
        const long quota = strtol(limit, &period, 10), here = cpus_in_quota(quota, strtol(period, NULL, 10));
        if (here < cpus) cpus = here;
    }
    return cpus;
}

/* Version 1, as a container sees it. */
static long legacy_quota(void) {
    char quota[64], period[64];
    read_line("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "", quota, sizeof quota);
    read_line("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "", period, sizeof period);
    return cpus_in_quota(strtol(quota, NULL, 10), strtol(period, NULL, 10));
}

int usable_cpus(void) {
    cpu_set_t allowed;
    long cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                    : sysconf(_SC_NPROCESSORS_ONLN);
    const long quotas[] = {unified_quota(), legacy_quota()};
    for (int i = 0; i < 2; i++)
        if (quotas[i] < cpus) cpus = quotas[i];
    return cpus > 0 ? (int)cpus : 1;
}

bool start_thread(pthread_t *thread, void *run(void *), void *argument, Error *error) {
    const int result = pthread_create(thread, NULL, run, argument);
    return result == 0 || fail(error, STATUS_SYSTEM, "cannot start a thread: %s", strerror(result));
}

size_t peak_host_memory(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (size_t)usage.ru_maxrss * 1024 : 0;
}

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

bool memory_is_rationed(void) {
    char policy[8];
    read_line("/proc/sys/vm/overcommit_memory", "", policy, sizeof policy);
    return policy[0] == '2' || is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
}

void prefer_huge_pages(void *memory, size_t size) {
    const size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= LARGE_MEMORY) madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
}
