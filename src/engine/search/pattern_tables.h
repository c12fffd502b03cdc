/* Builds the tables of kernels/search/tables.h on the host, for any device. */
#ifndef ENGINE_SEARCH_PATTERN_TABLES_H
#define ENGINE_SEARCH_PATTERN_TABLES_H

#include "base/buffer.h"
#include "kernels/search/tables.h"
#include "wfagpu.h"

static inline bool asks_for_bulges(const wfagpu_search_options *options) {
    return options->dna_bulge > 0 || options->rna_bulge > 0;
}

/* What the host still needs to know of the patterns once their tables are on a device. */
typedef struct {
    SearchParams params;
    wfagpu_launch launch;
    uint8_t codes[256]; /* the code of each byte value in a text */
    bool encodes;       /* some byte is not its own code */
    bool with_cigars;
    size_t patterns;
    uint32_t first_strand; /* that is not empty */
    uint32_t longest;      /* the length of the longest strand */
    uint32_t last_offset;  /* the highest offset of any window in its strand */
    bool ambiguous;        /* some strand has an IUPAC code of several bases */
    bool has_heavy_buckets;
    double cpu_nanoseconds; /* an estimate of one core's time for each letter of text */
} PatternFacts;

/* Whether a hit starts at some letter depends on so many letters before that, and so many after it. With
 * edits, the hit's end competes with its neighbours, whose alignments may start sooner. */

static inline size_t letters_before_start(const PatternFacts *facts) {
    return has_bulges(facts->params) ? 0 : 3 * (size_t)facts->params.edits;
}

static inline size_t letters_after_start(const PatternFacts *facts) {
    return facts->longest - 1 + 2 * (size_t)most_drift(facts->params);
}

static inline size_t batch_overlap(const PatternFacts *facts) {
    return letters_before_start(facts) + letters_after_start(facts);
}

typedef struct {
    PatternFacts facts;
    Buffer strands, letters, groups, shifts, buckets, prefixes, keys, filters, swept;
} PatternTables;

/* An empty pattern keeps its number and never hits. If a pattern is invalid, `*bad_pattern` is set to its
 * number. Free the tables even if this fails. */
MUST_CHECK bool pattern_tables_build(PatternTables *tables, const wfagpu_search_options *options,
                                     const wfagpu_pattern *patterns, size_t count, size_t *bad_pattern,
                                     Error *error);
void pattern_tables_free(PatternTables *tables);

size_t pattern_tables_size(const PatternTables *tables);

#endif
