/* Joins the alignments of a contig's overlapping windows. Two become one if they align some base of the
 * overlap to the same base of the reference. */
#ifndef ENGINE_MAP_WINDOW_JOIN_H
#define ENGINE_MAP_WINDOW_JOIN_H

#include "engine/map/map.h"
#include "kernels/map/overlap.h"

/* An alignment of some of the contig. */
typedef struct {
    ReadRegion bases; /* of the contig's forward strand */
    int32_t contig;   /* of the reference */
    bool reverse;
    uint8_t mapq;   /* the highest of its windows' */
    int32_t origin; /* the position in the reference's contig at which `bases` start: the alignment's end if
                       it is reverse */
    Buffer ops;     /* in = X I D, along the contig's forward strand */
} JoinedAlignment;

/* All zero is empty. */
typedef struct {
    Buffer alignments; /* of JoinedAlignment */
    Buffer open;       /* of OpenAlignment: those that the last window had a part of */
    int32_t last_end;  /* of that window */
} WindowJoin;

static inline size_t joined_count(const WindowJoin *join) {
    return join->alignments.size / sizeof(JoinedAlignment);
}
static inline JoinedAlignment *joined_at(const WindowJoin *join, size_t i) {
    return (JoinedAlignment *)join->alignments.data + i;
}

/* Adds the next window, with the list of its alignments that starts at `first`. Their CIGARs must have = and
 * X. */
MUST_CHECK bool window_join_add(WindowJoin *join, ReadRegion window, MappedBatch mapped, const Mapping *first,
                                Error *error);

/* Leaves it empty. */
void window_join_free(WindowJoin *join);

#endif
