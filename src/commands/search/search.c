#include "commands/search/search.h"

#include <stdlib.h>

#include "base/resources.h"
#include "base/system.h"
#include "commands/search/state.h"

static const double GPU_START_SECONDS = 0.5; /* roughly what CUDA takes to open a device */

/* A stream has to be held in memory to be measured, so a longer one is taken to be large. */
enum { LONGEST_SMALL_STREAM = 32 << 20 };

Search *search_open(const SearchOptions *options, Error *error) {
    double clock = now();
    Search *search = calloc(1, sizeof *search);
    if (!search) return fail_out_of_memory(error), NULL;
    search->options = options;
    search->answered = -1;
    if (!pattern_file_read(&search->pattern_file, options->patterns, options->syntax, error) ||
        !open_next_text(search, error))
        return search_close(search), NULL;
    search->report.preparing = lap(&clock);
    return search;
}

void search_close(Search *search) {
    if (!search) return;
    for (int i = 0; search->batches && i < pipeline_slots(search->queues.count); i++) {
        SearchBatch *batch = &search->batches[i];
        slice_release(&batch->slice);
        buffer_free(&batch->slice.bytes);
        buffer_free(&batch->spelled);
        buffer_free(&batch->output);
        sequence_letters_free(&batch->sequences);
    }
    for (int i = 0; search->scratch && i < search->queues.count; i++) buffer_free(&search->scratch[i]);
    for (int kind = 0; kind < TEXT_KINDS; kind++) pattern_set_free(&search->sets[kind]);
    free(search->batches);
    free(search->scratch);
    buffer_free(&search->carry.name);
    buffer_free(&search->carry.tail);
    text_file_close(&search->text);
    for (int i = 0; search->reads && i < search->options->file_count; i++) reads_close(&search->reads[i]);
    free(search->reads);
    device_close(search->cpu);
    hit_sam_close(&search->sam);
    hit_counts_close(&search->counts);
    queue_set_close(&search->queues);
    pattern_file_free(&search->pattern_file);
    free(search);
}

/* Later files are taken to be like the first: compressed as well, or, if they are streams, as long. */
bool search_is_small(Search *search, bool *small, Error *error) {
    const SearchOptions *options = search->options;
    const size_t enough = stops_early(options) ? FIRST_HIT_BATCH : LONGEST_SMALL_STREAM;
    uint64_t first = 0, ignored = 0;
    if (!text_file_measure(&search->text, enough, &first, error)) return false;
    const bool unknown = first == enough && source_plain_file(search->text.source, &ignored) < 0;
    const double stored = (double)source_stored_size(options->files[0]),
                 growth = stored > 0 ? (double)first / stored : 1;
    double letters = (double)first;
    for (int i = 1; i < options->file_count; i++) {
        const double size = (double)source_stored_size(options->files[i]);
        letters += size > 0 ? size * growth : (double)first;
    }
    const double seconds = 1e-9 * letters * search->sets[search->text.kind].tables.facts.cpu_nanoseconds;
    *small = !unknown && seconds / min32(options->threads, usable_cpus()) < GPU_START_SECONDS;
    return true;
}

/* The set whose patterns -c lists. Plain text's comes first: it does not trim patterns, and so merges the
 * fewest. */
static const PatternSet *widest_set(const Search *search) {
    const PatternSet *set = search->sets;
    while (!set->file) set++;
    return set;
}

static bool count_hits(Search *search, Error *error) {
    const SearchOptions *options = search->options;
    if (!hit_counts_open(&search->counts, search->devices, entry_count(&search->pattern_file), error))
        return false;
    for (int end = options->with_file_names ? 1 : options->file_count; end <= options->file_count; end++)
        if (!search_files(search, end, error) ||
            !hit_counts_write(&search->counts, widest_set(search),
                              options->with_file_names ? options->files[end - 1] : NULL, search->output,
                              error))
            return false;
    return true;
}

/* The device memory to set aside for the first file's tables and each worker's counts, with as much again to
 * spare. */
static size_t table_memory(const Search *search) {
    const size_t tables = pattern_tables_size(&search->sets[search->text.kind].tables);
    const size_t counts =
        search->options->showing == SHOW_COUNTS ? entry_count(&search->pattern_file) * sizeof(uint64_t) : 0;
    return 2 * (tables + counts * (size_t)search->options->threads);
}

/* The first file was opened before there was a device. If it is compressed, and can be read again, a GPU gets
 * the chance to inflate it. */
static bool reopen_for_device(Search *search, Error *error) {
    const char *path = search->text.path;
    uint64_t ignored = 0;
    if (search->devices->traits.is_host || !source_can_be_read_twice(path) ||
        source_plain_file(search->text.source, &ignored) >= 0)
        return true;
    text_file_close(&search->text);
    return open_next_text(search, error);
}

static bool search_all(Search *search, Error *error) {
    const SearchOptions *options = search->options;
    search->gunzip_device = gunzip_device_for(search->devices->devices[0]);
    if (!reopen_for_device(search, error)) return false;
    device_set_share_memory(search->devices, options->threads, table_memory(search));
    if (!queue_set_open(&search->queues, search->devices, search->devices->traits.workers, error))
        return false;
    search->batches = calloc((size_t)pipeline_slots(search->queues.count), sizeof *search->batches);
    search->scratch = calloc((size_t)search->queues.count, sizeof *search->scratch);
    search->reads = calloc((size_t)options->file_count, sizeof *search->reads);
    if (!search->batches || !search->scratch || !search->reads) return fail_out_of_memory(error);
    if (!(search->cpu = device_open(DEVICE_CPU, error))) return false;
    if (options->showing == SHOW_COUNTS) return count_hits(search, error);
    if (!shows_alignments(options)) return search_files(search, options->file_count, error);
    return hit_sam_open(&search->sam, options, &search->pattern_file, error) &&
           search_files(search, options->file_count, error) &&
           hit_sam_write(&search->sam, search->output, error);
}

bool search_run(Search *search, DeviceSet *devices, Output *output, SearchReport *report, Error *error) {
    double clock = now();
    search->devices = devices;
    search->output = output;
    const bool done = search_all(search, error);
    search->report.searching = lap(&clock);
    search->report.found = search->answered >= 0;
    *report = search->report;
    return done;
}
