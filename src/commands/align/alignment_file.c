#include "commands/align/alignment_file.h"

#include "base/resources.h"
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

static bool open_sam(AlignmentFile *file, const CramReference *copy, Error *error) {
    const AlignOptions *options = file->options;
    file->sam = sam_file_open(file->output, file->header.lines,
                              (SamFileOptions){options->style.format, options->level, options->threads,
                                               copy->bases.path[0] ? copy->bases.path : NULL},
                              error);
    return file->sam != NULL;
}

static bool learn_read_groups(AlignmentFile *file, Error *error) {
    const char *header = sam_hdr_str(file->header.lines);
    if (!header) return fail_out_of_memory(error);
    if (!read_groups_parse(&file->read_groups, text_of(header), error)) return false;
    if (file->options->marks_duplicates) warn_of_mixed_samples(&file->read_groups, file->options->notify);
    return true;
}

static bool start_counts(AlignmentFile *file, Error *error) {
    if (!duplicate_metrics_start(&file->duplicates, file->read_groups.libraries, error)) return false;
    if (!file->options->metrics.files[0]) return true;
    file->metrics = metrics_open(file->header.contig_count, error);
    return file->metrics != NULL;
}

bool alignment_file_open(AlignmentFile *file, const AlignOptions *options, Output *output,
                         const Aligner *aligner, Reads *reads, Error *error) {
    *file = (AlignmentFile){.options = options, .header = aligner->header, .output = output};
    file->header.lines = sam_hdr_dup(aligner->header.lines);
    if (!file->header.lines) return fail_out_of_memory(error);
    if (!reads_recognise(reads, error) || !header_complete(&file->header, reads, options, error) ||
        !learn_read_groups(file, error) || !start_counts(file, error))
        return false;
    return options->style.paf ||
           (prepare_index(file, error) && open_sam(file, &aligner->cram_reference, error));
}

void alignment_file_close(AlignmentFile *file) {
    record_sort_close(file->sort);
    sam_file_close(file->sam);
    metrics_close(file->metrics);
    duplicate_metrics_free(&file->duplicates);
    read_groups_free(&file->read_groups);
    sam_hdr_destroy(file->header.lines);
}

/* By default half of the memory that is left, as the job may have other processes, and the temporary folder
 * may be in memory. */
size_t sort_memory_for(const AlignOptions *options) {
    if (options->sort_memory > 0 || !options->style.sorted) return options->sort_memory;
    const int64_t usable = (int64_t)usable_memory();
    return (size_t)max64((usable - (int64_t)options->threads * MAPPING_MEMORY_PER_THREAD) / 2, usable / 16);
}

bool alignment_file_start_sort(AlignmentFile *file, const DeviceSet *devices, Error *error) {
    const AlignOptions *options = file->options;
    if (!options->style.sorted) return true;
    const SortOptions sorting = {
        .memory = sort_memory_for(options),
        .folder = temporary_folder(options->temp_dir),
        .duplicates = options->marks_duplicates ? &file->duplicates : NULL,
        .rules = {.by_umi = options->style.umi != UMI_NONE,
                  .umi_edits = options->umi_edits,
                  .optical_distance = file->metrics ? options->optical_distance : NO_OPTICAL_COUNT,
                  .libraries = file->read_groups.libraries},
        .metrics = file->metrics};
    file->sort = record_sort_open(devices, &sorting, error);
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
    return !file->metrics || file->sort || encoder_list_facts(encoder, &output->facts, error);
}

bool alignment_file_count(const AlignmentFile *file, const BatchOutput *output, Error *error) {
    return output->facts.length == 0 || metrics_add(file->metrics, output->facts, error);
}

bool alignment_file_write(const AlignmentFile *file, Buffer *pending, Error *error) {
    return file->sam ? sam_file_write(file->sam, pending, error)
                     : output_write(file->output, pending->data, pending->size, error);
}

bool alignment_file_finish(AlignmentFile *file, uint64_t reads, SortReport *report, Error *error) {
    const AlignOptions *options = file->options;
    const MetricsContext context = {&options->metrics, file->header.lines, &file->read_groups,
                                    &file->duplicates};
    return (file->sort
                ? record_sort_write(file->sort, reads, file->sam, options->sort_progress, report, error)
                : !file->sam || sam_file_finish(file->sam, error)) &&
           (!file->metrics || metrics_write(file->metrics, &context, error));
}
