#include <inttypes.h>
#include <string.h>

#include "align/align.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "library/handle.h"

static const char PURPOSE[] =
    "Maps short or long reads to a reference. No index is needed. REF is FASTA; READS and MATES\n"
    "are FASTQ or FASTA. Each may be compressed, and - is standard input. Formats: sam, paf.";

static const char EXAMPLES[] = "  wfagpu align ref.fa reads.fq > out.sam\n"
                               "  wfagpu align -o out.sam ref.fa.gz r1.fq.gz r2.fq.gz\n"
                               "  wfagpu align -p ref.fa interleaved.fq | samtools sort -o out.bam\n"
                               "  wfagpu align -o out.paf ref.fa nanopore.fq.gz\n"
                               "  wfagpu align -5SP ref.fa hic_1.fq hic_2.fq > out.sam\n";

/* In the order of their enums. */
static const char *const FORMATS[] = {"sam", "paf", NULL};
static const char *const PRESETS[] = {"auto", "sr", "map-hifi", "map-ont", "map-pb", "lr:hq", NULL};

enum { FORMAT_SAM, FORMAT_PAF, MINIMAP2_SECONDARIES = 5 };

static bool parse_preset(const char *text, void *value, Error *error) {
    return parse_choice(text, PRESETS, value, error);
}

static bool parse_secondaries(const char *text, void *value, Error *error) {
    const bool yes = strcmp(text, "yes") == 0;
    if (!yes && strcmp(text, "no") != 0) return parse_number(text, value, error);
    *(int *)value = yes ? MINIMAP2_SECONDARIES : 0;
    return true;
}

static bool commit(const Command *command, const AlignReport *report, Error *error) {
    const ReadCounts *counts = &report->counts;
    const AlignTimes *times = &report->times;
    return command_commit(
        command, error,
        "  \"reads\": %" PRIu64 ",\n  \"long_reads\": %" PRIu64 ",\n  \"mapped\": %" PRIu64 ",\n"
        "  \"paired\": %" PRIu64 ",\n  \"properly_paired\": %" PRIu64 ",\n"
        "  \"seconds\": {\"reference\": %.3f, \"index\": %.3f, \"insert_size\": %.3f, \"mapping\": %.3f},\n"
        "  \"thread_seconds\": {\"read\": %.3f, \"parse\": %.3f, \"device\": %.3f, \"encode\": %.3f, "
        "\"write\": %.3f},\n",
        counts->reads, counts->long_reads, counts->mapped, counts->paired, counts->properly_paired,
        times->reference, times->index, times->insert_size, times->mapping, times->read, times->parse,
        times->device, times->encode, times->write);
}

static void show_reads_done(uint64_t reads) { show_progress(reads, "reads"); }

static void summarise(const Command *command, const AlignOptions *options, const AlignReport *report) {
    const ReadCounts *counts = &report->counts;
    const AlignTimes *times = &report->times;
    if (options->interleaved && counts->paired == 0 && counts->reads > 0)
        notice("warning: -p paired nothing, as no two neighbouring reads share a name");
    else if (options->interleaved && counts->paired < counts->reads)
        notice("%" PRIu64 " reads had no mate beside them", counts->reads - counts->paired);
    if (options->preset == PRESET_AUTO && counts->long_reads > 0)
        notice("auto: took %" PRIu64 " reads as long, with the scores of map-ont, and %" PRIu64
               " as short, with those of sr",
               counts->long_reads, counts->reads - counts->long_reads);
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

/* After a long-read preset, -a is minimap2's way to ask for SAM. */
static void settle_options(AlignOptions *options, Preset preset, bool letter_a, int format) {
    RecordStyle *style = &options->style;
    options->preset = preset;
    options->all_secondaries |= letter_a && (preset == PRESET_AUTO || preset == PRESET_SHORT);
    style->paf = format == FORMAT_PAF;
    style->secondary_records = options->all_secondaries || options->secondaries > 0;
    style->own_split_mapq |= style->five_prime_first;
}

static bool open_files(Command *command, Operands files, const AlignOptions *options, Error *error) {
    const char *inputs[4] = {0};
    memcpy(inputs, files.items, (size_t)files.count * sizeof *inputs);
    inputs[files.count] = options->alts;
    return command_open_files(command, inputs, files.count + (options->alts != NULL), error);
}

bool run_align(Command *command, int argc, char **argv, Error *error) {
    AlignOptions options = {
        .argc = command->argc, .argv = command->argv, .notify = notice, .progress = show_reads_done};
    RecordStyle *style = &options.style;
    int preset = PRESET_AUTO, format = FORMAT_SAM;
    bool letter_a = false, md = false;
    const Option own[] = {
        {"preset", 'x', "NAME", parse_preset, &preset,
         "auto (default), sr, map-hifi, map-ont, map-pb or lr:hq"},
        {"interleaved", 'p', NULL, parse_flag, &options.interleaved,
         "Neighbouring reads that share a name are mates"},
        {"skip-rescue", 'S', NULL, parse_flag, &options.skips_rescue,
         "Do not look for a mate beside its partner"},
        {"skip-pairing", 'P', NULL, parse_flag, &options.skips_pairing, "Place each mate by itself"},
        {"alt", 0, "FILE", parse_path, &options.alts,
         "The list of ALT contigs (default: REF.alt, if it exists)"},
        {"ignore-alt", 'j', NULL, parse_flag, &options.ignores_alts, "Take ALT contigs as any others"},
        {"secondary", 0, "N", parse_secondaries, &options.secondaries,
         "Up to N secondary records a read, in place of XA"},
        {"all", 0, NULL, parse_flag, &options.all_secondaries,
         "A secondary record for every other place found"},
        {"all-if-short", 'a', NULL, parse_flag, &letter_a, "The same, but ignored with a long-read preset"},
        {"soft-clip", 'Y', NULL, parse_flag, &style->soft_clips,
         "Keep the whole read in supplementary records"},
        {"splits-secondary", 'M', NULL, parse_flag, &style->splits_as_secondary,
         "Flag supplementary records as secondary"},
        {"five-prime", '5', NULL, parse_flag, &style->five_prime_first,
         "Of a split read, the first part is primary; implies -q"},
        {"keep-mapq", 'q', NULL, parse_flag, &style->own_split_mapq,
         "Do not cap a short read's other parts at the primary's MAPQ"},
        {"eqx", 0, NULL, parse_flag, &options.eqx, "Write = and X in place of M"},
        {"MD", 0, NULL, parse_flag, &md, "Changes nothing: MD is always written"},
        {"mapped-only", 0, NULL, parse_flag, &style->mapped_only,
         "Leave out reads, or pairs, with nothing mapped"},
        {0},
    };
    const Usage usage = {"align", "REF READS [MATES]", PURPOSE, EXAMPLES, own, command->options};
    Operands files;
    if (!parse_command_line(&usage, argc, argv, &files, error)) return false;
    if (files.help_shown) return true;
    if (!take_files(&usage, files, &options, error) ||
        !command_choose_format(command, FORMATS, &format, error) ||
        !open_files(command, files, &options, error) || !command_open_device(command, error))
        return false;
    settle_options(&options, (Preset)preset, letter_a, format);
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
