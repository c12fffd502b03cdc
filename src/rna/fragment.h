/* A mapped read or pair, as the junction table, the gene counts and the transcriptome's records see it. */
#ifndef RNA_FRAGMENT_H
#define RNA_FRAGMENT_H

#include "engine/map/map.h"
#include "io/annotation/annotation.h"
#include "kernels/core/cigar.h"

typedef struct {
    const Mapping *primary; /* NULL if the read is unmapped */
    Text letters;
    Text qualities; /* Phred scores; empty if it has none */
} FragmentRead;

/* Only the transcriptome's records need the name, its hash, and the reads' letters and qualities. */
typedef struct {
    const MappedBatch *batch;
    FragmentRead reads[2];
    int read_count;
    Text name;
    uint32_t hash;
} Fragment;

/* From the primary on, steps through the alignments that are as good as it. */
static inline const Mapping *next_equal(const Fragment *fragment, const Mapping *mapping) {
    const Mapping *next = mapping_after(fragment->batch, mapping);
    return next && next->role == ROLE_SECONDARY ? next : NULL;
}

static inline bool is_multimapping(const Fragment *fragment) {
    for (int i = 0; i < fragment->read_count; i++)
        if (fragment->reads[i].primary && next_equal(fragment, fragment->reads[i].primary)) return true;
    return false;
}

static inline const uint32_t *ops_of(const Fragment *fragment, const Mapping *mapping) {
    return fragment->batch->details + mapping->first_op;
}

/* What is left of an alignment's blocks, which are its parts between introns. */
typedef struct {
    const uint32_t *op, *end;
    int32_t position;
} Blocks;

static inline Blocks blocks_of(const Fragment *fragment, const Mapping *mapping) {
    const uint32_t *ops = ops_of(fragment, mapping);
    return (Blocks){ops, ops + mapping->cigar_ops, mapping->start};
}

static inline bool has_blocks(const Blocks *blocks) { return blocks->op < blocks->end; }

static inline BaseRange take_block(Blocks *blocks) {
    BaseRange block = {blocks->position, blocks->position};
    while (blocks->op < blocks->end && op_kind(*blocks->op) != CIGAR_SKIP)
        block.end += target_bases_in(*blocks->op++);
    blocks->position = block.end + (blocks->op < blocks->end ? op_length(*blocks->op++) : 0);
    return block;
}

#endif
