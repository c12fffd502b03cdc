/* Reads the reference from a FASTA file. */
#ifndef COMMANDS_ALIGN_REFERENCE_FILE_H
#define COMMANDS_ALIGN_REFERENCE_FILE_H

#include "engine/map/genome.h"

typedef struct {
    Genome genome;
    Buffer names;   /* of the contigs; each ends in NUL */
    bool respelled; /* the file has U or X, which were taken as T and N */
} ReferenceFile;

/* Free the file even if this fails. */
MUST_CHECK bool reference_file_load(ReferenceFile *file, const char *path, int threads, Notify *notify,
                                    Error *error);
void reference_file_free(ReferenceFile *file);

#endif
