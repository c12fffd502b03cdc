/* The stages of a batch in the pipeline: cut, load, scan, format, write. */
#include <inttypes.h>

#include "commands/search/record_letters.h"
#include "commands/search/select.h"
#include "commands/search/state.h"

/* Bounds memory where hits are dense: a batch with more output waits for its turn, and writes as it goes. */
static size_t most_output_held(const Scan *scan) {
    enum { LEAST = 8 << 20, BYTES_PER_LETTER = 8 }; /* about a full list of hits, as BED */
    return larger(LEAST, BYTES_PER_LETTER * scan->text.size);
}

/* Whether -l or -q already has its answer for this file. */
static bool is_answered(const Search *search, int file) {
    const int answered = search->answered;
    return search->options->showing == SHOW_NOTHING ? answered >= 0
                                                    : stops_early(search->options) && answered >= file;
}

/* With -l or -q, how far other threads read past the first hit is chance. So an error is kept with its batch,
 * and is reported only if no earlier batch has the answer. */
static bool defer_problem(const Search *search, SearchBatch *batch, Error *error) {
    if (!stops_early(search->options)) return false;
    batch->problem = *error;
    error->status = STATUS_OK;
    return true;
}

bool open_next_text(Search *search, Error *error) {
    if (!text_file_open(&search->text, search->options->files[search->file], search->options,
                        search->gunzip_device, error))
        return false;
    PatternSet *set = &search->sets[search->text.kind];
    return set->file ||
           pattern_set_build(set, &search->pattern_file, search->text.kind, search->options, error);
}

static double stored_size(const Search *search, int file) {
    return (double)max64(source_stored_size(search->options->files[file]), 0);
}

static void leave_file(Search *search) {
    search->stored_passed += stored_size(search, search->file);
    text_file_close(&search->text);
    search->file++;
}

/* The CPU splits a small file before a GPU has allocated the memory for it, which counts if there are many.
 */
static bool start_reads(Search *search, size_t batch_size, Error *error) {
    enum { SMALL_FILE = 1 << 20 };
    const int64_t size = source_stored_size(search->text.path);
    const bool is_small = search->file > 0 && size >= 0 && size < SMALL_FILE;
    return text_file_start_reads(&search->text, is_small ? search->cpu : search->devices->devices[0],
                                 batch_size, search->options, &search->reads[search->file], error);
}

/* Reads are on the device with their names and qualities, both in the batch and in the file's chunks. */
static size_t batch_size_for(const Search *search, const PatternSet *patterns) {
    enum { MEMORY_PER_READ_BASE = 40 };
    if (stops_early(search->options)) return FIRST_HIT_BATCH;
    size_t suited = SIZE_MAX;
    for (int i = 0; i < search->devices->count; i++)
        suited = smaller(suited, matcher_batch_size(&patterns->matchers[i]));
    const size_t size = choose_batch_size(search->options->batch_size, suited);
    return search->text.cut == CUT_AT_RECORDS
               ? fit_batch(&search->devices->traits, size, MEMORY_PER_READ_BASE)
               : size;
}

static bool cut_from_file(Search *search, SearchBatch *batch, Error *error) {
    if ((!search->text.path && !open_next_text(search, error)) ||
        !pattern_set_upload(&search->sets[search->text.kind], search->devices, error)) {
        search->file = search->end_file - 1; /* no later file is tried, as the patterns may be half built */
        return false;
    }
    batch->patterns = &search->sets[search->text.kind];
    const size_t size = batch_size_for(search, batch->patterns);
    return (search->text.cut != CUT_AT_RECORDS || search->text.reads || start_reads(search, size, error)) &&
           text_file_cut(&search->text, size, batch, error);
}

static double share_read(Search *search) {
    const bool first_time = search->stored_total == 0 && search->file == 0;
    for (int file = 0; first_time && file < search->options->file_count; file++)
        search->stored_total += stored_size(search, file);
    if (search->stored_total == 0) return 0;
    return (search->stored_passed + stored_size(search, search->file) * text_file_share_read(&search->text)) /
           search->stored_total;
}

static void skip_answered_files(Search *search) {
    while (search->file < search->end_file && is_answered(search, search->file)) leave_file(search);
}

/* A pipe's writer may never go on. So with -l or -q, reading it waits until all earlier batches prove to have
 * no hit. */
static bool cut_batch(void *job, int slot, bool *ended, Error *error) {
    Search *search = job;
    SearchBatch *batch = &search->batches[slot];
    skip_answered_files(search);
    if (stops_early(search->options) && search->file < search->end_file &&
        source_stored_size(search->options->files[search->file]) < 0 &&
        !pipeline_await_writing(search->pipeline, slot, error))
        return false;
    skip_answered_files(search);
    *ended = search->file >= search->end_file;
    if (*ended) return true;
    batch->file = search->file;
    batch->output.size = batch->child_launches = 0;
    batch->found = false;
    batch->problem.status = STATUS_OK;
    const bool cut = cut_from_file(search, batch, error);
    batch->share_read = cut ? share_read(search) : 0;
    if (!cut || batch->last) leave_file(search);
    return cut || defer_problem(search, batch, error);
}

static bool write_output(Search *search, SearchBatch *batch, Error *error) {
    const bool written = shows_alignments(search->options)
                             ? hit_sam_add(&search->sam, batch, error)
                             : output_write(search->output, batch->output.data, batch->output.size, error);
    batch->output.size = 0;
    return written;
}

typedef struct {
    Search *search;
    int slot;
    const Scan *scan;
    Text file;
    size_t part;
} HitPrinter;

