/* Mapped reads as records of SAM, BAM or PAF. */
#ifndef COMMANDS_ALIGN_RECORDS_H
#define COMMANDS_ALIGN_RECORDS_H

#include "commands/align/header.h"
#include "commands/align/mapped_read.h"

/* One for each thread. Set the first three, zero the rest. */
typedef struct {
    const Contig *contigs;
    const RecordStyle *style;
    Text read_group; /* as in Lane */

    Buffer letters, qualities, cigar, text;
} RecordWriter;

/* Replaces what `out` holds. */
MUST_CHECK bool encode_records(RecordWriter *writer, const ReadBatch *reads, MappedBatch mapped, Buffer *out,
                               Error *error);
void record_writer_free(RecordWriter *writer);

#endif
