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
    Source *source; /* NULL once reads own it */
    Slicer slicer;
    Reads *reads;
    double share_taken; /* by ranges of those */
    bool started, inside_line;
} TextFile;

/* Close the file even if this fails. */
MUST_CHECK bool text_file_open(TextFile *file, const char *path, const SearchOptions *options,
                               GunzipDevice gunzip_device, Error *error);
void text_file_close(TextFile *file);

/* Gives the size of the file's decoded content. A stream is read ahead by at most `enough` bytes, so its size
 * is capped at that. Call this before any batch is cut. */
MUST_CHECK bool text_file_measure(TextFile *file, size_t enough, uint64_t *size, Error *error);

/* Hands a file that is cut at records over to reads, which outlast it as long as batches have their ranges.
 * Close them even if this fails. */
MUST_CHECK bool text_file_start_reads(TextFile *file, Device *device, size_t batch_size,
                                      const SearchOptions *options, Reads *reads, Error *error);

/* Even an empty file has one batch. `batch->patterns` must be set. */
MUST_CHECK bool text_file_cut(TextFile *file, size_t size, SearchBatch *batch, Error *error);

/* How much of the file has been read, from 0 to 1. It stays 0 for a pipe. */
double text_file_share_read(const TextFile *file);

#endif
