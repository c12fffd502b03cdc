/* A range of reads, parsed and checked on a device. Mates lie side by side and share a name. */
#ifndef IO_READS_READ_BATCH_H
#define IO_READS_READ_BATCH_H

#include "io/reads/range_text.h"
#include "kernels/reads/parse.h"

typedef struct {
    uint32_t length;
    const char *advice; /* for the message about a longer read, or NULL */
} ReadLimit;

/* Zero this before its first use. If tags are wanted, set `unwanted_tags`, and `keeps_comments` to make tags
 * of FASTQ comments. All but `tags` lies in memory that the queue has borrowed. */
typedef struct {
    const char *unwanted_tags; /* as in sam_tags.h */
    bool keeps_comments;

    RangeText text;
    ParsedRead *reads; /* each one's `extras` have become its part of `tags` */
    size_t count;
    ByteSpan letters;   /* only A, C, G, T and N */
    ByteSpan qualities; /* Phred scores, in step with the letters */
    Buffer tags;
} ReadBatch;

static inline Text tags_of(const ReadBatch *batch, const ParsedRead *read) {
    return extent_size(read->extras) > 0 ? text_in(text_in_buffer(&batch->tags), read->extras)
                                         : (Text){NULL, 0};
}

/* Call this only after range_text_fetch(). */
static inline Text name_of_read(const ReadBatch *batch, const ParsedRead *read) {
    return text_in(batch->text.fetched, read->name);
}

/* Sets the error "the read 'NAME' FAULT". Returns false. */
bool fail_on_read(ReadBatch *batch, const ParsedRead *read, const char *fault, Error *error);

/* Replaces the batch's contents. Any number of threads may parse ranges at once. */
MUST_CHECK bool read_batch_parse(ReadBatch *batch, Queue *queue, const Reads *reads, const ReadRange *range,
                                 ReadLimit limit, Error *error);
void read_batch_free(ReadBatch *batch);

#endif
