#include "commands/align/alignment_file.h"

#include "base/resources.h"
#include "commands/align/alts.h"
#include "commands/align/circles.h"
#include "commands/align/cram_reference.h"
#include "commands/align/input_warnings.h"
#include "io/file/temporary.h"
#include "io/sam/bam_index.h"

enum {
    MAPPING_MEMORY_PER_THREAD = 128 << 20, /* for batches, and for inflating gzip */
    LARGEST_PART = 64 << 20,               /* of records: more than a usual batch has */
    MEMORY_PER_PART = 8,                   /* mapping keeps the rest of a worker's device memory */
};

/* Gives sorted output an index, and warns of stale ones. */
static bool prepare_index(const AlignmentFile *file, Error *error) {
    const RecordStyle *style = &file->options->style;
    Notify *notify = file->options->notify;
    const bool cram = style->format == SAM_CRAM;
    if (style->format == SAM_TEXT) return true;
    if (style->sorted &&
        !output_add_index(file->output, cram ? INDEX_CRAI : bam_index_kind(file->header.lines), error))
        return false;
    if (style->sorted && !output_index_path(file->output))
        notify("no index is written, as -o names no regular file");
    warn_of_stale_indexes(file->output, cram ? INDEX_CRAI : INDEX_BAI, notify);
    if (!cram) warn_of_stale_indexes(file->output, INDEX_CSI, notify);
    return true;
}

/* CRAM cannot refer to a reference whose letters were changed: the checksum of those bases would not be
 * that of the user's file, so no reader would accept that file. */
static bool open_sam(AlignmentFile *file, const ReferenceFile *reference, Error *error) {
    const AlignOptions *options = file->options;
    const bool cram = options->style.format == SAM_CRAM, refers = cram && !reference->respelled;
    CramReference copy = {0};
    if (cram && !refers)
        options->notify("warning: the reference has U or X, or is an .mmi file with N, so the CRAM file "
                        "holds all the reads' bases, and is larger");
    if (!refers || cram_reference_write(&copy, &reference->genome, &file->header, options, error))
        file->sam = sam_file_open(file->output, file->header.lines,
                                  (SamFileOptions){options->style.format, options->level, options->threads,
                                                   refers ? copy.bases.path : NULL},
                                  error);
    cram_reference_remove(&copy);
    return file->sam != NULL;
}

static bool learn_read_groups(AlignmentFile *file, Error *error) {
    const char *header = sam_hdr_str(file->header.lines);
    if (!header) return fail_out_of_memory(error);
    if (!read_groups_parse(&file->read_groups, text_of(header), error)) return false;
    if (file->options->marks_duplicates) warn_of_mixed_samples(&file->read_groups, file->options->notify);
    return true;
}

bool alignment_file_open(AlignmentFile *file, const AlignOptions *options, Output *output,
                         ReferenceFile *reference, Reads *reads, Error *error) {
    *file = (AlignmentFile){.options = options, .output = output};
    if (!header_start(&file->header, reference, options, error) ||
        !mark_alts(options, &file->header, &reference->genome, error) ||
        !close_circles(options, &file->header, &reference->genome, error) || !reads_recognise(reads, error) ||
        !header_complete(&file->header, reads, options, error) || !learn_read_groups(file, error))
        return false;
    return options->style.paf || (prepare_index(file, error) && open_sam(file, reference, error));
}

void alignment_file_close(AlignmentFile *file) {
    record_sort_close(file->sort);
    sam_file_close(file->sam);
    read_groups_free(&file->read_groups);
    header_free(&file->header);
}

/* Half of the memory that is left, as the job may have other processes, and the temporary folder may be in
 * memory. */
static size_t usual_sort_memory(int threads) {
    const int64_t usable = (int64_t)usable_memory();
    return (size_t)max64((usable - (int64_t)threads * MAPPING_MEMORY_PER_THREAD) / 2, usable / 16);
}

bool alignment_file_start_sort(AlignmentFile *file, const DeviceSet *devices, Error *error) {
    const AlignOptions *options = file->options;
    if (!options->style.sorted) return true;
    file->sort =
        record_sort_open(devices, options->marks_duplicates,
                         options->sort_memory ? options->sort_memory : usual_sort_memory(options->threads),
                         temporary_folder(options->temp_dir), error);
    return file->sort != NULL;
}

static bool add_unsorted(const AlignmentFile *file, const Encoder *encoder, ReadInterval reads,
                         Buffer *pending, Error *error) {
    Queue *queue = encoder->queue;
    const DeviceText records = borrow_text(queue, encoded_size(encoder, reads));
    const size_t size_before = pending->size;
    encoder_write(encoder, reads, bytes_of(records));
    const bool added = (file->sam ? sam_file_pack_from_device(file->sam, queue, records, pending, error)
                                  : queue_append(queue, MEMORY_OF(bytes_of(records)), pending, error)) &&
                       queue_wait(queue, error);
    if (!added) pending->size = size_before;
    return added;
}

/* A read of many pieces can have a thousand times its size in records, so a batch's are encoded in parts. */
bool alignment_file_add(const AlignmentFile *file, const Encoder *encoder, BatchOutput *output,
                        Error *error) {
    Queue *queue = encoder->queue;
    const size_t part_size = file->sort ? record_sort_part_size(file->sort)
                                        : fit_batch(queue_traits(queue), LARGEST_PART, MEMORY_PER_PART);
    for (const QueueMark mark = queue_mark(queue); output->reads_done < encoder->batch.reads.length;
         queue_recycle_since(queue, mark)) {
        const ReadInterval reads = reads_that_fit(encoder, output->reads_done, part_size);
        if (!(file->sort ? record_sort_add(file->sort, output->worker, encoder, reads, error)
                         : add_unsorted(file, encoder, reads, output->pending, error)))
            return false;
        output->reads_done = reads.end;
    }
    return true;
}

bool alignment_file_write(const AlignmentFile *file, Buffer *pending, Error *error) {
    return file->sam ? sam_file_write(file->sam, pending, error)
                     : output_write(file->output, pending->data, pending->size, error);
}

bool alignment_file_finish(const AlignmentFile *file, uint64_t reads, SortReport *report, Error *error) {
    if (file->sort)
        return record_sort_write(file->sort, reads, file->sam, file->options->sort_progress, report, error);
    return !file->sam || sam_file_finish(file->sam, error);
}
