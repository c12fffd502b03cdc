#include "cli/align_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/align_assays.h"
#include "cli/messages.h"

enum {
    MANY_MATES = 1000,     /* with fewer, a low share of proper pairs may be chance */
    AMPLICON_PERCENT = 80, /* of duplicates, which no shotgun library that is worth sequencing has */
    LINE_SIZE = 256,
};

bool commit_alignment(const Command *command, const AlignOptions *options, const AlignReport *report,
                      Error *error) {
    const ReadCounts *counts = &report->counts;
    const AlignTimes *times = &report->times;
    const SortReport *sort = &report->sort;
    char sort_line[LINE_SIZE] = "", duplicates_line[LINE_SIZE] = "";
    if (options->style.sorted)
        snprintf(sort_line, sizeof sort_line,
                 "  \"sort\": {\"memory_bytes\": %zu, \"spills\": %" PRIu64 ", \"spilled_bytes\": %" PRIu64
                 "},\n",
                 sort->memory, sort->spills.runs, sort->spills.bytes);
    if (options->marks_duplicates)
        snprintf(duplicates_line, sizeof duplicates_line,
                 "  \"duplicates\": {\"pairs\": %" PRIu64 ", \"duplicate_pairs\": %" PRIu64 ", "
                 "\"lone_reads\": %" PRIu64 ", \"duplicate_lone_reads\": %" PRIu64 "},\n",
                 sort->duplicates.pairs, sort->duplicates.duplicate_pairs, sort->duplicates.unpaired_reads,
                 sort->duplicates.duplicate_unpaired_reads);
    return command_commit(
        command, error,
        "  \"reads\": %" PRIu64 ",\n  \"long_reads\": %" PRIu64 ",\n  \"mapped\": %" PRIu64 ",\n"
        "  \"paired\": %" PRIu64 ",\n  \"properly_paired\": %" PRIu64 ",\n%s%s"
        "  \"seconds\": {\"reference\": %.3f, \"index\": %.3f, \"insert_size\": %.3f, \"mapping\": %.3f, "
        "\"marking\": %.3f, \"merging\": %.3f},\n"
        "  \"thread_seconds\": {\"read\": %.3f, \"parse\": %.3f, \"device\": %.3f, \"encode\": %.3f, "
        "\"write\": %.3f},\n",
        counts->reads, counts->long_reads, counts->mapped, counts->paired, counts->properly_paired,
        duplicates_line, sort_line, times->reference, times->index, times->insert_size, times->mapping,
        sort->marking, sort->merging, times->read, times->parse, times->device, times->encode, times->write);
}

static void summarise_sort(const AlignOptions *options, const SortReport *sort) {
    const DuplicateCounts *counts = &sort->duplicates;
    const uint64_t mapped = 2 * counts->pairs + counts->unpaired_reads,
                   marked = 2 * counts->duplicate_pairs + counts->duplicate_unpaired_reads;
    if (options->marks_duplicates)
        notice("marked %" PRIu64 " of %" PRIu64 " mapped reads as duplicates", marked, mapped);
    if (100 * marked > AMPLICON_PERCENT * mapped && options->style.umi == UMI_NONE)
        notice("warning: over %d%% of the reads are marked as duplicates, and variant callers will skip "
               "them; for amplicons, give --sort in place of --mark-duplicates",
               AMPLICON_PERCENT);
    notice("sorted and written in %.1f s more, with %" PRIu64 " MiB spilled", sort->marking + sort->merging,
           sort->spills.bytes >> 20);
}

void summarise_alignment(const Command *command, const AlignOptions *options, const AlignReport *report) {
    const ReadCounts *counts = &report->counts;
    const AlignTimes *times = &report->times;
    if (options->interleaved && counts->paired == 0 && counts->reads > 0) {
        if (!options->may_lack_mates)
            notice("warning: -p paired nothing, as no two neighbouring reads share a name");
    } else if (options->interleaved && counts->orphans > 0)
        notice("%" PRIu64 " reads had no mate beside them", counts->orphans);
    else if (counts->orphans > 0)
        notice("warning: %" PRIu64 " paired reads had no mate beside them, and were mapped alone; `samtools "
               "collate` brings mates together",
               counts->orphans);
    if (!options->map.skips_pairing && !options->style.spliced && counts->mapped_with_mate >= MANY_MATES &&
        4 * counts->properly_paired < 3 * counts->mapped_with_mate)
        notice("warning: only %" PRIu64 " of %" PRIu64
               " mapped mates are in proper pairs; if the leading reads' inserts are not typical, give -I",
               counts->properly_paired, counts->mapped_with_mate);
    if (counts->incomplete > 0)
        notice(
            "warning: %" PRIu64
            " reads align in more pieces than can be reported (%d at most); the weakest pieces are left out",
            counts->incomplete, mapper_for(&options->map).caps.pieces);
    if (options->explained && counts->explained == 0)
        notice("warning: --explain: no read is named '%s'; give the name as the QNAME column has it",
               options->explained);
    warn_of_assay(&options->map, counts);
    if (options->map.preset == PRESET_AUTO && counts->long_reads > 0)
        notice("auto: took %" PRIu64 " reads as long, with the scores of map-ont, and %" PRIu64
               " as short, with those of sr",
               counts->long_reads, counts->reads - counts->long_reads);
    notice("mapped %" PRIu64 " of %" PRIu64 " reads on the %s: %.1f s to start, %.1f s to map",
           counts->mapped, counts->reads, command->devices->traits.name,
           times->reference + times->index + times->insert_size, times->mapping);
    if (options->style.sorted) summarise_sort(options, &report->sort);
}
