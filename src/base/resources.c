#include "base/resources.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "kernels/core/portable.h"

static const int64_t NO_LIMIT = INT64_MAX;

enum { KIB = 1024 };

/* What follows the label in the first line of the file that has it, or "". */
static void read_line(const char *folder, const char *name, const char *label, char rest[PATH_MAX]) {
    char path[3 * PATH_MAX], line[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    rest[0] = '\0';
    FILE *file = fopen(path, "r");
    if (!file) return;
    for (const char *found = NULL; !found && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        found = strstr(line, label);
        if (found) snprintf(rest, PATH_MAX, "%s", found + strlen(label));
    }
    fclose(file);
}

/* 0 if there is none. */
static int64_t read_number(const char *folder, const char *name, const char *label) {
    char text[PATH_MAX];
    read_line(folder, name, label, text);
    return strtoll(text, NULL, 10);
}

static int64_t as_limit(int64_t number) { return number > 0 ? number : NO_LIMIT; }

/* Version 1 of cgroups has a tree for each controller, and version 2 has one for all. */
typedef struct {
    const char *label; /* in /proc/self/cgroup */
    const char *mount;
    int64_t (*limit_in)(const char *group);
} Controller;

/* The tightest on the way from this process's group to the top, which is all that a container sees. */
static int64_t tightest_limit(const char *root, Controller controller) {
    char group[PATH_MAX], folder[2 * PATH_MAX];
    int64_t limit = NO_LIMIT;
    read_line(root, "proc/self/cgroup", controller.label, group);
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, controller.mount, group);
        limit = min64(limit, controller.limit_in(folder));
    }
    return limit;
}

static int64_t cpus_in_quota(int64_t quota, int64_t period) {
    return quota > 0 && period > 0 ? (quota + period - 1) / period : NO_LIMIT;
}

static int64_t cpus_in_version_1(const char *group) {
    return cpus_in_quota(read_number(group, "cpu.cfs_quota_us", ""),
                         read_number(group, "cpu.cfs_period_us", ""));
}

static int64_t cpus_in_version_2(const char *group) {
    return cpus_in_quota(read_number(group, "cpu.max", ""), read_number(group, "cpu.max", " "));
}

int usable_cpus(void) {
    cpu_set_t allowed;
    const int64_t cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                             : sysconf(_SC_NPROCESSORS_ONLN),
                  quota = min64(tightest_limit("", (Controller){"cpuacct:", "/cpu", cpus_in_version_1}),
                                tightest_limit("", (Controller){"0::", "", cpus_in_version_2}));
    return (int)max64(min64(cpus, quota), 1);
}

static int64_t memory_in_version_1(const char *group) {
    return as_limit(read_number(group, "memory.limit_in_bytes", ""));
}

static int64_t memory_in_version_2(const char *group) {
    return min64(as_limit(read_number(group, "memory.max", "")),
                 as_limit(read_number(group, "memory.high", "")));
}

static int64_t own_memory(const char *root, const char *kind) {
    return KIB * read_number(root, "proc/self/status", kind);
}

size_t usable_memory_under(const char *root) {
    const int64_t limit =
                      min64(tightest_limit(root, (Controller){":memory:", "/memory", memory_in_version_1}),
                            tightest_limit(root, (Controller){"0::", "", memory_in_version_2})),
                  available = KIB * read_number(root, "proc/meminfo", "MemAvailable:");
    return (size_t)max64(min64(limit - own_memory(root, "VmRSS:"),
                               available > 0 ? available : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
                         0);
}

static int64_t resource_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < (rlim_t)NO_LIMIT ? (int64_t)limit.rlim_cur
                                                                                 : NO_LIMIT;
}

size_t usable_memory(void) {
    const int64_t by_ulimit = min64(resource_limit(RLIMIT_AS) - own_memory("", "VmSize:"),
                                    resource_limit(RLIMIT_DATA) - own_memory("", "VmData:"));
    return (size_t)max64(min64((int64_t)usable_memory_under(""), by_ulimit), 0);
}

bool memory_is_rationed(void) {
    enum { NEVER_OVERCOMMIT = 2 };
    return read_number("", "proc/sys/vm/overcommit_memory", "") == NEVER_OVERCOMMIT ||
           min64(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)) < NO_LIMIT;
}
