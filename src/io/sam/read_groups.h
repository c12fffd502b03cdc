/* The read groups that a header declares, to be looked up by ID. */
#ifndef IO_SAM_READ_GROUPS_H
#define IO_SAM_READ_GROUPS_H

#include "base/buffer.h"

typedef struct {
    Text id, library_name, sample; /* ID, LB and SM; empty if the @RG line lacks the field */
    uint32_t library;              /* groups with the same LB share a number; 0 without an LB */
} DeclaredGroup;

/* Start with all fields zero. */
typedef struct {
    Buffer lines;           /* a copy of the @RG lines, which the groups point into */
    Buffer groups;          /* of DeclaredGroup, by ID */
    uint32_t libraries;     /* includes library 0 */
    DeclaredGroup mixed[2]; /* two groups of one library but different samples, or all zero */
} ReadGroups;

/* Free the groups even if this fails. */
MUST_CHECK bool read_groups_parse(ReadGroups *groups, Text header, Error *error);
void read_groups_free(ReadGroups *groups);

/* Returns NULL if the header has no such group. */
const DeclaredGroup *find_read_group(const ReadGroups *groups, Text id);

/* From 1, in the order of the IDs. */
static inline size_t number_of_group(const ReadGroups *groups, const DeclaredGroup *group) {
    return (size_t)(group - (const DeclaredGroup *)groups->groups.data) + 1;
}

/* Its LB, which for library 0 is empty. */
Text name_of_library(const ReadGroups *groups, uint32_t library);

#endif
