/* Takes a read set through the pipeline: parse, map, encode, write. */
#ifndef COMMANDS_ALIGN_MAPPING_PASS_H
#define COMMANDS_ALIGN_MAPPING_PASS_H

#include "commands/align/alignment_file.h"
#include "commands/align/read_input.h"
#include "commands/align/rna_files.h"
#include "commands/align/workers.h"

/* One serves all read sets in turn. */
typedef struct {
    ReadInput *input;
    const Workers *workers;
    const Genome *genome;
    const AlignmentFile *file;
    const RnaFiles *rna;
    AlignReport *report;    /* is added to */
    InputWarnings warnings; /* given so far */
} MappingPass;

/* Maps the open read set to its end. */
MUST_CHECK bool map_read_set(MappingPass *pass, Error *error);

#endif
