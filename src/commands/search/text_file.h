/* Opens a file to search, and cuts it into batches. Errors name the file. */
#ifndef COMMANDS_SEARCH_TEXT_FILE_H
#define COMMANDS_SEARCH_TEXT_FILE_H

#include "commands/search/batch.h"

/* The longest line or record that --lines and --records take. They hold it whole, and a chunker's limit must
 * be under 1 GiB. */
enum { MAX_SELECTED_SIZE = 512 << 20 };

/* All zero when closed. */
typedef struct {
    const char *path;
    TextKind kind;
    Cut cut;
    Slicer slicer;
    Chunker chunker; /* owns the source, which the slicer reads too */
    bool started, inside_line;
} TextFile;

/* Close the file even if this fails. */
MUST_CHECK bool text_file_open(TextFile *file, const char *path, const SearchOptions *options, Error *error);
void text_file_close(TextFile *file);

/* Gives the size of the file's decoded content. A stream is read ahead by at most `enough` bytes, so its size
 * is capped at that. Call this before any batch is cut. */
MUST_CHECK bool text_file_measure(TextFile *file, size_t enough, uint64_t *size, Error *error);

/* Even an empty file has one batch. `batch->patterns` must be set. */
MUST_CHECK bool text_file_cut(TextFile *file, size_t size, SearchBatch *batch, Error *error);

/* How much of the file has been read, from 0 to 1. It stays 0 for a pipe. */
double text_file_share_read(const TextFile *file);

#endif
