/* Signs that the reads are not what the options take them for. Each gets one warning. */
#ifndef COMMANDS_ALIGN_INPUT_WARNINGS_H
#define COMMANDS_ALIGN_INPUT_WARNINGS_H

#include "commands/align/options.h"
#include "io/reads/read_batch.h"

/* Each field says that its sign has been seen. */
typedef struct {
    bool shifted_qualities;   /* a quality that Phred+64 explains best */
    bool unshifted_qualities; /* a quality that Phred+64 cannot explain */
    bool dropped_methylation, read_groups, umis;
} InputWarnings;

/* Only the leading reads' qualities and tags are looked at. */
InputWarnings find_input_warnings(const ReadBatch *reads, const ReadRange *range);

/* Adds a batch's signs to those seen so far, and warns of what is new. */
void give_input_warnings(InputWarnings *so_far, InputWarnings batch, bool header_has_groups,
                         const AlignOptions *options);

/* Call this at the end of a read set. The next one is judged by itself. */
void warn_of_shifted_qualities(InputWarnings *found, Notify *notify);

#endif
