/* A fragment's BAM records on the transcripts that it may come from, as in STAR's
 * Aligned.toTranscriptome.out.bam. A pair's two records are neighbours, the first read's first. */
#ifndef RNA_TRANSCRIPT_RECORDS_H
#define RNA_TRANSCRIPT_RECORDS_H

#include "rna/projection.h"

/* A read's record. Its bases, qualities and CIGAR serve for as long as its projections agree in them. */
typedef struct {
    bam1_t *record;
    const Mapping *mapping; /* NULL if it is of another read */
    bool reverse;
} ReadRecord;

/* One for each thread. Set the first two fields, and zero the rest. */
typedef struct {
    const Transcriptome *transcriptome;
    ProjectionKind kind;

    Buffer projections[2];
    Buffer placements; /* of the fragment: for each, a projection of each read */
    ReadRecord reads[2];
    Buffer ops, bases;
} TranscriptEncoder;

/* Appends the records, uncompressed. */
MUST_CHECK bool append_transcript_records(TranscriptEncoder *encoder, const Fragment *fragment, Buffer *out,
                                          Error *error);
void transcript_encoder_free(TranscriptEncoder *encoder);

#endif
