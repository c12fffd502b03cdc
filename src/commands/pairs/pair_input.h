/* Reads the pairs: from a .seq file, two FASTA or FASTQ files in step, or one target for all queries. */
#ifndef COMMANDS_PAIRS_PAIR_INPUT_H
#define COMMANDS_PAIRS_PAIR_INPUT_H

#include "io/reads/range_text.h"
#include "wfagpu.h"

typedef struct {
    Reads reads;
    Device *device; /* that has its chunks */
    bool numbered;  /* the input is a .seq file, whose pairs are named by number */
    bool one_target;
    Buffer target_name, target; /* set if `one_target` */
} PairInput;

/* `queries` is NULL for a .seq file. `chunking` is from chunking_on(), with its `notify`. Close the input
 * even if this fails. */
MUST_CHECK bool pair_input_open(PairInput *input, const char *path, const char *queries, Chunking chunking,
                                Error *error);
void pair_input_close(PairInput *input);

typedef struct {
    Text target, query;
    Text qualities; /* the query's, as in FASTQ; empty if it has none */
} PairLabels;

/* The pairs of one ReadRange. */
typedef struct {
    RangeText range; /* lies in memory that `queue` has borrowed */
    Queue *queue;
    Buffer pairs;  /* of wfagpu_pair */
    Buffer labels; /* of PairLabels */
    Buffer text;   /* numbers used as names, and sequences that had to be cleaned or unpacked */
} PairList;

static inline size_t pair_count(const PairList *list) { return list->pairs.size / sizeof(wfagpu_pair); }
static inline const wfagpu_pair *pair_at(const PairList *list, size_t i) {
    return (const wfagpu_pair *)list->pairs.data + i;
}
static inline const PairLabels *labels_at(const PairList *list, size_t i) {
    return (const PairLabels *)list->labels.data + i;
}

/* Replaces the list's contents. Any number of threads may read ranges at once. */
MUST_CHECK bool pair_list_read(PairList *list, const PairInput *input, const ReadRange *range, Error *error);
void pair_list_free(PairList *list);

#endif
