/* ALT contigs, listed as bwa's .alt files list them: in the first column, after any SAM header. */
#ifndef ALIGN_ALTS_H
#define ALIGN_ALTS_H

#include <htslib/sam.h>

#include "align/options.h"
#include "base/buffer.h"

/* Sets a byte for each of the header's contigs, and gives the ALT ones an AH tag. */
MUST_CHECK bool mark_alts(const AlignOptions *options, sam_hdr_t *header, Buffer *alts, Error *error);

#endif
