/* What the passes over the reads share: the library pass (library.c) and the mapping pass (mapping.c). */
#ifndef ALIGN_RUN_H
#define ALIGN_RUN_H

#include "align/align.h"
#include "align/records.h"
#include "device/queue_set.h"

typedef struct {
    ReadBatch reads;
    MapJob job;
    RecordWriter writer;
} Worker;

/* A batch on its way through the pipeline. */
typedef struct {
    ReadRange range;
    Buffer results;
    AlignReport report;
} BatchSlot;

typedef struct {
    const AlignOptions *options;
    const DeviceTraits *traits;
    size_t batch_bases;
    Reads reads;
    bool taking_long_reads;
    Mapper mapper;
    sam_hdr_t *header;
    Output *output;
    QueueSet queues;
    Worker *workers;
    BatchSlot *slots;
    AlignReport *report;
} AlignRun;

/* Sets the mapper's insert size from the leading pairs, then rewinds the reads. */
MUST_CHECK bool measure_library(AlignRun *run, Error *error);

MUST_CHECK bool map_all_reads(AlignRun *run, Error *error);

#endif
