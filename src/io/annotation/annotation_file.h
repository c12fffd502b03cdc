/* Reads an annotation from GTF, GFF3 or BED, whichever the content is. */
#ifndef IO_ANNOTATION_ANNOTATION_FILE_H
#define IO_ANNOTATION_ANNOTATION_FILE_H

#include "io/annotation/bed.h"
#include "io/reads/source.h"

/* Errors name the line, but not the file. Free the annotation even if this fails. */
MUST_CHECK bool annotation_read(Annotation *annotation, Source *source, ShortBedLines short_lines,
                                Error *error);

#endif
