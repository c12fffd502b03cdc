/* How much of the machine this process may use. */
#ifndef BASE_RESOURCES_H
#define BASE_RESOURCES_H

#include <stdbool.h>
#include <stddef.h>

/* The CPUs that affinity and the cgroup's quota allow. */
int usable_cpus(void);

/* The memory that it may yet take: the least that the machine, its cgroup and `ulimit` leave. */
size_t usable_memory(void);

/* For tests: usable_memory() from the /proc and /sys under another root, and without `ulimit`. */
size_t usable_memory_under(const char *root);

/* Whether a small allocation can fail: under `ulimit -v` or `-d`, or with overcommitting turned off.
 * Otherwise the kernel ends a process that takes too much. */
bool memory_is_rationed(void);

#endif
