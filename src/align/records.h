/* Turns mapped reads into SAM records. */
#ifndef ALIGN_RECORDS_H
#define ALIGN_RECORDS_H

#include "align/map_batch.h"
#include "io/sam_writer.h"

/* Replaces what `out` holds by a record for each read. */
MUST_CHECK bool encode_records(SamEncoder *encoder, const sam_hdr_t *header, const ReadBatch *reads,
                               MappedBatch mapped, Buffer *out, Error *error);

#endif
