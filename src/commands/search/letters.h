/* Loads a batch's letters onto the device, and finds where in the file they are. */
#ifndef COMMANDS_SEARCH_LETTERS_H
#define COMMANDS_SEARCH_LETTERS_H

#include "commands/search/batch.h"
#include "pipeline/pipeline.h"

/* What each batch hands on to the next, in the pipeline's ordered section. */
typedef struct {
    uint64_t number; /* of the open record or line */
    FastaState state;
    Buffer name;       /* of the open record */
    Buffer tail;       /* the open record's last letters */
    size_t searched;   /* the first so many of those are only context, as their hits have been found */
    uint64_t position; /* of the tail, in its record */
} Carry;

typedef struct {
    const SearchOptions *options;
    Queue *queue;
    Buffer *scratch; /* the worker's */
    PipelineState *pipeline;
    int slot;
    Carry *carry;
} Loader;

/* Errors name the file. */
MUST_CHECK bool load_letters(const Loader *loader, SearchBatch *batch, Error *error);

#endif
