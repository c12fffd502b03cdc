/* Each pattern's count of hits, kept on the devices until it is printed. */
#ifndef COMMANDS_SEARCH_TALLY_H
#define COMMANDS_SEARCH_TALLY_H

#include "commands/search/pattern_set.h"
#include "device/queue_set.h"
#include "io/file/output.h"

/* Workers share copies, as many as are cheap, so that cores seldom contend for a count. */
typedef struct {
    const DeviceSet *devices;
    size_t patterns, copies;
    QueueSet queues;              /* one for each device, */
    U64Span counts[MOST_DEVICES]; /* and its copies */
} Tally;

/* Close it even if this fails. */
MUST_CHECK bool tally_open(Tally *tally, const DeviceSet *devices, size_t patterns, Error *error);
void tally_close(Tally *tally);

U64Span tally_of_worker(const Tally *tally, int worker);

/* Writes a line for each of the set's patterns, and starts again from zero. `file` is a last column, or NULL.
 */
MUST_CHECK bool tally_write(const Tally *tally, const PatternSet *set, const char *file, Output *output,
                            Error *error);

#endif
