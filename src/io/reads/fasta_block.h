/* Cuts a reference's FASTA file into blocks that threads can read and scan side by side. A block may end
 * anywhere but in a header. */
#ifndef IO_READS_FASTA_BLOCK_H
#define IO_READS_FASTA_BLOCK_H

#include "io/reads/fasta.h"
#include "io/reads/slicer.h"

/* All zero before its first use. */
typedef struct {
    Slice slice;
    FastaState state; /* at the block's start */
} FastaBlock;

typedef struct {
    Slicer slicer;    /* the caller frees this */
    FastaState state; /* at the next block's start */
    bool ended;
} FastaCutter;

/* The source stays the caller's. */
MUST_CHECK bool fasta_cutter_start(FastaCutter *cutter, Source *source, Error *error);

/* Sets `*ended`, and leaves the block unused, when there is no more. */
MUST_CHECK bool fasta_cut(FastaCutter *cutter, FastaBlock *block, bool *ended, Error *error);

/* Reads the block's text, and sets the scanner at its start. The text lasts until the block is reused. */
MUST_CHECK bool fasta_block_load(FastaBlock *block, FastaScanner *scanner, Error *error);

void fasta_block_free(FastaBlock *block);

#endif
