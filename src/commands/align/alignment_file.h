/* Where the records go: SAM, BAM, CRAM or PAF, in the order of the input or through the sort. */
#ifndef COMMANDS_ALIGN_ALIGNMENT_FILE_H
#define COMMANDS_ALIGN_ALIGNMENT_FILE_H

#include "commands/align/aligner.h"
#include "io/sam/read_groups.h"
#include "io/sam/sam_file.h"
#include "sort/record_sort.h"

/* All zero until it is opened. */
typedef struct {
    const AlignOptions *options;
    AlignHeader header;     /* has lines of its own, and the aligner's contigs */
    ReadGroups read_groups; /* those of the header */
    Output *output;
    SamFile *sam;     /* NULL for PAF */
    RecordSort *sort; /* NULL for the order of the input */
    Metrics *metrics; /* NULL unless they are asked for */
    DuplicateMetrics duplicates;
} AlignmentFile;

/* Writes the header, and on the way learns the reads' format. Close the file even if this fails. */
MUST_CHECK bool alignment_file_open(AlignmentFile *file, const AlignOptions *options, Output *output,
                                    const Aligner *aligner, Reads *reads, Error *error);
void alignment_file_close(AlignmentFile *file);

/* The host's memory for sorting. */
size_t sort_memory_for(const AlignOptions *options);

/* The sort sizes itself by the memory that is free, so start it only once the index is built. Does nothing
 * for unsorted output. */
MUST_CHECK bool alignment_file_start_sort(AlignmentFile *file, const DeviceSet *devices, Error *error);

/* Where a batch's records go. */
typedef struct {
    Buffer *pending; /* ends up with what is left to write */
    int worker;
    uint32_t reads_done;   /* 0 at first */
    RecordFactsView facts; /* empty at first, and unless they are yet to be counted */
} BatchOutput;

/* Encodes the records, and compresses them or hands them to the sort. Any worker may call this. After a
 * failure for want of device memory, it can go on from where it was. */
MUST_CHECK bool alignment_file_add(const AlignmentFile *file, const Encoder *encoder, BatchOutput *output,
                                   Error *error);

/* Adds the batch to the metrics, so call this once, after its attempt. */
MUST_CHECK bool alignment_file_count(const AlignmentFile *file, const BatchOutput *output, Error *error);

/* Batches must come in order. */
MUST_CHECK bool alignment_file_write(const AlignmentFile *file, Buffer *pending, Error *error);

/* Ends the file, and writes its metrics. Sorted records are all written only now, after the workers have
 * stopped. */
MUST_CHECK bool alignment_file_finish(AlignmentFile *file, uint64_t reads, SortReport *report, Error *error);

#endif