static bool format_hit(const HitPrinter *printer, SearchBatch *batch, const LocatedHit *located, Text label,
                       const char *letters, Error *error) {
    const SearchOptions *options = printer->search->options;
    if (batch->cut == CUT_AT_RECORDS && !name_record(batch, located->part, error))
        return fail_in(error, "%s", source_name(printer->file.data));
    if (shows_alignments(options)) return hit_sam_hold(&batch->output, located, error);
    const Text where =
        batch->cut == CUT_ANYWHERE ? printer->file : part_name(&batch->sequences, located->part);
    if (where.size == 0)
        return fail(error, STATUS_BAD_INPUT, "%s: record %" PRIu64 ": it has a hit, and no name",
                    source_name(printer->file.data), batch->number + located->part);
    const BedLine line = {&located->hit, where, label, letters,
                          options->with_file_names ? printer->file.data : NULL};
    return append_bed(&batch->output, &line, error);
}

static bool print_hit(HitPrinter *printer, const wfagpu_hit *hit, Text label, Error *error) {
    Search *search = printer->search;
    SearchBatch *batch = &search->batches[printer->slot];
    const SequenceLetters *letters = &batch->sequences;
    while (printer->part + 1 < part_count(letters) &&
           hit->start >= part_at(letters, printer->part + 1)->first)
        printer->part++;
    LocatedHit located = {*hit, printer->part};
    located.hit.start =
        located.part == 0 ? hit->start + batch->position : hit->start - part_at(letters, located.part)->first;
    located.hit.end = located.hit.start + (hit->end - hit->start);
    batch->found = true;
    return format_hit(printer, batch, &located, label,
                      hit->cigar ? printer->scan->letters + hit->start : NULL, error) &&
           (batch->output.size < most_output_held(printer->scan) ||
            (pipeline_await_writing(search->pipeline, printer->slot, error) &&
             write_output(search, batch, error)));
}

static bool print_hits(void *context, const wfagpu_hit *hits, size_t count, Error *error) {
    HitPrinter *printer = context;
    const PatternSet *patterns = printer->search->batches[printer->slot].patterns;
    Text labels[MOST_HITS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        labels[i] = pattern_label(patterns, hits[i].pattern);
        __builtin_prefetch(labels[i].data);
    }
    for (size_t i = 0; i < count; i++)
        if (!print_hit(printer, &hits[i], labels[i], error)) return false;
    return true;
}

static bool scan_batch(Search *search, int slot, int worker, Scan *scan, Error *error) {
    const SearchOptions *options = search->options;
    SearchBatch *batch = &search->batches[slot];
    const char *file = options->files[batch->file];
    if (options->showing == SHOW_COUNTS)
        return scan_for_counts(scan, hit_counts_of_worker(&search->counts, worker), error);
    if (options->selection == SELECT_HITS && !stops_early(options))
        return scan_for_hits(
            scan, print_hits,
            &(HitPrinter){.search = search, .slot = slot, .scan = scan, .file = text_of(file)}, error);
    const uint32_t *marks = scan_for_marks(scan, error);
    return marks && select_marked(batch, marks, options, error);
}

static bool work_on_batch(void *job, int slot, int worker, Error *error) {
    Search *search = job;
    SearchBatch *batch = &search->batches[slot];
    Queue *queue = search->queues.queues[worker];
    if (batch->problem.status != STATUS_OK) return true;
    queue_recycle(queue);
    const Loader loader = {.options = search->options,
                           .queue = queue,
                           .scratch = &search->scratch[worker],
                           .pipeline = search->pipeline,
                           .slot = slot,
                           .carry = &search->carry};
    if (!load_letters(&loader, batch, error)) return defer_problem(search, batch, error);
    Scan scan = {.matcher = &batch->patterns->matchers[device_of_worker(search->devices, worker)],
                 .queue = queue,
                 .text = batch->text,
                 .starts = batch->starts};
    const bool scanned = scan_batch(search, slot, worker, &scan, error);
    batch->child_launches = scan.child_launches;
    return scanned;
}

/* No batch of an earlier file is left, nor any before this one in its own. */
static void release_reads(Search *search, const SearchBatch *batch) {
    while (search->files_written < batch->file) reads_close(&search->reads[search->files_written++]);
    if (batch->problem.status == STATUS_OK && batch->cut == CUT_AT_RECORDS && batch->range.records > 0)
        reads_release(&search->reads[batch->file], &batch->range);
}

static bool write_batch(void *job, int slot, Error *error) {
    Search *search = job;
    SearchBatch *batch = &search->batches[slot];
    const SearchOptions *options = search->options;
    release_reads(search, batch);
    if (is_answered(search, batch->file)) return true;
    if (batch->problem.status != STATUS_OK) return *error = batch->problem, false;
    if (batch->found) search->answered = batch->file;
    search->report.letters += batch->owned - left_of(part_count(&batch->sequences), 1);
    search->report.child_launches += batch->child_launches;
    options->progress(search->report.letters, batch->share_read);
    return (options->showing != SHOW_FILES || !batch->found ||
            append_file_name(&batch->output, options->files[batch->file], error)) &&
           write_output(search, batch, error);
}

bool search_files(Search *search, int end_file, Error *error) {
    search->end_file = end_file;
    return pipeline_run(&(Pipeline){.job = search,
                                    .workers = search->queues.count,
                                    .read = cut_batch,
                                    .work = work_on_batch,
                                    .write = write_batch,
                                    .running = &search->pipeline},
                        error);
}
