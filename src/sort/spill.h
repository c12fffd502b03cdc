/* The spill file holds all of a sort's spilled runs. So one descriptor serves any number of them, and since
 * the file has no name, nothing is left of it however the process ends. */
#ifndef SORT_SPILL_H
#define SORT_SPILL_H

#include "sort/run.h"

typedef struct {
    const char *folder;
    int descriptor;
    _Atomic uint64_t size;
} SpillFile;

MUST_CHECK bool spill_open(SpillFile *file, const char *folder, Error *error);
void spill_close(SpillFile *file);

/* Writes a run's bytes at the end of the file, and makes its pages point there. Threads may call this at
 * once. */
MUST_CHECK bool spill_append(SpillFile *file, const Run *run, Error *error);

/* Copies the blocks of some pages of a run, spilled or not. */
MUST_CHECK bool load_pages(const SpillFile *file, const Run *run, PageRange pages, char *to, Error *error);

static inline size_t stored_size_of(PageRange pages) {
    return pages.first < pages.end ? pages.end[-1].start + pages.end[-1].stored_size - pages.first->start : 0;
}

/* Gives a run's space back, if the file system can take it. */
void spill_discard(const SpillFile *file, const Run *run);

#endif
