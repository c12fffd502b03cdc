/* Hits as SAM or BAM records: each is an alignment of its pattern. The header lists the searched records that
 * have a hit. */
#ifndef COMMANDS_SEARCH_HIT_SAM_H
#define COMMANDS_SEARCH_HIT_SAM_H

#include "commands/search/batch.h"
#include "commands/search/hit_text.h"
#include "io/sam/sam_spool.h"

typedef struct {
    const SearchOptions *options;
    sam_hdr_t *header;
    SamSpool *spool;

    Buffer bases, cigar;
    bool *has_primary; /* by pattern */

    int32_t contigs;
    bool warned_of_names;
    struct { /* the latest contig, which is added to the header once its length is known */
        int file;
        uint64_t number, length;
        Buffer name;
    } open;
} HitSam;

/* Close `sam` even if this fails. */
MUST_CHECK bool hit_sam_open(HitSam *sam, const SearchOptions *options, const PatternFile *patterns,
                             Error *error);
void hit_sam_close(HitSam *sam);

/* Keeps a hit, with any CIGAR, in its batch's output. */
MUST_CHECK bool hit_sam_hold(Buffer *output, const LocatedHit *located, Error *error);

/* Adds the hits that the batch holds. Pass every batch in order, even one without a hit, since it may
 * lengthen the latest contig. */
MUST_CHECK bool hit_sam_add(HitSam *sam, const SearchBatch *batch, Error *error);
MUST_CHECK bool hit_sam_write(HitSam *sam, Output *output, Error *error);

#endif
