/* Finds each read group's library, from the LB field of its @RG line. */
#ifndef SORT_LIBRARIES_H
#define SORT_LIBRARIES_H

#include "base/buffer.h"

/* Start with all fields zero. */
typedef struct {
    Buffer groups;
    uint32_t count; /* includes library 0, which holds every read without an LB */
} Libraries;

/* The header's text must outlast the libraries. */
MUST_CHECK bool libraries_find(Libraries *libraries, Text header, Error *error);
void libraries_free(Libraries *libraries);

/* Returns the library of the read group that a record's RG tag names. */
uint32_t library_of(const Libraries *libraries, Text tags);

#endif
