/* A run with an output for each sample. The index is built once, and each sample's files are committed as
 * soon as they are whole. A sample with bad input does not stop the others. */
#ifndef CLI_ALIGN_SAMPLES_H
#define CLI_ALIGN_SAMPLES_H

#include "cli/sample_list.h"

/* The command's devices must be open, and none of its outputs. */
MUST_CHECK bool align_samples(Command *command, const AlignOptions *options, const SampleList *samples,
                              Error *error);

#endif
