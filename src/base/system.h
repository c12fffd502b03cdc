/* What the machine gives this process. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <pthread.h>

#include "base/error.h"

/* Seconds on a steady clock. */
double now(void);

/* The seconds since `*clock`, which is then set to now. */
double lap(double *clock);

/* The CPUs that affinity and the cgroup's quota allow. */
int usable_cpus(void);

MUST_CHECK bool start_thread(pthread_t *thread, void *run(void *), void *argument, Error *error);

size_t peak_host_memory(void);

/* Whether a small allocation can fail: under `ulimit -v` or `-d`, or with overcommitting turned off.
 * Otherwise the kernel ends a process that takes too much. */
bool memory_is_rationed(void);

enum { HUGE_PAGE = 2 << 20, LARGE_MEMORY = 4 * HUGE_PAGE };

/* For large memory that is yet to be touched: spares random accesses most of their TLB misses. */
void prefer_huge_pages(void *memory, size_t size);

#endif
