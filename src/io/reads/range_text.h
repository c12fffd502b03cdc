/* A range's records, copied from their chunks to a worker's device. It all lies in memory that the worker's
 * queue has borrowed. */
#ifndef IO_READS_RANGE_TEXT_H
#define IO_READS_RANGE_TEXT_H

#include "io/reads/reads.h"

typedef struct {
    Queue *queue;
    RecordList list;             /* the records of two files take turns, and are listed as mates */
    const ListedRecord *records; /* that list, on the host */
    Text fetched;                /* its text, once that has been fetched */
} RangeText;

/* The range must not be empty. Does not wait. Any number of threads may load ranges at once. */
MUST_CHECK bool range_text_load(RangeText *text, Queue *queue, const ReadRange *range, Error *error);

/* Brings the text to the host, unless it is there. */
MUST_CHECK bool range_text_fetch(RangeText *text, Error *error);

static inline Text text_in(Text text, Extent extent) {
    return (Text){text.data + extent.start, extent_size(extent)};
}

#endif
