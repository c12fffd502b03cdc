/* The job behind `wfagpu pairs`. */
#ifndef COMMANDS_PAIRS_PAIRS_H
#define COMMANDS_PAIRS_PAIRS_H

#include "commands/pairs/pair_text.h"
#include "device/device_set.h"
#include "io/file/output.h"

typedef struct {
    const char *path, *queries; /* a .seq file and NULL, or targets and queries */
    wfagpu_pair_options aligning;
    PairFormat format;
    const char *temp_dir;
    int threads, level;
    size_t batch_letters; /* 0 for the device's choice */
    int argc;             /* the command line, for a SAM header */
    char *const *argv;
    Notify *notify;
    ShowProgress *progress; /* is given the number of pairs written */
} PairsOptions;

typedef struct {
    uint64_t pairs;
    wfagpu_work work;
    double seconds;  /* from the first read to the last write */
    double aligning; /* the seconds in which some batch was being aligned */
} PairsReport;

/* Writes every pair's result, or fails. The caller commits the output. */
MUST_CHECK bool align_pair_files(const PairsOptions *options, DeviceSet *devices, Output *output,
                                 PairsReport *report, Error *error);

#endif
