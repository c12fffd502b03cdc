/* The job behind `wfagpu align`. */
#ifndef COMMANDS_ALIGN_ALIGN_H
#define COMMANDS_ALIGN_ALIGN_H

#include "commands/align/options.h"
#include "commands/align/report.h"
#include "device/device_set.h"
#include "io/file/output.h"

/* Writes every read's record, or fails. The caller commits the output. */
MUST_CHECK bool align(const AlignOptions *options, DeviceSet *devices, Output *output, AlignReport *report,
                      Error *error);

#endif
