/* --explain: the kernels' notes on a read, as text. docs/explain.md describes the lines. */
#ifndef COMMANDS_ALIGN_EXPLAIN_H
#define COMMANDS_ALIGN_EXPLAIN_H

#include "commands/align/header.h"
#include "engine/map/map.h"
#include "io/reads/read_batch.h"

typedef struct {
    MapWorker *engine;
    ReadBatch *reads; /* that the queries are */
    const Genome *genome;
    const AlignHeader *header;
    const RecordStyle *style;
} Explainer;

/* Maps again each read of the batch that has this name, with its mate. Replaces `text` by the explanations,
 * and adds those reads to `count`. */
MUST_CHECK bool explain_reads(const Explainer *explainer, QueryBatch batch, const char *name, Buffer *text,
                              uint64_t *count, Error *error);

#endif
