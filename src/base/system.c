#include "base/system.h"

#include <stdint.h>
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

bool start_thread(pthread_t *thread, void *run(void *), void *argument, Error *error) {
    const int result = pthread_create(thread, NULL, run, argument);
    return result == 0 || fail(error, STATUS_SYSTEM, "cannot start a thread: %s", strerror(result));
}

size_t peak_host_memory(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (size_t)usage.ru_maxrss * 1024 : 0;
}

void prefer_huge_pages(void *memory, size_t size) {
    const size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= LARGE_MEMORY) madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
}

/* A huge page must be aligned to its size, so one more is mapped, and the ends are cut off. */
void *map_huge_pages(size_t size) {
    char *mapped = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    const size_t before = -(uintptr_t)mapped % HUGE_PAGE;
    if (before > 0) munmap(mapped, before);
    munmap(mapped + before + size, HUGE_PAGE - before);
    madvise(mapped + before, size, MADV_HUGEPAGE);
    return mapped + before;
}

void touch_pages(void *memory, size_t size) {
    enum { LEAST_PAGE = 4096 };
    for (size_t at = 0; at < size; at += LEAST_PAGE) ((volatile char *)memory)[at] = 0;
}
