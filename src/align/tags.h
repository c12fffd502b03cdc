/* The optional fields of a mapping's SAM record. */
#ifndef ALIGN_TAGS_H
#define ALIGN_TAGS_H

#include "align/records.h"

/* Replaces the writer's text by them, as BAM has them. The mapping and the mate may be NULL. */
MUST_CHECK bool make_tags(RecordWriter *writer, const MappedRead *own, const Mapping *mapping,
                          const MappedRead *mate, Error *error);

enum { CIGAR_RUN_TEXT = 10 }; /* nine digits and a letter */

/* Returns the text's end. */
char *put_cigar(char *to, const uint32_t *runs, size_t count);

#endif
