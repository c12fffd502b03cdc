/* The annotation's transcripts as reference sequences of their own, each from its 5' end to its 3' end. */
#ifndef RNA_TRANSCRIPTOME_H
#define RNA_TRANSCRIPTOME_H

#include <htslib/sam.h>

#include "rna/exon_index.h"

/* Transcripts that share a name share its @SQ line, as the two copies of a pseudoautosomal gene should. One
 * whose length is not the line's is left out. */
typedef struct {
    int32_t number; /* among the @SQ lines, or NO_NAME */
    int32_t length;
} Target;

/* All zero until it is built. */
typedef struct {
    const ExonIndex *index;
    Target *targets;       /* for each transcript */
    int32_t *exon_offsets; /* for each exon: its transcript's bases before it on the contig */
    size_t left_out;
    const char *first_left_out;
} Transcriptome;

/* Also adds the @SQ lines to a header that has none. Free the transcriptome even if this fails. */
MUST_CHECK bool transcriptome_build(Transcriptome *transcriptome, const ExonIndex *index, sam_hdr_t *header,
                                    Error *error);
void transcriptome_free(Transcriptome *transcriptome);

#endif
