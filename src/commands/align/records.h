/* Mapped reads as records of SAM, BAM or PAF. */
#ifndef COMMANDS_ALIGN_RECORDS_H
#define COMMANDS_ALIGN_RECORDS_H

#include "commands/align/header.h"
#include "commands/align/mapped_read.h"

/* One for each thread. The buffers start as zero. */
typedef struct {
    const Contig *contigs;
    const RecordStyle *style;
    Text read_group; /* as in ReadSet */

    Buffer letters, qualities, cigar, text;
} RecordWriter;

/* Replaces what `out` holds by the batch's records. */
MUST_CHECK bool encode_records(RecordWriter *writer, const ReadBatch *reads, MappedBatch mapped, Buffer *out,
                               Error *error);
void record_writer_free(RecordWriter *writer);

#endif
