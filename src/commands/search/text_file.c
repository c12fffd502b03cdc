#include "commands/search/text_file.h"

#include "commands/search/text_format.h"

enum {
    FIRST_BYTES = 64 << 10,  /* the format is told from these, which hold many lines of sequence */
    NEAR_LINE_END = 4 << 10, /* a longer line is seldom a FASTA header */
};

static bool skip_byte_order_mark(TextFile *file, Error *error) {
    Slice mark = {0};
    const bool skipped = slicer_take(&file->slicer, strlen(BYTE_ORDER_MARK), 0, &mark, error);
    slice_release(&mark);
    buffer_free(&mark.bytes);
    return skipped;
}

static bool open_file(TextFile *file, const SearchOptions *options, GunzipDevice gunzip_device,
                      Error *error) {
    const Decoding decoding = options->as == AS_BYTES ? DECODE_NOTHING
                              : !wants_text(options)  ? DECODE_CRAM
                                                      : DECODE_COMPRESSION;
    Text start;
    Source *source = file->source = source_open(file->path, decoding, error);
    if (!source) return false;
    source_speed_up(source, gunzip_device, options->threads);
    if (!source_peek(source, FIRST_BYTES, &start, error)) return false;
    file->slicer = slicer_of(source);
    TextFormat format;
    if (!recognise_text(file->path, start, options, &format, error)) return false;
    file->kind = format.kind;
    file->cut = format.cut;
    return file->cut != CUT_FASTA || !starts_with(start, BYTE_ORDER_MARK) ||
           skip_byte_order_mark(file, error);
}

bool text_file_open(TextFile *file, const char *path, const SearchOptions *options,
                    GunzipDevice gunzip_device, Error *error) {
    *file = (TextFile){.path = path};
    return open_file(file, options, gunzip_device, error) || fail_in(error, "%s", source_name(path));
}

/* With -l and -q, how much is read at once decides which damage is met, so it is the same on every device. */
bool text_file_start_reads(TextFile *file, Device *device, size_t batch_size, const SearchOptions *options,
                           Reads *reads, Error *error) {
    Source *source = file->source;
    Chunking chunking = chunking_on(device, options->threads, batch_size);
    if (stops_early(options)) chunking.chunk_size = batch_size;
    chunking.mate_rule = chunking.bam_mate_rule = options->interleaved ? MATES_BY_NAME : MATES_NOT_SOUGHT;
    chunking.max_record_size = MAX_SELECTED_SIZE;
    chunking.advice = PLAIN_TEXT_ADVICE;
    chunking.notify = options->notify;
    file->source = NULL;
    file->reads = reads;
    return reads_open_source(reads, source, source_name(file->path), chunking, error);
}

void text_file_close(TextFile *file) {
    slicer_free(&file->slicer);
    source_close(file->source);
    if (file->reads) reads_interrupt(file->reads);
    *file = (TextFile){0};
}

bool text_file_measure(TextFile *file, size_t enough, uint64_t *size, Error *error) {
    Text ahead;
    if (source_plain_file(file->source, size) >= 0) return true;
    if (!source_peek(file->source, enough, &ahead, error))
        return fail_in(error, "%s", source_name(file->path));
    *size = ahead.size;
    return true;
}

double text_file_share_read(const TextFile *file) {
    const Slicer *slicer = &file->slicer;
    if (file->reads) return file->share_taken;
    return slicer->descriptor >= 0 ? (double)slicer->offset / (double)slicer->file_size
                                   : source_share_read(file->source);
}

/* Finds the start of the line that holds the last of the next `size` bytes. */
static bool find_line_start(Slicer *slicer, size_t size, size_t *start, Error *error) {
    Text before;
    if (!slicer_look(slicer, 0, size - 1, &before, error)) return false;
    const char *newline = memrchr(before.data, '\n', before.size);
    *start = newline ? (size_t)(newline + 1 - before.data) : 0;
    return true;
}

static bool cut_lines(Slicer *slicer, size_t size, Slice *slice, Error *error) {
    size_t start = 0;
    bool found = false;
    if (!slicer_find_line_end(slicer, &size, NEAR_LINE_END, &found, error)) return false;
    if (!found && (!find_line_start(slicer, size, &start, error) ||
                   !slicer_find_line_end(slicer, &size, start + MAX_SELECTED_SIZE - size, &found, error)))
        return false;
    return found ? slicer_take(slicer, size, 0, slice, error)
                 : fail(error, STATUS_BAD_INPUT,
                        "a line is over %d MiB long; without --lines there is no limit",
                        MAX_SELECTED_SIZE >> 20);
}

static bool cut_fasta(TextFile *file, size_t size, SearchBatch *batch, Error *error) {
    bool found = false;
    batch->guess = file->inside_line ? FASTA_IN_SEQUENCE : FASTA_LINE_START;
    if (!slicer_find_line_end(&file->slicer, &size, size < NEAR_LINE_END ? size : NEAR_LINE_END, &found,
                              error))
        return false;
    file->inside_line = !found;
    return slicer_take(&file->slicer, size, 0, &batch->slice, error);
}

/* A short range is followed by the end or by an error, which then belongs to this batch. */
static bool cut_records(TextFile *file, size_t size, SearchBatch *batch, Error *error) {
    ReadRange nothing;
    if (!reads_take(file->reads, size, &batch->range, error)) return false;
    file->share_taken = batch->range.share_read;
    batch->last = batch->range.bases < size;
    return !batch->last || reads_take(file->reads, size, &nothing, error);
}

bool text_file_cut(TextFile *file, size_t size, SearchBatch *batch, Error *error) {
    batch->cut = file->cut;
    batch->first = !file->started;
    file->started = true;
    if (file->cut == CUT_AT_RECORDS) return cut_records(file, size, batch, error);
    const bool cut = file->cut == CUT_FASTA ? cut_fasta(file, size, batch, error)
                     : file->cut == CUT_AT_LINES
                         ? cut_lines(&file->slicer, size, &batch->slice, error)
                         : slicer_take(&file->slicer, size, batch_overlap(&batch->patterns->tables.facts),
                                       &batch->slice, error);
    batch->last = batch->slice.last;
    return cut || fail_in(error, "%s", source_name(file->path));
}
