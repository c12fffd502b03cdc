/* `wfagpu align`, from its input files to its outputs, which the caller opens and commits. */
#ifndef COMMANDS_ALIGN_ALIGN_H
#define COMMANDS_ALIGN_ALIGN_H

#include "commands/align/aligner.h"
#include "commands/align/report.h"

/* A whole run with one output. */
MUST_CHECK bool align(const AlignOptions *options, DeviceSet *devices, Output *output, AlignReport *report,
                      Error *error);

/* One output of a run that has many. The aligner must be indexed, and several threads may use it at once. The
 * options are those that it was loaded with, but for the reads, the outputs and the resources. */
MUST_CHECK bool align_sample(const Aligner *aligner, const AlignOptions *options, const DeviceSet *devices,
                             Output *output, AlignReport *report, Error *error);

#endif
