/* A batch is a part of one file to search. It is cut, loaded, searched, and then its output is written. */
#ifndef COMMANDS_SEARCH_BATCH_H
#define COMMANDS_SEARCH_BATCH_H

#include "commands/search/pattern_set.h"
#include "io/reads/range_text.h"
#include "io/reads/sequence_letters.h"
#include "io/reads/slicer.h"

enum { MAX_NAME_SIZE = 64 << 10 }; /* bounds the name that is copied from batch to batch */

typedef enum {
    CUT_ANYWHERE, /* bytes, overlapping the next batch */
    CUT_AT_LINES,
    CUT_FASTA,      /* anywhere; the last letters are handed on to the next batch */
    CUT_AT_RECORDS, /* FASTQ, BAM, and FASTA that is needed whole */
} Cut;

typedef struct {
    /* From text_file.c */
    int file;
    const PatternSet *patterns;
    Cut cut;
    bool first, last;  /* whether the batch is its file's first, or last */
    double share_read; /* of all files */
    Slice slice;
    FastaState guess; /* the state that the slice probably starts in */
    ReadRange range;

    /* From letters.c. The text, the records and the letters last only while the batch is worked on. */
    DeviceText text;
    RangeText records;
    Buffer spelled; /* a BAM record, as text */
    SequenceLetters sequences;
    size_t owned;      /* its letters, without those that the next batch has too */
    Range starts;      /* only hits that start in here are this batch's */
    uint64_t position; /* of its first letter, in the file or in its first record */
    uint64_t number;   /* of its first record or line, from 1 */

    Buffer output;
    bool found; /* something was selected */
    uint32_t child_launches;
    Error problem; /* reported only if no earlier batch has settled the answer, as with -q */
} SearchBatch;

#endif
