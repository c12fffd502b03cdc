/* Finds where FASTQ, FASTA and .seq records lie in text. It checks their shape only, which is little
 * enough work for one thread; read_batch.c checks what is in them. Lines may be wrapped or blank. */
#ifndef IO_READS_FASTX_H
#define IO_READS_FASTX_H

#include <stdint.h>

#include "io/sam/names.h"

typedef struct {
    uint32_t start, end;
} Extent;

/* Where one record's fields lie in the text. Bases and qualities may have white space inside. FASTA records
 * have qualities {0, 0}. */
typedef struct {
    Extent header, bases; /* in a .seq file, the bases are the target's */
    union {
        Extent qualities, query;
    };
} RecordBounds;

enum { SEQ_MARKER = '<' };

typedef struct {
    Text text;
    bool ended; /* no more text follows, and this text ends in a newline */
    size_t at;
    /* The first character of the file's first record, '@' or '>', or 0 until that is known. For a .seq file,
     * set it to SEQ_MARKER. */
    char marker;
} RecordSplitter;

typedef enum { SPLIT_FOUND, SPLIT_NONE, SPLIT_MALFORMED } SplitResult;

/* With SPLIT_NONE the text holds no more whole records, and `at` is where the next would start. */
SplitResult split_record(RecordSplitter *splitter, RecordBounds *bounds, Error *error);

static inline Text text_in(const char *data, Extent extent) {
    return (Text){data + extent.start, extent.end - extent.start};
}

/* Space, tab or newline. */
static inline bool is_white(char c) { return (c == ' ') | (c == '\t') | (c == '\n'); }

#endif
