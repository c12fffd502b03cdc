/* The read sets, opened one after another and cut into batches. */
#ifndef COMMANDS_ALIGN_READ_INPUT_H
#define COMMANDS_ALIGN_READ_INPUT_H

#include "commands/align/options.h"
#include "device/device_set.h"
#include "io/reads/read_batch.h"

typedef struct {
    const AlignOptions *options;
    const DeviceTraits *traits;
    size_t batch_bases;
    Chunking chunking;
    int read_set;          /* the number of the open one */
    Reads reads;           /* of that read set */
    uint64_t reads_before; /* in the read sets before it */
} ReadInput;

/* Checks the start of every later read set, and opens the first, which is then read ahead. Close the input
 * even if this fails. */
MUST_CHECK bool read_input_open(ReadInput *input, const AlignOptions *options, const DeviceSet *devices,
                                Error *error);
void read_input_close(ReadInput *input);

/* Opens the next read set, and learns its format. */
MUST_CHECK bool read_input_advance(ReadInput *input, uint64_t reads_so_far, Error *error);

/* Takes a batch, or about `most_bases` if that is less. The range is empty at the read set's end. */
MUST_CHECK bool read_input_take(ReadInput *input, size_t most_bases, ReadRange *range, Error *error);

/* The number of a range's first read, among those of all read sets. */
uint64_t read_input_first_read(const ReadInput *input, const ReadRange *range);

/* How much of all the input lies before a range's end, from 0 to 1; or 0 if that cannot be known. */
double read_input_share(const ReadInput *input, const ReadRange *range);

ReadLimit read_limit_for(const Mapper *mapper);

#endif
