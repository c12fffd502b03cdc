/* Hits as SAM or BAM records: alignments of the pattern, to a header of the records that have a hit. */
#ifndef SEARCH_HIT_SAM_H
#define SEARCH_HIT_SAM_H

#include "io/sam_spool.h"
#include "search/batch.h"
#include "search/hit_text.h"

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
