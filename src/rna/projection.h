/* Projects a read's alignments from the genome onto the transcripts whose exons they follow. */
#ifndef RNA_PROJECTION_H
#define RNA_PROJECTION_H

#include "rna/fragment.h"
#include "rna/transcriptome.h"

typedef enum {
    /* As RSEM needs them. A clip is aligned like the rest of the read, and an alignment with a long clip or
     * an indel is left out. */
    PROJECT_UNGAPPED,
    PROJECT_AS_ALIGNED, /* for long reads, nearly all of which have indels and clips */
} ProjectionKind;

typedef struct {
    int32_t target;  /* among the @SQ lines */
    BaseRange bases; /* of the transcript */
    bool reverse;    /* the read is antisense */
    const Mapping *mapping;
} Projection;

/* Replaces what the buffer holds by the projections of the primary alignment and those as good. They are
 * distinct, and sorted by target. */
MUST_CHECK bool project_read(const Transcriptome *transcriptome, ProjectionKind kind,
                             const Fragment *fragment, const Mapping *primary, Buffer *projections,
                             Error *error);

#endif
