/* ALT contigs, listed as bwa's .alt files list them: in the first column, after any SAM header. */
#ifndef COMMANDS_ALIGN_ALTS_H
#define COMMANDS_ALIGN_ALTS_H

#include <limits.h>

#include "commands/align/header.h"

/* Returns the path of the list that will be read, or NULL. `beside` is room for its name. */
const char *alt_list_path(const AlignOptions *options, char beside[PATH_MAX]);

/* Sets the genome's byte for each contig, and gives the ALT ones an AH tag in the header. */
MUST_CHECK bool mark_alts(const AlignOptions *options, const AlignHeader *header, Genome *genome,
                          Error *error);

#endif
