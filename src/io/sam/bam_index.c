#include "io/sam/bam_index.h"

#include <htslib/bgzf.h>

#include "io/sam/bam_view.h"

/* BAI's smallest bins span 2^14 bases, and each of five levels above has bins eight times as wide. */
enum { SMALLEST_BIN_BITS = 14, LEVEL_BITS = 3, BAI_LEVELS = 5 };

enum { BLOCK_SIZE_AT = 16 }; /* the offset of BSIZE in a BGZF block's header */

typedef struct {
    int32_t contig, start, end;
    uint32_t size;
    bool mapped;
} Extent;

static int levels_for(const sam_hdr_t *header) {
    int levels = BAI_LEVELS;
    for (int i = 0; i < sam_hdr_nref(header); i++)
        while (sam_hdr_tid2len(header, i) >= (int64_t)1 << (SMALLEST_BIN_BITS + LEVEL_BITS * levels))
            levels++;
    return levels;
}

IndexKind bam_index_kind(const sam_hdr_t *header) {
    return levels_for(header) > BAI_LEVELS ? INDEX_CSI : INDEX_BAI;
}

static uint64_t virtual_offset(uint64_t block, size_t offset) { return block << 16 | offset; }

bool bam_index_start(BamIndex *index, const sam_hdr_t *header, uint64_t first_block, Error *error) {
    const int levels = levels_for(header);
    *index = (BamIndex){hts_idx_init(sam_hdr_nref(header), levels > BAI_LEVELS ? HTS_FMT_CSI : HTS_FMT_BAI,
                                     virtual_offset(first_block, 0), SMALLEST_BIN_BITS, levels),
                        first_block, 0};
    return index->index || fail_out_of_memory(error);
}

void bam_index_free(BamIndex *index) { hts_idx_destroy(index->index); }

bool find_extents(Text records, Buffer *extents, Error *error) {
    for (extents->size = 0; records.size > 0;) {
        const BamView record = take_bam_view(&records);
        const Extent extent = {record.head.contig, record.head.position,
                               (int32_t)(record.head.position + max64(reference_length(&record), 1)),
                               (uint32_t)record.bytes.size, !(record.head.flags & BAM_FUNMAP)};
        if (!buffer_append(extents, &extent, sizeof extent, error)) return false;
    }
    return true;
}

bool bam_index_add(BamIndex *index, const Buffer *extents, Text blocks, Error *error) {
    for (size_t i = 0; i < extents->size / sizeof(Extent); i++) {
        const Extent *extent = (const Extent *)extents->data + i;
        for (index->offset += extent->size; index->offset >= BGZF_BLOCK_SIZE;
             index->offset -= BGZF_BLOCK_SIZE) {
            const size_t size = (size_t)le_to_u16((const uint8_t *)blocks.data + BLOCK_SIZE_AT) + 1;
            index->block += size;
            blocks = text_after(blocks, size);
        }
        if (hts_idx_push(index->index, extent->contig, extent->start, extent->end,
                         virtual_offset(index->block, index->offset), extent->mapped) != 0)
            return fail_out_of_memory(error);
    }
    return true;
}

bool bam_index_save(BamIndex *index, uint64_t end, const char *path) {
    return hts_idx_finish(index->index, virtual_offset(end, 0)) == 0 &&
           hts_idx_save_as(index->index, path, path, hts_idx_fmt(index->index)) == 0;
}
