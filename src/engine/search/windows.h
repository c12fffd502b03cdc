/* Chooses the window that each piece of each strand is looked for by. No choice changes the hits. */
#ifndef ENGINE_SEARCH_WINDOWS_H
#define ENGINE_SEARCH_WINDOWS_H

#include "engine/search/pattern_tables.h"

enum {
    MAX_WINDOW = BASES_PER_PACKED_WORD,
    MAX_EXPANSION_BITS = 8, /* a window with IUPAC codes expands in at most 256 ways */
};

typedef struct {
    uint32_t strand;
    int32_t piece; /* or NO_PIECE */
    uint32_t offset, length;
} Window;

typedef struct {
    Buffer windows;  /* of Window, in the order of their strands */
    Buffer swept;    /* of uint32_t: in a search with gaps, the strands that have none */
    double alphabet; /* effective size: 1 / the chance that two letters of the patterns are equal */
} WindowPlan;

/* Free the plan's buffers even if this fails. */
MUST_CHECK bool plan_windows(WindowPlan *plan, const PatternTables *tables, Error *error);

#endif
