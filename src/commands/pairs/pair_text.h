/* The text formats of `wfagpu pairs`. */
#ifndef COMMANDS_PAIRS_PAIR_TEXT_H
#define COMMANDS_PAIRS_PAIR_TEXT_H

#include "commands/pairs/pair_input.h"
#include "engine/pairs/pairs.h"

typedef enum { FORMAT_TSV, FORMAT_WFA, FORMAT_PAF, FORMAT_PRETTY, FORMAT_SAM, FORMAT_BAM } PairFormat;

typedef struct {
    const wfagpu_pair *pair;
    const PairLabels *labels;
    const wfagpu_alignment *alignment;
} AlignedPair;

static inline AlignedPair aligned_pair_at(const PairList *list, const PairResults *results, size_t i) {
    return (AlignedPair){pair_at(list, i), labels_at(list, i), pair_alignment_at(results, i)};
}

/* How many of an alignment's columns match, and how many it has. */
typedef struct {
    int64_t matches, columns;
} Identity;

Identity identity_of(const wfagpu_alignment *alignment);

/* Replaces what `out` holds. The format must not be FORMAT_SAM or FORMAT_BAM. */
MUST_CHECK bool format_pairs(PairFormat format, const PairList *list, const PairResults *results, Buffer *out,
                             Error *error);

#endif
