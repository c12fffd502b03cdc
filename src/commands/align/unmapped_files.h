/* The FASTQ of --unmapped: the reads, or pairs, of which nothing is mapped. With one file, mates take turns
 * in it. All these functions do nothing if there is none. */
#ifndef COMMANDS_ALIGN_UNMAPPED_FILES_H
#define COMMANDS_ALIGN_UNMAPPED_FILES_H

#include "commands/align/options.h"
#include "engine/records/encoder.h"
#include "io/reads/read_batch.h"

/* Encodes and compresses a batch's, in place of what `pending` held. Call this in the batch's attempt. */
MUST_CHECK bool unmapped_files_pack(const UnmappedFile files[2], const Encoder *encoder, ReadBatch *reads,
                                    Buffer pending[2], Error *error);

/* Batches must come in order. */
MUST_CHECK bool unmapped_files_write(const UnmappedFile files[2], const Buffer pending[2], Error *error);
MUST_CHECK bool unmapped_files_finish(const UnmappedFile files[2], Error *error);

#endif
