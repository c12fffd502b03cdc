/* A command line that asks for a mapping. `align`, `bwa mem` and `minimap2` each fill one in by their own
 * options, and then run it alike. */
#ifndef CLI_ALIGN_LINE_H
#define CLI_ALIGN_LINE_H

#include "cli/align_options.h"
#include "cli/align_outputs.h"
#include "cli/sample_list.h"

enum { ALIGN_OPTION_COUNT = 48, NOT_GIVEN = -1 };

typedef struct {
    Command *command;
    AlignOptions options;
    Operands files;
    Option table[ALIGN_OPTION_COUNT + 1]; /* align's options, which set the fields of this struct */

    /* These take effect only once all options are parsed. */
    int preset;
    int secondaries; /* or NOT_GIVEN */
    bool letter_a;
    HeaderOptions header;
    OutputNames names;
    SampleList samples; /* empty unless the outputs are for each */
    Buffer
        read_sets; /* of ReadSet; if a command leaves it empty, they are taken from the files as in align */

    const char *advice;     /* a warning to show once the verbosity is known, or NULL */
    bool prefers_bwa_index; /* to a file that has the very name given */
    char bwa_prefix[PATH_MAX];
} AlignLine;

/* The line must stay where it is until align_line_free(). */
void align_line_start(AlignLine *line, Command *command);

/* Checks the parsed line, maps the reads, and reports. */
MUST_CHECK bool align_line_run(AlignLine *line, const Usage *usage, Error *error);
void align_line_free(AlignLine *line);

#endif
