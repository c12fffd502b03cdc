/* Signs that the reads are not what the options take them for. Each gets one warning. */
#ifndef ALIGN_DOUBTS_H
#define ALIGN_DOUBTS_H

#include "io/read_batch.h"

/* All zero is none. */
typedef struct {
    bool shifted_qualities,
        unshifted_qualities; /* some that Phred+64 explains best, and some that it cannot */
    bool dropped_methylation, read_groups;
} Doubts;

/* Only the leading reads' qualities and tags are looked at. */
Doubts doubts_about(const ReadBatch *reads, const ReadRange *range);

/* Adds a batch's to those so far, and warns of what is new. */
void voice_doubts(Doubts *so_far, Doubts batch, bool header_has_groups, Notify *notify);

/* At the end. */
void warn_of_shifted_qualities(const Doubts *doubts, Notify *notify);

#endif
