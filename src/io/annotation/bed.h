/* Lines of BED. One of twelve columns is a transcript, and its own gene. */
#ifndef IO_ANNOTATION_BED_H
#define IO_ANNOTATION_BED_H

#include "io/annotation/builder.h"

/* What a line of fewer columns is. minimap2 takes it for an intron. */
typedef enum { SHORT_BED_IS_BAD, SHORT_BED_IS_INTRON } ShortBedLines;

/* Whether the line has numbers where BED has its start and end. GTF and GFF3 have words there. */
bool looks_like_bed(Text line);

MUST_CHECK bool read_bed_line(AnnotationBuilder *builder, Text line, ShortBedLines short_lines, Error *error);

#endif
