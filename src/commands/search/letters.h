/* Loads a batch's letters into memory that the device can fetch, and finds where in the file they are. */
#ifndef COMMANDS_SEARCH_LETTERS_H
#define COMMANDS_SEARCH_LETTERS_H

#include "commands/search/batch.h"
#include "pipeline/pipeline.h"

/* What each batch hands on to the next. */
typedef struct {
    uint64_t number; /* of the open record or line */
    FastaState state;
    Buffer name, tail; /* of the open record: the tail is the letters in which no hit has been looked for */
    uint64_t position; /* of the tail */
} Baton;

typedef struct {
    const SearchOptions *options;
    Queue *queue;
    Buffer *scratch; /* the worker's */
    PipelineRun *pipeline;
    int slot;
    Baton *baton;
} Loader;

/* Errors name the file. */
MUST_CHECK bool load_letters(const Loader *loader, SearchBatch *batch, Error *error);

#endif
