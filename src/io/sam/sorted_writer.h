/* Writes sorted BAM records to a file of any format, and indexes it if its output has an index. Its functions
 * are the stages of a pipeline with as many workers as the file has threads. */
#ifndef IO_SAM_SORTED_WRITER_H
#define IO_SAM_SORTED_WRITER_H

#include "io/sam/sam_file.h"
#include "pipeline/pipeline.h"

typedef struct SortedWriter SortedWriter;

MUST_CHECK SortedWriter *sorted_writer_open(SamFile *file, Error *error);
void sorted_writer_close(SortedWriter *writer);

/* A worker asks for room, fills it with records, and packs them. For BAM, packing enters the pipeline's
 * ordered section. */
MUST_CHECK char *sorted_writer_room(SortedWriter *writer, int worker, size_t size, Error *error);
MUST_CHECK bool sorted_writer_pack(SortedWriter *writer, PipelineState *pipeline, int slot, int worker,
                                   Error *error);

MUST_CHECK bool sorted_writer_write(SortedWriter *writer, int slot, Error *error);

/* Writes the last block, finishes the file, and saves the index. */
MUST_CHECK bool sorted_writer_finish(SortedWriter *writer, Error *error);

#endif
