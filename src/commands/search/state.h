/* The state of a search, which search.c sets up and the pipeline's stages in stages.c share. */
#ifndef COMMANDS_SEARCH_STATE_H
#define COMMANDS_SEARCH_STATE_H

#include <stdatomic.h>

#include "commands/search/hit_counts.h"
#include "commands/search/hit_sam.h"
#include "commands/search/letters.h"
#include "commands/search/search.h"
#include "commands/search/text_file.h"
#include "device/queue_set.h"

/* With -l and -q, damaged input in the batch that has the first hit is an error, and damage after that batch
 * is not. So the batch size is fixed, or the exit status would depend on the device and on -K. */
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
    PipelineState *pipeline;

    /* Reading */
    int file, end_file;
    TextFile text; /* file number `file`, if it is open */
    Reads *reads;  /* for each file; open from its first batch until a later file's is written */
    GunzipDevice gunzip_device;
    Device *cpu; /* splits small files of reads */
    Carry carry;
    double stored_passed, stored_total; /* the bytes on disk of the finished files, and of all files */

    /* Writing */
    atomic_int answered; /* the last file in which something was selected, or -1 */
    int files_written;
    HitCounts counts;
    HitSam sam;
};

/* Opens file number `search->file`, and builds the patterns for its kind if that is not done yet. */
MUST_CHECK bool open_next_text(Search *search, Error *error);

/* Takes the files before `end_file` through the pipeline. */
MUST_CHECK bool search_files(Search *search, int end_file, Error *error);

#endif
