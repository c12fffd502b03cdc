/* Signs that the reads are not what the options take them for. Each gets one warning. */
#ifndef COMMANDS_ALIGN_INPUT_WARNINGS_H
#define COMMANDS_ALIGN_INPUT_WARNINGS_H

#include "commands/align/options.h"
#include "io/reads/read_batch.h"

/* All zero is none. */
typedef struct {
    bool shifted_qualities,
        unshifted_qualities; /* some that Phred+64 explains best, and some that it cannot */
    bool dropped_methylation, read_groups, umis;
} Doubts;

/* Only the leading reads' qualities and tags are looked at. */
Doubts doubts_about(const ReadBatch *reads, const ReadRange *range);

/* Adds a batch's to those so far, and warns of what is new. */
void voice_doubts(Doubts *so_far, Doubts batch, bool header_has_groups, const AlignOptions *options);

/* At the end of a lane. The next one is judged by itself. */
void warn_of_shifted_qualities(Doubts *doubts, Notify *notify);

#endif
