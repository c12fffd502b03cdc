#include "engine/records/encoder.h"

#include "engine/records/record_kernels.h"

/* Bytes of a read's input. All lanes work out every field, and share only what is copied, so a short read is
 * measured by one lane and written by eight. */
enum { MEASURED_PER_LANE = 1024, WRITTEN_PER_LANE = 64 };

static int lanes_for(const Encoder *encoder, size_t for_each_lane) {
    return lanes_for_items(encoder->batch.letters.length, encoder->batch.reads.length, for_each_lane);
}

static bool upload_input(Queue *queue, const ResultArgs *results, const RecordInput *input,
                         RecordBatch *batch, Error *error) {
    *batch = (RecordBatch){.style = *input->style,
                           .reference = results->batch.mapper.reference,
                           .contigs = input->contigs,
                           .reads = results->batch.reads,
                           .letters = results->batch.letters,
                           .qualities = results->batch.qualities,
                           .names = input->names,
                           .read_group = input->read_group,
                           .mappings = results->results.mappings,
                           .details = results->results.details,
                           .reads_before = input->reads_before};
    batch->labels = BORROW(ReadLabel, queue, batch->reads.length);
    batch->copied = BORROW(CopiedTags, queue, input->copied.size / sizeof(CopiedTags));
    batch->text = BORROW(Byte, queue, input->text.size);
    return queue_send(queue, MEMORY_OF(batch->labels), input->labels.data, error) &&
           queue_send(queue, MEMORY_OF(batch->copied), input->copied.data, error) &&
           queue_send(queue, MEMORY_OF(batch->text), input->text.data, error);
}

static EncodeArgs args_for(const Encoder *encoder, uint32_t first, ByteSpan out) {
    return (EncodeArgs){encoder->batch, encoder->offsets_on_device, first, out};
}

/* The host sums the sizes, since it needs the sums too, and they may not fit in 32 bits. */
bool encoder_start(Encoder *encoder, Queue *queue, const ResultArgs *results, const RecordInput *input,
                   Error *error) {
    const uint32_t reads = (uint32_t)results->batch.reads.length;
    HostBuffer fetched;
    encoder->queue = queue;
    encoder->offsets_on_device = BORROW(U64, queue, reads + 1);
    if (!upload_input(queue, results, input, &encoder->batch, error) ||
        !queue_borrow_host(queue, MEMORY_OF(encoder->offsets_on_device).size, &fetched, error))
        return false;
    const EncodeArgs args = args_for(encoder, 0, (ByteSpan){0});
    launch_encode_reads(queue, (Grid){reads, 0}, lanes_for(encoder, MEASURED_PER_LANE), &args);
    queue_download(queue, fetched, MEMORY_OF(SUBSPAN(U64, args.offsets, 0, reads)));
    if (!queue_wait(queue, error)) return false;

    uint64_t *offsets = fetched.data, sum = 0;
    for (uint32_t i = 0; i < reads; i++) {
        const uint64_t size = offsets[i];
        if (size == TOO_LONG_FOR_BAM)
            return fail(error, STATUS_BAD_INPUT, "the alignment is too long for BAM; write SAM");
        offsets[i] = sum;
        sum += size;
    }
    offsets[reads] = sum;
    encoder->offsets = offsets;
    queue_upload(queue, MEMORY_OF(args.offsets), fetched);
    return true;
}

ReadInterval reads_that_fit(const Encoder *encoder, uint32_t first, size_t size) {
    ReadInterval reads = {first, first + 1};
    while (reads.end < encoder->batch.reads.length &&
           encoded_size(encoder, (ReadInterval){first, reads.end + 1}) <= size)
        reads.end++;
    return reads;
}

void encoder_write(const Encoder *encoder, ReadInterval reads, ByteSpan out) {
    const EncodeArgs args = args_for(encoder, reads.first, out);
    if (out.length > 0)
        launch_encode_reads(encoder->queue, (Grid){reads.end - reads.first, 0},
                            lanes_for(encoder, WRITTEN_PER_LANE), &args);
}

void encoder_sign(const Encoder *encoder, ReadInterval reads, ByteSpan out) {
    const SignArgs args = {encoder->batch, reads.first, out};
    launch_sign_reads(encoder->queue, (Grid){reads.end - reads.first, 0},
                      lanes_for(encoder, WRITTEN_PER_LANE), &args);
}

bool encoder_list_facts(const Encoder *encoder, RecordFactsView *facts, Error *error) {
    Queue *queue = encoder->queue;
    FactsArgs args = {.batch = encoder->batch, .count = BORROW(U32, queue, 1)};
    args.facts = BORROW(RecordFacts, queue, encoder->batch.mappings.length);
    queue_clear(queue, MEMORY_OF(args.count));
    launch_list_facts(queue, (Grid){(uint32_t)encoder->batch.reads.length, 0}, &args);
    const uint32_t *count = queue_fetch(queue, MEMORY_OF(args.count), error);
    if (!count) return false;
    *facts = (RecordFactsView){
        (RecordFacts *)queue_fetch(queue, MEMORY_OF(SUBSPAN(RecordFacts, args.facts, 0, *count)), error),
        *count};
    return facts->items != NULL;
}

bool encoder_write_unmapped(const Encoder *encoder, WantedMates wanted, DeviceText *fastq, Error *error) {
    Queue *queue = encoder->queue;
    const Grid each_read = {(uint32_t)encoder->batch.reads.length, 0};
    FastqArgs args = {encoder->batch, wanted, BORROW(U32, queue, each_read.items + 1), {0}};
    queue_clear(queue, MEMORY_OF(args.offsets));
    launch_encode_unmapped(queue, each_read, lanes_for(encoder, MEASURED_PER_LANE), &args);
    queue_scan(queue, args.offsets);
    const uint32_t *size =
        queue_fetch(queue, MEMORY_OF(SUBSPAN(U32, args.offsets, each_read.items, 1)), error);
    if (!size) return false;
    *fastq = borrow_text(queue, *size);
    args.out = bytes_of(*fastq);
    if (*size > 0) launch_encode_unmapped(queue, each_read, lanes_for(encoder, WRITTEN_PER_LANE), &args);
    return true;
}
