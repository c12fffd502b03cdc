/* Where a sort cuts its slices depends on the timing of threads. So each slice carries the bytes after its
 * last whole BGZF block over to the next, and the file and its index come out the same every time. */
#include "io/sam/sorted_writer.h"

#include <errno.h>
#include <stdlib.h>

#include "io/sam/bam_index.h"
#include "io/sam/bam_records.h"

struct SortedWriter {
    SamFile *file;
    Buffer *packed; /* for each slot */
    int slot_count;
    char carried[BGZF_TEXT_SIZE];
    BamIndex index;
    uint64_t placed;  /* the bytes of records that have passed the first ordered section */
    uint64_t indexed; /* and the second */
};

static size_t carried_size(const SortedWriter *writer) { return writer->placed % BGZF_TEXT_SIZE; }

SortedWriter *sorted_writer_open(SamFile *file, int workers, Error *error) {
    SortedWriter *writer = calloc(1, sizeof *writer);
    if (!writer) return fail_out_of_memory(error), NULL;
    writer->file = file;
    writer->slot_count = pipeline_slots(workers);
    writer->packed = calloc((size_t)writer->slot_count, sizeof(Buffer));
    if (!writer->packed) fail_out_of_memory(error);
    else if (file->options.format != SAM_BAM || !output_index_path(file->output) ||
             bam_index_start(&writer->index, file->header, file->size, error))
        return writer;
    sorted_writer_close(writer);
    return NULL;
}

void sorted_writer_close(SortedWriter *writer) {
    if (!writer) return;
    for (int i = 0; writer->packed && i < writer->slot_count; i++) buffer_free(&writer->packed[i]);
    free(writer->packed);
    bam_index_free(&writer->index);
    free(writer);
}

/* Runs in the ordered section, and so leaves the device alone. Copies the bytes that were carried over into
 * `before`, and keeps the new remainder, which it takes from the records' last bytes. */
static void carry_over(SortedWriter *writer, size_t records_size, Text last_bytes, HostBuffer *before) {
    before->size = carried_size(writer);
    memcpy(before->data, writer->carried, before->size);
    writer->placed += records_size;
    const size_t own = smaller(carried_size(writer), records_size);
    memcpy(writer->carried + carried_size(writer) - own, last_bytes.data + last_bytes.size - own, own);
}

static bool pack_bam(SortedWriter *writer, PipelineState *pipeline, int slot, SortedRecords records,
                     uint64_t *start, Error *error) {
    Queue *queue = records.queue;
    const ByteSpan bytes = bytes_of(records.text);
    Text last = {NULL, smaller(bytes.length, BGZF_TEXT_SIZE)};
    HostBuffer before;
    last.data =
        queue_fetch(queue, MEMORY_OF(SUBSPAN(Byte, bytes, bytes.length - last.size, last.size)), error);
    if (!last.data || !queue_borrow_host(queue, BGZF_TEXT_SIZE, &before, error) ||
        !pipeline_enter_ordered(pipeline, slot, error))
        return false;
    *start = writer->placed;
    carry_over(writer, bytes.length, last, &before);
    pipeline_leave_ordered(pipeline, slot);

    const DeviceText joined = borrow_text(queue, before.size + bytes.length);
    if (!queue_wait(queue, error)) return false;
    queue_upload(queue, MEMORY_OF(SUBSPAN(Byte, bytes_of(joined), 0, before.size)), before);
    queue_copy(queue, MEMORY_OF(SUBSPAN(Byte, bytes_of(joined), before.size, bytes.length)),
               MEMORY_OF(bytes));
    const DeviceText whole_blocks = part_of(joined, 0, joined.size - joined.size % BGZF_TEXT_SIZE);
    return sam_file_pack_from_device(writer->file, queue, whole_blocks, &writer->packed[slot], error) &&
           queue_wait(queue, error);
}

/* This has an ordered section of its own, so that it overlaps the writing. Once a slice has failed, the job
 * will, and no later one is added. */
static bool add_to_index(SortedWriter *writer, PipelineState *pipeline, int slot, SortedRecords records,
                         uint64_t start, Error *error) {
    const RecordExtent *extents = queue_fetch(records.queue, MEMORY_OF(records.extents), error);
    if (!extents || !pipeline_enter_ordered(pipeline, slot, error)) return false;
    if (writer->indexed != start) return true;
    if (!bam_index_add(&writer->index, extents, records.extents.length, text_in_buffer(&writer->packed[slot]),
                       error))
        return false;
    writer->indexed += records.text.size;
    return true;
}

bool sorted_writer_pack(SortedWriter *writer, PipelineState *pipeline, int slot, SortedRecords records,
                        Error *error) {
    const SamFile *file = writer->file;
    Buffer *to = &writer->packed[slot];
    uint64_t start = 0;
    to->size = 0;
    if (file->options.format == SAM_BAM)
        return pack_bam(writer, pipeline, slot, records, &start, error) &&
               (!writer->index.index || add_to_index(writer, pipeline, slot, records, start, error));
    if (file->options.format == SAM_CRAM)
        return sam_file_pack_from_device(file, records.queue, records.text, to, error);
    const char *fetched = queue_fetch(records.queue, MEMORY_OF(bytes_of(records.text)), error);
    return fetched && append_bam_as_sam(file->header, (Text){fetched, records.text.size}, to, error);
}

bool sorted_writer_write(SortedWriter *writer, int slot, Error *error) {
    return sam_file_write(writer->file, &writer->packed[slot], error);
}

/* The index comes last, as readers distrust one that is older than its file. */
bool sorted_writer_finish(SortedWriter *writer, Error *error) {
    SamFile *file = writer->file;
    Buffer *last = &writer->packed[0];
    last->size = 0;
    if (!append_bgzf((Text){writer->carried, carried_size(writer)}, file->options.level, last, error) ||
        !sam_file_write(file, last, error))
        return false;
    const uint64_t end = file->size;
    if (!sam_file_finish(file, error)) return false;
    errno = 0;
    return !writer->index.index ||
           (bam_index_save(&writer->index, end, output_index_path(file->output)) && errno != ENOMEM) ||
           fail_to_write_index(file->output, error);
}
