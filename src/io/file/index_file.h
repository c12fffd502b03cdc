/* The index file beside a BAM or CRAM output. It is written under a temporary name, and output.c gives the
 * two files their final names together. */
#ifndef IO_FILE_INDEX_FILE_H
#define IO_FILE_INDEX_FILE_H

#include "io/file/temporary.h"

typedef enum { INDEX_BAI, INDEX_CSI, INDEX_CRAI, INDEX_KINDS } IndexKind;

static inline const char *index_ending(IndexKind kind) {
    return (const char *[]){".bai", ".csi", ".crai"}[kind];
}

/* Start with the first two fields set and the rest zero. */
typedef struct {
    const char *output_name, *output_path; /* as the user gave it, and with its links resolved */
    const char *ending;                    /* NULL unless an index was created */
    char final_path[PATH_MAX];
    Temporary temporary;
    Temporary older; /* an earlier index, set aside while the new files are renamed */
} IndexFile;

/* Creates the temporary file, with the permissions of the open output. */
MUST_CHECK bool index_file_create(IndexFile *index, IndexKind kind, int output_descriptor, Error *error);

/* Sets the error, from errno, for a failure to write the index. Returns false. */
bool fail_on_index_file(const IndexFile *index, Error *error);

/* Warns of each older index of this kind that readers may take for the new output's. */
void index_file_warn_of_stale(const IndexFile *index, IndexKind kind, Notify *notify);

/* Gives the index its final name. Until index_file_close(), index_file_undo() can put back what was there. */
MUST_CHECK bool index_file_commit(IndexFile *index, Error *error);
void index_file_undo(IndexFile *index);

/* Removes whatever still has a temporary name. */
void index_file_close(IndexFile *index);

#endif
