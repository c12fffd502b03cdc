/* Where a record's fields lie in the text of a file of reads. fastx.h and bam.h find them. */
#ifndef KERNELS_READS_FIELDS_H
#define KERNELS_READS_FIELDS_H

#include "kernels/reads/lines.h"

/* A record of a .seq file is a '>' line with a target, and then a '<' line with a query. */
typedef enum { READS_FASTQ, READS_FASTA, READS_SEQ, READS_BAM } ReadsFormat;

typedef struct {
    ReadsFormat format;
    int32_t contigs; /* that a BAM file's header lists */
    bool ended;      /* no more text follows; in every format but BAM, the text then ends in a newline */
} ReadsSyntax;

typedef enum {
    SPLIT_FOUND,
    SPLIT_NEEDS_TEXT, /* the record goes on past the text's end */
    /* The rest are faults of the file. */
    SPLIT_CUT_SHORT,
    SPLIT_NO_AT_SIGN,
    SPLIT_NO_PLUS_LINE,
    SPLIT_UNEQUAL_LENGTHS,
    SPLIT_NO_TARGET,
    SPLIT_NO_QUERY,
    SPLIT_NOT_A_PAIR,
    SPLIT_CORRUPT_BAM,
} SplitResult;

KERNEL_FUNCTION bool is_fault(SplitResult result) { return result > SPLIT_NEEDS_TEXT; }

KERNEL_FUNCTION SplitResult text_ran_out(ReadsSyntax syntax) {
    return syntax.ended ? SPLIT_CUT_SHORT : SPLIT_NEEDS_TEXT;
}

/* In text, bases and qualities may have white space inside. In BAM, bases are packed, and the tags follow the
 * qualities. */
typedef struct {
    Extent header; /* its line, with the '@' or '>'; in BAM, the name with its NUL */
    Extent bases;  /* of a .seq file, the target's */
    Extent qualities, query;
    uint32_t end;
    uint16_t flags; /* BAM's, else 0 */
    bool has_qualities;
} RecordFields;

#endif
