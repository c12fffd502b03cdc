/* A file to search: finds out what it is, and cuts it into batches. Errors name the file. */
#ifndef COMMANDS_SEARCH_TEXT_FILE_H
#define COMMANDS_SEARCH_TEXT_FILE_H

#include "commands/search/batch.h"

enum { MAX_SELECTED_SIZE = 512 << 20 }; /* of a line or record that has to be held whole */

/* All zero when closed. */
typedef struct {
    const char *path;
    TextKind kind;
    Cut cut;
    Slicer slicer;
    Chunker chunker; /* has the source */
    bool started, inside_line;
} TextFile;

/* Close the file even if this fails. */
MUST_CHECK bool text_file_open(TextFile *file, const char *path, const SearchOptions *options, Error *error);
void text_file_close(TextFile *file);

/* The size of what is in it, before any batch is taken; or `enough`, if it is a stream with no less. */
MUST_CHECK bool text_file_measure(TextFile *file, size_t enough, uint64_t *size, Error *error);

/* Even an empty file has one batch. `batch->patterns` must be set. */
MUST_CHECK bool text_file_cut(TextFile *file, size_t size, SearchBatch *batch, Error *error);

/* As source_share_read(). */
double text_file_share_read(const TextFile *file);

#endif
