/* A genome's FASTA file, cut anywhere but in a header, so that blocks can be read and packed in parallel. */
#ifndef IO_READS_FASTA_BLOCK_H
#define IO_READS_FASTA_BLOCK_H

#include <stdint.h>

#include "io/reads/slicer.h"
#include "io/sam/names.h"

/* A stretch of one record. */
typedef struct {
    Text header; /* empty if the piece continues the last one */
    size_t first_word, length;
    int bad_byte; /* its first byte that is no base, or -1 */
} FastaPiece;

typedef struct {
    Slice slice;
    bool starts_line;
    bool respelled; /* it has U or X, which were taken as T and N */
    Buffer pieces;  /* of FastaPiece */
    Buffer words; /* each piece's bases as in kernels/core/bases.h, then zeros to the end of its last word */
} FastaBlock;

typedef struct {
    Slicer slicer; /* to be freed */
    bool inside_line, ended;
} FastaCutter;

/* The source stays the caller's. */
MUST_CHECK bool fasta_start(FastaCutter *cutter, Source *source, Error *error);

/* `*ended` is set, and the block unused, when there is no more. */
MUST_CHECK bool fasta_cut(FastaCutter *cutter, FastaBlock *block, bool *ended, Error *error);

/* Fills in the block's pieces and words. */
MUST_CHECK bool fasta_pack(FastaBlock *block, Error *error);

void fasta_block_free(FastaBlock *block);

#endif
