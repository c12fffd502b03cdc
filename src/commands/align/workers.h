/* What each of the pipeline's workers and slots keeps from batch to batch, so that buffers are reused. */
#ifndef COMMANDS_ALIGN_WORKERS_H
#define COMMANDS_ALIGN_WORKERS_H

#include "commands/align/alignment_file.h"
#include "commands/align/input_warnings.h"
#include "commands/align/read_labels.h"
#include "commands/align/report.h"
#include "device/queue_set.h"
#include "engine/map/map.h"

typedef struct {
    ReadBatch reads;
    Buffer queries; /* of Query: those reads, as the engine takes them */
    MapWorker engine;
    ReadLabels labels;
} Worker;

/* A batch on its way through the pipeline. */
typedef struct {
    ReadRange range;
    Buffer results, transcript_records, unmapped[2], explanation;
    InputWarnings warnings;
    AlignReport report;
} BatchSlot;

/* All zero until they are started. */
typedef struct {
    QueueSet queues;
    Worker *each;
    BatchSlot *slots;
    char written_tags[WRITTEN_TAGS_SIZE];
} Workers;

static inline int worker_count(const Workers *workers) { return workers->queues.count; }

/* The workers must stay where they are. Stop them even if this fails. */
MUST_CHECK bool workers_start(Workers *workers, const AlignOptions *options, const DeviceSet *devices,
                              const Aligner *aligner, const AlignmentFile *file, Error *error);
void workers_stop(Workers *workers);

/* Parses a range into the worker's reads. Call this in an attempt on its queue. */
MUST_CHECK bool worker_parse(Worker *worker, const Reads *reads, const ReadRange *range, QueryBatch *queries,
                             Error *error);

#endif
