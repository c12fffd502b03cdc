/* Turns a batch's mappings into SAM, BAM or PAF, without their leaving the device. */
#ifndef ENGINE_RECORDS_ENCODER_H
#define ENGINE_RECORDS_ENCODER_H

#include "device/device_text.h"
#include "kernels/core/record_facts.h"
#include "kernels/records/fastq.h"

/* What the records show beside the mappings. RecordBatch explains the fields. */
typedef struct {
    const RecordStyle *style;
    ContigLabels contigs; /* on the queue's device */
    Text labels;          /* of ReadLabel */
    Text copied;          /* of CopiedTags */
    Text text;
    ByteSpan names;
    TextRange read_group;
    uint64_t reads_before;
} RecordInput;

/* It lasts as long as the memory that its queue has borrowed. */
typedef struct {
    Queue *queue;
    RecordBatch batch;
    U64Span offsets_on_device;
    const uint64_t *offsets; /* where each read's records start, and last where they all end */
} Encoder;

/* Measures each read's records. */
MUST_CHECK bool encoder_start(Encoder *encoder, Queue *queue, const ResultArgs *results,
                              const RecordInput *input, Error *error);

/* Consecutive reads of the batch. */
typedef struct {
    uint32_t first, end;
} ReadInterval;

static inline size_t encoded_size(const Encoder *encoder, ReadInterval reads) {
    return encoder->offsets[reads.end] - encoder->offsets[reads.first];
}

/* As many reads from `first` on as have records of at most this size, but at least one. */
ReadInterval reads_that_fit(const Encoder *encoder, uint32_t first, size_t size);

/* `out` must have the records' size. */
void encoder_write(const Encoder *encoder, ReadInterval reads, ByteSpan out);

/* Writes a signature for each read, as in kernels/sort/duplicates.h. */
void encoder_sign(const Encoder *encoder, ReadInterval reads, ByteSpan out);

/* Brings the facts of all the batch's records to the host. */
MUST_CHECK bool encoder_list_facts(const Encoder *encoder, RecordFactsView *facts, Error *error);

/* Writes the reads of which neither they nor their mates are mapped. Does not wait for that. */
MUST_CHECK bool encoder_write_unmapped(const Encoder *encoder, WantedMates wanted, DeviceText *fastq,
                                       Error *error);

#endif
