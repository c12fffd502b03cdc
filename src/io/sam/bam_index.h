/* A sorted BAM file's index, which htslib builds as the file is written. */
#ifndef IO_SAM_BAM_INDEX_H
#define IO_SAM_BAM_INDEX_H

#include <htslib/sam.h>

#include "io/file/output.h"
#include "kernels/core/bam_layout.h"

/* All fields are zero if no index is being built. */
typedef struct {
    hts_idx_t *index;
    uint64_t block; /* the file offset of the BGZF block in which the next record starts */
    size_t offset;  /* that record's offset in the uncompressed block */
} BamIndex;

/* Returns BAI, or CSI if a contig is too long for BAI. */
IndexKind bam_index_kind(const sam_hdr_t *header);

MUST_CHECK bool bam_index_start(BamIndex *index, const sam_hdr_t *header, uint64_t first_block, Error *error);
void bam_index_free(BamIndex *index);

/* Adds records to the index, in file order. `blocks` are the BGZF blocks that these records complete, each
 * of which holds BGZF_TEXT_SIZE uncompressed bytes. */
MUST_CHECK bool bam_index_add(BamIndex *index, const RecordExtent *extents, size_t count, Text blocks,
                              Error *error);

/* `end` is the offset of the file's EOF block. Sets errno if it fails. */
MUST_CHECK bool bam_index_save(BamIndex *index, uint64_t end, const char *path);

#endif
