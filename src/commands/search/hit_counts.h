/* Each pattern's count of hits, kept on the devices until it is printed. */
#ifndef COMMANDS_SEARCH_HIT_COUNTS_H
#define COMMANDS_SEARCH_HIT_COUNTS_H

#include "commands/search/pattern_set.h"
#include "device/queue_set.h"
#include "io/file/output.h"

/* Each device has several copies of the counts, as many as are cheap, so that cores seldom contend for
 * one. */
typedef struct {
    const DeviceSet *devices;
    size_t patterns, copies;
    QueueSet queues;                  /* one for each device */
    U64Span per_device[MOST_DEVICES]; /* a device's copies, end to end */
} HitCounts;

/* Close the counts even if this fails. */
MUST_CHECK bool hit_counts_open(HitCounts *counts, const DeviceSet *devices, size_t patterns, Error *error);
void hit_counts_close(HitCounts *counts);

U64Span hit_counts_of_worker(const HitCounts *counts, int worker);

/* Writes a line for each pattern, and resets the counts. `file`, unless NULL, is added as a last column. */
MUST_CHECK bool hit_counts_write(const HitCounts *counts, const PatternSet *set, const char *file,
                                 Output *output, Error *error);

#endif
