/* The files that align writes beside -o: their options, their names, and where the job finds them. */
#ifndef CLI_ALIGN_OUTPUTS_H
#define CLI_ALIGN_OUTPUTS_H

#include "cli/command.h"
#include "commands/align/options.h"

/* Among the command's side outputs. */
enum {
    JUNCTIONS_OUTPUT,
    GENE_COUNTS_OUTPUT,
    TRANSCRIPTOME_OUTPUT,
    FIRST_UNMAPPED_OUTPUT,
    FIRST_METRICS_OUTPUT = FIRST_UNMAPPED_OUTPUT + 2,
    ALIGN_SIDE_OUTPUTS = FIRST_METRICS_OUTPUT + METRICS_FILES
};

/* The options whose values stand for several files, and room for the names of those. */
typedef struct {
    const char *unmapped, *metrics; /* NULL unless they are given */
    char first_unmapped[PATH_MAX], of_metrics[METRICS_FILES][PATH_MAX];
} OutputNames;

/* Gives the side outputs their options' names and their paths, once the options are settled. */
MUST_CHECK bool name_side_outputs(Command *command, OutputNames *names, const AlignOptions *options,
                                  Error *error);

/* Hands them to the job, once they are open. */
void take_side_outputs(const Command *command, AlignOptions *options);

#endif
