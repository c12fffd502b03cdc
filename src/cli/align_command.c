#include <inttypes.h>

#include "align/align.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "library/handle.h"

static const char PURPOSE[] =
    "Maps reads to a reference and writes SAM. No index is needed. REF is FASTA;\n"
    "READS and MATES are FASTQ or FASTA. Each may be gzipped, and - is standard input.";

static const char EXAMPLES[] = "  wfagpu align ref.fa reads.fq > out.sam\n"
                               "  wfagpu align -o out.sam ref.fa.gz r1.fq.gz r2.fq.gz\n"
                               "  wfagpu align -p ref.fa interleaved.fq | samtools sort -o out.bam\n";

static const char *const FORMATS[] = {"sam", NULL};

static bool commit(const Command *command, const AlignReport *report, Error *error) {
    const ReadCounts *counts = &report->counts;
    const AlignTimes *times = &report->times;
    return command_commit(
        command, error,
        "  \"reads\": %" PRIu64 ",\n  \"mapped\": %" PRIu64 ",\n"
        "  \"paired\": %" PRIu64 ",\n  \"properly_paired\": %" PRIu64 ",\n"
        "  \"seconds\": {\"reference\": %.3f, \"index\": %.3f, \"insert_size\": %.3f, \"mapping\": %.3f},\n"
        "  \"thread_seconds\": {\"read\": %.3f, \"parse\": %.3f, \"device\": %.3f, \"encode\": %.3f, "
        "\"write\": %.3f},\n",
        counts->reads, counts->mapped, counts->paired, counts->properly_paired, times->reference,
        times->index, times->insert_size, times->mapping, times->read, times->parse, times->device,
        times->encode, times->write);
}

static void show_reads_done(uint64_t reads) { show_progress(reads, "reads"); }

static void summarise(const Command *command, const AlignOptions *options, const AlignReport *report) {
    const ReadCounts *counts = &report->counts;
    const AlignTimes *times = &report->times;
    if (options->interleaved && counts->paired == 0 && counts->reads > 0)
        notice("warning: -p paired nothing, as no two neighbouring reads share a name");
    else if (options->interleaved && counts->paired < counts->reads)
        notice("%" PRIu64 " reads had no mate beside them", counts->reads - counts->paired);
    notice("mapped %" PRIu64 " of %" PRIu64 " reads on the %s: %.1f s to start, %.1f s to map",
           counts->mapped, counts->reads, wfagpu_device_name(command->device),
           times->reference + times->index + times->insert_size, times->mapping);
}

static bool take_files(const Usage *usage, Operands files, AlignOptions *options, Error *error) {
    if (files.count < 2 || files.count > 3) {
        fail(error, STATUS_BAD_INPUT, "align takes a reference and one or two files of reads");
        return fail_with_usage(usage, error);
    }
    options->reference = files.items[0];
    options->reads = files.items[1];
    options->mates = files.count == 3 && !options->interleaved ? files.items[2] : NULL;
    return true;
}

bool run_align(Command *command, int argc, char **argv, Error *error) {
    AlignOptions options = {
        .argc = command->argc, .argv = command->argv, .notify = notice, .progress = show_reads_done};
    const Option own[] = {
        {"interleaved", 'p', NULL, parse_flag, &options.interleaved,
         "Neighbouring reads that share a name are mates"},
        {0},
    };
    const Usage usage = {"align", "REF READS [MATES]", PURPOSE, EXAMPLES, own, command->options};
    Operands files;
    int format = 0;
    if (!parse_command_line(&usage, argc, argv, &files, error)) return false;
    if (files.help_shown) return true;
    if (!take_files(&usage, files, &options, error) ||
        !command_choose_format(command, FORMATS, &format, error) ||
        !command_open_files(command, (const char *const *)files.items, files.count, error) ||
        !command_open_device(command, error))
        return false;
    if (files.count == 3 && !options.mates)
        notice("warning: -p takes both mates from %s, and ignores %s", options.reads, files.items[2]);
    options.threads = command->threads;
    options.batch_bases = command->batch_size;

    AlignReport report;
    if (!align(&options, device_behind(command->device), command->output, &report, error) ||
        !commit(command, &report, error))
        return false;
    summarise(command, &options, &report);
    return true;
}
