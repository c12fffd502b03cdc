/* Where a sort cuts its slices depends on the timing of threads. So each slice carries the bytes after its
 * last whole BGZF block over to the next, and the file and its index come out the same every time. */
#include "io/sam/sorted_writer.h"

#include <errno.h>
#include <htslib/bgzf.h>
#include <stdlib.h>

#include "io/sam/bam_index.h"
#include "io/sam/bam_to_sam.h"

enum { HEADROOM = BGZF_BLOCK_SIZE }; /* room before a worker's records, for the bytes carried over to it */

typedef struct {
    Buffer packed, extents;
} Slot;

struct SortedWriter {
    SamFile *file;
    Buffer *records; /* for each worker */
    Slot *slots;
    char carried[HEADROOM];
    size_t carried_size;
    BamIndex index;
};

SortedWriter *sorted_writer_open(SamFile *file, Error *error) {
    SortedWriter *writer = calloc(1, sizeof *writer);
    if (!writer) return fail_out_of_memory(error), NULL;
    writer->file = file;
    writer->records = calloc((size_t)file->options.threads, sizeof(Buffer));
    writer->slots = calloc((size_t)pipeline_slots(file->options.threads), sizeof(Slot));
    if (!writer->records || !writer->slots) fail_out_of_memory(error);
    else if (file->options.format != SAM_BAM || !output_index_path(file->output) ||
             bam_index_start(&writer->index, file->header, file->size, error))
        return writer;
    sorted_writer_close(writer);
    return NULL;
}

void sorted_writer_close(SortedWriter *writer) {
    if (!writer) return;
    const int threads = writer->file->options.threads;
    for (int i = 0; writer->records && i < threads; i++) buffer_free(&writer->records[i]);
    for (int i = 0; writer->slots && i < pipeline_slots(threads); i++) {
        buffer_free(&writer->slots[i].packed);
        buffer_free(&writer->slots[i].extents);
    }
    free(writer->records);
    free(writer->slots);
    bam_index_free(&writer->index);
    free(writer);
}

char *sorted_writer_room(SortedWriter *writer, int worker, size_t size, Error *error) {
    Buffer *records = &writer->records[worker];
    records->size = 0;
    if (!buffer_reserve(records, HEADROOM + size, error)) return NULL;
    records->size = HEADROOM + size;
    return records->data + HEADROOM;
}

/* Runs in the ordered section. Puts the bytes carried over from the previous slice before the records, keeps
 * the new remainder for the next slice, and returns the bytes that fill whole blocks. */
static Text carry_over(SortedWriter *writer, Buffer *records) {
    char *start = records->data + HEADROOM - writer->carried_size;
    memcpy(start, writer->carried, writer->carried_size);
    const size_t size = records->size - HEADROOM + writer->carried_size;
    writer->carried_size = size % BGZF_BLOCK_SIZE;
    memcpy(writer->carried, start + size - writer->carried_size, writer->carried_size);
    return (Text){start, size - writer->carried_size};
}

bool sorted_writer_pack(SortedWriter *writer, PipelineState *pipeline, int slot, int worker, Error *error) {
    const SamFile *file = writer->file;
    const Text records = text_after(text_in_buffer(&writer->records[worker]), HEADROOM);
    Slot *to = &writer->slots[slot];
    to->packed.size = 0;
    if (file->options.format == SAM_TEXT) return append_bam_as_sam(file->header, records, &to->packed, error);
    if (file->options.format == SAM_CRAM)
        return buffer_append(&to->packed, records.data, records.size, error);
    if (!pipeline_enter_ordered(pipeline, slot, error)) return false;
    const Text blocks = carry_over(writer, &writer->records[worker]);
    pipeline_leave_ordered(pipeline, slot);
    return (!writer->index.index || find_extents(records, &to->extents, error)) &&
           append_bgzf_blocks(file, blocks, &to->packed, error);
}

bool sorted_writer_write(SortedWriter *writer, int slot, Error *error) {
    const Slot *from = &writer->slots[slot];
    return sam_file_write(writer->file, &from->packed, error) &&
           (!writer->index.index ||
            bam_index_add(&writer->index, &from->extents, text_in_buffer(&from->packed), error));
}

/* The index comes last, as readers distrust one that is older than its file. */
bool sorted_writer_finish(SortedWriter *writer, Error *error) {
    SamFile *file = writer->file;
    Buffer *last = &writer->slots[0].packed;
    last->size = 0;
    if (!append_bgzf_blocks(file, (Text){writer->carried, writer->carried_size}, last, error) ||
        !sam_file_write(file, last, error))
        return false;
    const uint64_t end = file->size;
    if (!sam_file_finish(file, error)) return false;
    errno = 0;
    return !writer->index.index ||
           (bam_index_save(&writer->index, end, output_index_path(file->output)) && errno != ENOMEM) ||
           fail_to_write_index(file->output, error);
}
