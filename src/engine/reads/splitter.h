/* Finds the records in a chunk of a file of reads that is on a device (kernels/reads/split.h). */
#ifndef ENGINE_READS_SPLITTER_H
#define ENGINE_READS_SPLITTER_H

#include "base/buffer.h"
#include "device/device.h"
#include "kernels/reads/split.h"

typedef struct {
    ByteSpan text; /* from a record's start on; its CRs are changed to newlines */
    ReadsSyntax syntax;
    MateRule mate_rule;
    size_t segment_size;
} Unsplit;

/* What follows the records that were found. */
typedef struct {
    uint32_t start;
    uint32_t unsplit;   /* starts later if whole records are held back, which may pair with what follows */
    SplitResult result; /* SPLIT_FOUND if there is no more text, or it was left for lack of room */
    char first_byte;
} SplitRest;

/* Replaces `starts` by a RecordStart for each record. No pair is split between them and the rest. */
MUST_CHECK bool split_records(Queue *queue, Unsplit chunk, Buffer *starts, SplitRest *rest, Error *error);

#endif
