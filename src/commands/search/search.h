/* The job behind `wfagpu search`. */
#ifndef COMMANDS_SEARCH_SEARCH_H
#define COMMANDS_SEARCH_SEARCH_H

#include "commands/search/options.h"
#include "device/device_set.h"
#include "io/file/output.h"

typedef struct Search Search;

typedef struct {
    uint64_t letters, child_launches;
    bool found;                  /* a hit, line or record was selected; always false with -c */
    double preparing, searching; /* seconds */
} SearchReport;

/* Reads the patterns, and builds their tables for the first file. Needs no device. NULL on an error. */
MUST_CHECK Search *search_open(const SearchOptions *options, Error *error);
void search_close(Search *search);

/* Whether the CPU would be done in about the time that a GPU takes to start. */
MUST_CHECK bool search_is_small(Search *search, bool *small, Error *error);

/* Writes all that the options ask for, or fails. The caller commits the output. */
MUST_CHECK bool search_run(Search *search, DeviceSet *devices, Output *output, SearchReport *report,
                           Error *error);

#endif
