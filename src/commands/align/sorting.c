#include "base/resources.h"
#include "commands/align/run.h"
#include "io/file/temporary.h"
#include "io/sam/bam_index.h"

enum {
    MAPPING_MEMORY_PER_THREAD = 128 << 20, /* for batches, and for inflating gzip */
};

bool prepare_output_index(const AlignRun *run, Error *error) {
    const RecordStyle *style = &run->options->style;
    Notify *notify = run->options->notify;
    const bool cram = style->format == SAM_CRAM;
    if (style->format == SAM_TEXT) return true;
    if (style->sorted &&
        !output_add_index(run->output, cram ? INDEX_CRAI : bam_index_kind(run->header.lines), error))
        return false;
    if (style->sorted && !output_index_path(run->output))
        notify("no index is written, as -o names no regular file");
    warn_of_stale_indexes(run->output, cram ? INDEX_CRAI : INDEX_BAI, notify);
    if (!cram) warn_of_stale_indexes(run->output, INDEX_CSI, notify);
    return true;
}

/* Half of what is left, as the job may have other processes, and the temporary folder may be in memory. */
static size_t usual_memory(int threads) {
    const int64_t usable = (int64_t)usable_memory();
    return (size_t)max64((usable - (int64_t)threads * MAPPING_MEMORY_PER_THREAD) / 2, usable / 16);
}

bool start_sorting(AlignRun *run, Error *error) {
    const AlignOptions *options = run->options;
    if (!options->style.sorted) return true;
    const SortLimits limits = {options->sort_memory ? options->sort_memory : usual_memory(options->threads),
                               temporary_folder(options->temp_dir), options->threads};
    run->sort = record_sort_open(run->header.lines, options->marks_duplicates, limits, error);
    return run->sort != NULL;
}
