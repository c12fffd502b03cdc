/* Signs that the reads are not what the options take them for. Each gets one warning. */
#ifndef COMMANDS_ALIGN_INPUT_WARNINGS_H
#define COMMANDS_ALIGN_INPUT_WARNINGS_H

#include "commands/align/options.h"
#include "io/reads/read_batch.h"
#include "io/sam/read_groups.h"

enum { SHOWN_ID_SIZE = 128 }; /* holds the IDs of nanopore runs, which are the longest in use */

/* Each field says that its sign has been seen. */
typedef struct {
    bool shifted_qualities;   /* a quality that Phred+64 explains best */
    bool unshifted_qualities; /* a quality that Phred+64 cannot explain */
    bool dropped_methylation;
    bool umis, umis_in_names; /* the former in RX */
    bool undeclared_group;    /* an RG tag that names no group of the header */
    char undeclared_id[SHOWN_ID_SIZE];
} InputWarnings;

/* Every read's RG tag is looked at, but only the leading reads' qualities and UMIs. */
InputWarnings find_input_warnings(const ReadBatch *reads, const ReadRange *range, const ReadGroups *groups);

/* Adds a batch's signs to those seen so far, and warns of what is new. */
void give_input_warnings(InputWarnings *so_far, InputWarnings batch, const AlignOptions *options);

/* Call this at the end of a read set. The next one is judged by itself. */
void warn_of_shifted_qualities(InputWarnings *found, Notify *notify);

/* Call this if duplicates are to be marked. They are found within a library, whatever its samples. */
void warn_of_mixed_samples(const ReadGroups *groups, Notify *notify);

#endif
