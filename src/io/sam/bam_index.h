/* A sorted BAM file's index, which htslib builds as the file is written. */
#ifndef IO_SAM_BAM_INDEX_H
#define IO_SAM_BAM_INDEX_H

#include <htslib/sam.h>

#include "base/buffer.h"
#include "io/file/output.h"

/* All zero is none. */
typedef struct {
    hts_idx_t *index;
    uint64_t block; /* where the next record starts: its block's place in the file, */
    size_t offset;  /* and its own in the block */
} BamIndex;

/* BAI, or CSI if a contig is too long for that. */
IndexKind bam_index_kind(const sam_hdr_t *header);

MUST_CHECK bool bam_index_start(BamIndex *index, const sam_hdr_t *header, uint64_t first_block, Error *error);
void bam_index_free(BamIndex *index);

/* From any thread: replaces `extents` by what the index needs to know of these records. */
MUST_CHECK bool find_extents(Text records, Buffer *extents, Error *error);

/* In order. The blocks are those that these records fill up, each with BGZF_BLOCK_SIZE bytes. */
MUST_CHECK bool bam_index_add(BamIndex *index, const Buffer *extents, Text blocks, Error *error);

/* `end` is the place of the file's end block. Sets errno if it fails. */
MUST_CHECK bool bam_index_save(BamIndex *index, uint64_t end, const char *path);

#endif
