/* A genome's FASTA file, cut anywhere but in a header, so that blocks can be read and packed in parallel. */
#ifndef IO_READS_FASTA_BLOCK_H
#define IO_READS_FASTA_BLOCK_H

#include <stdint.h>

#include "io/reads/slicer.h"
#include "io/sam/names.h"

/* A stretch of one record. */
typedef struct {
    Text header; /* empty if the piece continues the last one */
    Text lines;
} FastaPiece;

typedef struct {
    Slice slice;
    bool starts_line;
    Buffer pieces; /* of FastaPiece */
} FastaBlock;

typedef struct {
    Slicer slicer; /* to be freed */
    bool inside_line, ended;
} FastaCutter;

/* The source stays the caller's. */
MUST_CHECK bool fasta_start(FastaCutter *cutter, Source *source, Error *error);

/* `*ended` is set, and the block unused, when there is no more. */
MUST_CHECK bool fasta_cut(FastaCutter *cutter, FastaBlock *block, bool *ended, Error *error);

/* Fills in the block's pieces. */
MUST_CHECK bool fasta_load(FastaBlock *block, Error *error);

void fasta_block_free(FastaBlock *block);

#endif
