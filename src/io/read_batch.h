/* A range of reads, parsed and checked. Mates lie side by side and share a name. */
#ifndef IO_READ_BATCH_H
#define IO_READ_BATCH_H

#include "io/reads.h"

typedef struct {
    Text name; /* valid until the range is released */
    uint32_t first_letter, length;
    int mate; /* where its mate is: the next read (1), the previous (-1), or none (0) */
    bool has_qualities;
} ParsedRead;

typedef struct {
    Buffer reads;     /* of ParsedRead */
    Buffer letters;   /* only A, C, G, T and N */
    Buffer qualities; /* Phred scores, in step with the letters */
} ReadBatch;

static inline size_t read_count(const ReadBatch *batch) { return batch->reads.size / sizeof(ParsedRead); }
static inline const ParsedRead *read_at(const ReadBatch *batch, size_t i) {
    return (const ParsedRead *)batch->reads.data + i;
}

/* Replaces the batch's contents. Any number of threads may parse ranges at once. */
MUST_CHECK bool read_batch_parse(ReadBatch *batch, const Reads *reads, const ReadRange *range,
                                 uint32_t max_length, Error *error);
void read_batch_free(ReadBatch *batch);

#endif
