/* What the input said of a batch's reads beside their bases, laid out for kernels/records/batch.h. */
#ifndef COMMANDS_ALIGN_READ_LABELS_H
#define COMMANDS_ALIGN_READ_LABELS_H

#include "commands/align/options.h"
#include "engine/records/encoder.h"
#include "io/reads/read_batch.h"
#include "io/sam/read_groups.h"

/* One for each thread. The buffers start as zero. */
typedef struct {
    const AlignOptions *options;
    const ReadGroups *groups;
    Text read_group; /* as in ReadSet */
    ContigLabels contigs;

    Buffer labels, copied, text;
} ReadLabels;

/* Also checks the UMIs. The input lasts until the next call. */
MUST_CHECK bool label_reads(ReadLabels *labels, ReadBatch *reads, uint64_t reads_before, RecordInput *input,
                            Error *error);
void read_labels_free(ReadLabels *labels);

/* The names of the tags that records get from wfagpu, listed as in sam_tags.h. A read's own tags of these
 * names are stale. */
enum { WRITTEN_TAGS_SIZE = 64 };
void list_written_tags(const AlignOptions *options, char names[WRITTEN_TAGS_SIZE]);

#endif
