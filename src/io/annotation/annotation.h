/* The genes, transcripts and introns of a reference. annotation_file.h reads them, and annotation_place()
 * then ties them to the reference's contigs. */
#ifndef IO_ANNOTATION_ANNOTATION_H
#define IO_ANNOTATION_ANNOTATION_H

#include "engine/map/genome.h"
#include "io/annotation/name_table.h"

/* Bases of a contig, counted from 0, without the end. */
typedef struct {
    int32_t start, end;
} BaseRange;

typedef struct {
    int32_t name; /* among the annotation's `ids` */
    int32_t gene; /* among its `genes` */
    int32_t contig;
    int8_t strand;                   /* 1, -1, or 0 if it is not known */
    uint32_t first_exon, exon_count; /* they run along the contig, and neither overlap nor touch */
} Transcript;

typedef struct {
    int32_t contig;
    BaseRange bases;
    int8_t strand;
} AnnotatedIntron;

/* The furthest that any line reaches on a contig. */
typedef struct {
    int32_t end;
    uint64_t line;
} ContigReach;

/* All zero is an empty one. Transcripts and genes are in the order in which their exons first appear. */
typedef struct {
    NameTable ids;
    Buffer transcripts; /* of Transcript */
    Buffer exons;       /* of BaseRange */
    Buffer introns;     /* of AnnotatedIntron; one may be there more than once */

    /* Until the annotation is placed, a contig is a number in this table, and a gene is one of the `ids`. */
    NameTable contigs;
    Buffer reaches; /* of ContigReach */
    NameTable genes;
} Annotation;

static inline size_t transcript_count(const Annotation *annotation) {
    return annotation->transcripts.size / sizeof(Transcript);
}

static inline Transcript *transcript_at(const Annotation *annotation, size_t i) {
    return (Transcript *)annotation->transcripts.data + i;
}

static inline BaseRange *exons_of(const Annotation *annotation, const Transcript *transcript) {
    return (BaseRange *)annotation->exons.data + transcript->first_exon;
}

static inline size_t intron_count(const Annotation *annotation) {
    return annotation->introns.size / sizeof(AnnotatedIntron);
}

static inline AnnotatedIntron *intron_at(const Annotation *annotation, size_t i) {
    return (AnnotatedIntron *)annotation->introns.data + i;
}

/* The annotation's contigs that the reference lacks. */
typedef struct {
    size_t count;
    const char *first;
} MissingContigs;

/* Numbers the contigs as the genome does, and drops what lies on others. `names` are those of the genome's
 * contigs, each ending in NUL. Fails if no contig is the genome's, or a line reaches past a contig's end. */
MUST_CHECK bool annotation_place(Annotation *annotation, const Genome *genome, const char *names,
                                 MissingContigs *missing, Error *error);

void annotation_free(Annotation *annotation);

#endif
