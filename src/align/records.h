/* Mapped reads as SAM or PAF text. */
#ifndef ALIGN_RECORDS_H
#define ALIGN_RECORDS_H

#include "align/mapped_read.h"
#include "io/sam_writer.h"

/* One for each thread. Set the first two, zero the rest. */
typedef struct {
    const sam_hdr_t *header;
    const RecordStyle *style;
    SamEncoder encoder;
    Buffer letters, qualities, cigar, text;
} RecordWriter;

/* Replaces what `out` holds. */
MUST_CHECK bool encode_records(RecordWriter *writer, const ReadBatch *reads, MappedBatch mapped, Buffer *out,
                               Error *error);
void record_writer_free(RecordWriter *writer);

#endif
