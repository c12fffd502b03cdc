/* What search.c sets up, and the stages in stages.c share. */
#ifndef COMMANDS_SEARCH_RUN_H
#define COMMANDS_SEARCH_RUN_H

#include <stdatomic.h>

#include "commands/search/hit_sam.h"
#include "commands/search/letters.h"
#include "commands/search/search.h"
#include "commands/search/tally.h"
#include "commands/search/text_file.h"
#include "device/queue_set.h"

/* Damage in the batch that has the first hit is an error, and damage after it is not. So with -l and -q,
 * neither the device nor -K has a say in its size. */
enum { FIRST_HIT_BATCH = 2 << 20 };

struct Search {
    const SearchOptions *options;
    PatternFile pattern_file;
    PatternSet sets[TEXT_KINDS]; /* each built when its kind is first met */
    SearchReport report;

    DeviceSet *devices;
    Output *output;
    QueueSet queues;
    Buffer *scratch; /* for each worker */
    SearchBatch *batches;
    PipelineRun *pipeline;

    /* Reading */
    int file, end_file;
    TextFile text; /* that file, if it is open */
    Baton baton;
    double stored_passed, stored_total; /* the bytes of the files before it, and of all */

    /* Writing */
    atomic_int answered; /* the last file in which something was selected, or -1 */
    Tally tally;
    HitSam sam;
};

/* Opens the file that is due, and has its patterns built. */
MUST_CHECK bool open_next_text(Search *search, Error *error);

/* Takes the files before `end_file` through the pipeline. */
MUST_CHECK bool search_files(Search *search, int end_file, Error *error);

#endif
