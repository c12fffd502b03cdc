/* Lines of GTF and GFF3. The two differ only in their last column, by which each line is told. */
#ifndef IO_ANNOTATION_GFF_H
#define IO_ANNOTATION_GFF_H

#include "io/annotation/builder.h"

/* Room for names without their percent escapes. All zero to begin with. */
typedef struct {
    Buffer contig, id, parent;
} GffNames;

MUST_CHECK bool read_gff_line(AnnotationBuilder *builder, Text line, GffNames *names, Error *error);
void gff_names_free(GffNames *names);

#endif
