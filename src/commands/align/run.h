/* What the parts of a run share: each lane's passes for the insert size (insert_pass.c) and for mapping
 * (mapping.c), and the start of a sort (sorting.c). */
#ifndef COMMANDS_ALIGN_RUN_H
#define COMMANDS_ALIGN_RUN_H

#include "commands/align/align.h"
#include "commands/align/input_warnings.h"
#include "commands/align/records.h"
#include "device/queue_set.h"
#include "io/sam/sam_file.h"

typedef struct {
    ReadBatch reads;
    MapJob job;
    RecordWriter writer;
    Buffer spare;
} Worker;

/* A batch on its way through the pipeline. */
typedef struct {
    ReadRange range;
    Buffer results;
    Doubts doubts;
    AlignReport report;
} BatchSlot;

typedef struct {
    const AlignOptions *options;
    const DeviceTraits *traits;
    size_t batch_bases;
    int lane;
    Reads reads;           /* of that lane */
    uint64_t reads_before; /* in earlier lanes */
    bool taking_long_reads;
    ReferenceFile reference;
    Mapper mapper; /* as mapper_for() gives it; each worker completes a copy */
    AlignHeader header;
    bool has_read_groups;
    Output *output;
    SamFile *file;    /* NULL for PAF */
    RecordSort *sort; /* NULL for input order */
    QueueSet queues;
    Worker *workers;
    BatchSlot *slots;
    Doubts doubts;
    AlignReport *report;
} AlignRun;

/* The bases to take for a batch: those wanted, or as many as a worker's device memory is good for. */
static inline size_t batch_size(const AlignRun *run, size_t wanted) {
    enum { MEMORY_PER_BASE = 160 };
    return fit_batch(run->traits, wanted, MEMORY_PER_BASE);
}

/* Sets each worker's insert size from the leading pairs, then rewinds the reads. */
MUST_CHECK bool measure_insert_size(AlignRun *run, Error *error);

MUST_CHECK bool map_all_reads(AlignRun *run, Error *error);

/* Before the file is opened: gives sorted output an index, and warns of stale ones. */
MUST_CHECK bool prepare_output_index(const AlignRun *run, Error *error);

/* Once the reference has the memory that it keeps. Does nothing for unsorted output. */
MUST_CHECK bool start_sorting(AlignRun *run, Error *error);

#endif
