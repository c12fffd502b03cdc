/* What the machine gives this process. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <stddef.h>

/* Seconds on a steady clock. */
double now(void);

/* The seconds since `*clock`, which is then set to now. */
double lap(double *clock);

/* The CPUs that affinity and the cgroup's quota allow. */
int usable_cpus(void);

size_t peak_host_memory(void);

#endif
