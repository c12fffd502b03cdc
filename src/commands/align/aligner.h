/* The reference, with all that is made from it once and serves every output of a run. */
#ifndef COMMANDS_ALIGN_ALIGNER_H
#define COMMANDS_ALIGN_ALIGNER_H

#include "commands/align/annotation_load.h"
#include "commands/align/cram_reference.h"
#include "engine/map/map.h"

/* Its memory lasts until its device is closed. */
typedef struct {
    IndexedGenome indexed;
    TracePool trace_pool;
    ContigLabels contigs;
} DeviceShare;

/* All zero to begin with. It must stay where it is until it is closed, which it must be even if a step
 * fails. */
typedef struct {
    ReferenceFile reference;
    AnnotationLoad genes;
    AlignHeader header;           /* with the @HD and @SQ lines alone */
    CramReference cram_reference; /* has no files unless the output is CRAM that refers to it */
    DeviceShare on_device[MOST_DEVICES];
} Aligner;

MUST_CHECK bool aligner_load(Aligner *aligner, const AlignOptions *options, GunzipDevice gunzip_device,
                             Error *error);

/* Shares among the workers what the index and the readers leave of the devices' memory. */
MUST_CHECK bool aligner_share_memory(const Aligner *aligner, const AlignOptions *options, DeviceSet *devices,
                                     size_t for_readers, Error *error);

MUST_CHECK bool aligner_index(Aligner *aligner, const AlignOptions *options, const DeviceSet *devices,
                              Error *error);
void aligner_close(Aligner *aligner);

#endif
