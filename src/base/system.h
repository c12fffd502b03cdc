/* Clocks, threads and pages. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <pthread.h>

#include "base/error.h"

/* Seconds on a steady clock. */
double now(void);

/* The seconds since `*clock`, which is then set to now. */
double lap(double *clock);

MUST_CHECK bool start_thread(pthread_t *thread, void *run(void *), void *argument, Error *error);

size_t peak_host_memory(void);

enum { HUGE_PAGE = 2 << 20, LARGE_MEMORY = 4 * HUGE_PAGE };

/* For large memory that is yet to be touched: spares random accesses most of their TLB misses. */
void prefer_huge_pages(void *memory, size_t size);

/* Maps a multiple of HUGE_PAGE bytes, for munmap() to free. Returns NULL if there is no memory. */
void *map_huge_pages(size_t size);

/* Has the system provide the pages now. The contents are lost. */
void touch_pages(void *memory, size_t size);

#endif
