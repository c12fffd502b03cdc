/* Hits as SAM or BAM records: alignments of the pattern, to a header of the records that have a hit. */
#ifndef COMMANDS_SEARCH_HIT_SAM_H
#define COMMANDS_SEARCH_HIT_SAM_H

#include "commands/search/batch.h"
#include "commands/search/hit_text.h"
#include "io/sam/sam_spool.h"

typedef struct {
    const SearchOptions *options;
    sam_hdr_t *header;
    SamSpool *spool;

    Buffer bases;
    bool *has_primary; /* by pattern */

    int32_t contigs;
    struct { /* the last, which joins the header once its length is known */
        int file;
        uint64_t number, length;
        Buffer name;
    } open;
} HitSam;

/* Close it even if this fails. */
MUST_CHECK bool hit_sam_open(HitSam *sam, const SearchOptions *options, const PatternFile *patterns,
                             Error *error);
void hit_sam_close(HitSam *sam);

/* Takes the batch's output, of PlacedHit. Every batch must come here, in order, at least once. */
MUST_CHECK bool hit_sam_add(HitSam *sam, const SearchBatch *batch, Error *error);
MUST_CHECK bool hit_sam_write(HitSam *sam, Output *output, Error *error);

#endif
