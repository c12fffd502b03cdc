/* A mapping as a line of PAF. */
#ifndef ALIGN_PAF_H
#define ALIGN_PAF_H

#include "align/records.h"

MUST_CHECK bool append_paf(const RecordWriter *writer, const MappedRead *own, const Mapping *mapping,
                           Buffer *out, Error *error);

#endif
