/* Makes an annotation from what its lines say, in whatever order they come. */
#ifndef IO_ANNOTATION_BUILDER_H
#define IO_ANNOTATION_BUILDER_H

#include "io/annotation/annotation.h"

/* Set `annotation` to an empty one, and zero the rest. */
typedef struct {
    Annotation *annotation;
    uint64_t line;  /* the number of the line that is being read */
    Buffer exons;   /* in the file's order, each with its transcript */
    Buffer parents; /* of int32_t: for each of the leading `ids`, its parent's or NO_NAME */
    NameTable keys; /* of the transcripts that builder_find_transcript() made */
    Buffer key;
} AnnotationBuilder;

/* Exons belong to one transcript if they agree in all of this. A name alone will not do: the pseudoautosomal
 * genes have theirs on two contigs, and RefSeq gives unrelated transcripts the same placeholder. */
typedef struct {
    Text name, contig;
    Text gene; /* if it is empty, the gene is the name's furthest ancestor, or else the name */
    int8_t strand;
} TranscriptKey;

/* These give a transcript's number. A file must use only one of the two. */
MUST_CHECK bool builder_add_transcript(AnnotationBuilder *builder, TranscriptKey key, int32_t *transcript,
                                       Error *error);
MUST_CHECK bool builder_find_transcript(AnnotationBuilder *builder, TranscriptKey key, int32_t *transcript,
                                        Error *error);

/* Every transcript needs an exon. */
MUST_CHECK bool builder_add_exon(AnnotationBuilder *builder, int32_t transcript, BaseRange bases,
                                 Error *error);

/* Adds an intron that belongs to no transcript. */
MUST_CHECK bool builder_add_intron(AnnotationBuilder *builder, Text contig, BaseRange bases, int8_t strand,
                                   Error *error);

MUST_CHECK bool builder_set_parent(AnnotationBuilder *builder, Text id, Text parent, Error *error);

/* Gives each transcript its exons, introns and gene. */
MUST_CHECK bool builder_finish(AnnotationBuilder *builder, Error *error);
void builder_free(AnnotationBuilder *builder);

#endif
