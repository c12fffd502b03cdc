#include <inttypes.h>
#include <string.h>

#include "align/align.h"
#include "align/alts.h"
#include "align/presets.h"
#include "cli/align_options.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "library/handle.h"

static const char PURPOSE[] =
    "Maps short or long reads to a reference. No index is needed. REF is FASTA; READS and MATES\n"
    "are FASTQ, FASTA, or unaligned BAM or CRAM. Each may be compressed, and - is standard input.\n"
    "Letters mean what they do in bwa mem. Formats: sam, bam, cram, paf.";

static const char EXAMPLES[] =
    "  wfagpu align ref.fa reads.fq > out.sam\n"
    "  wfagpu align -R '@RG\\tID:a\\tSM:s' -o out.bam ref.fa.gz r1.fq.gz r2.fq.gz\n"
    "  wfagpu align -p ref.fa interleaved.fq | samtools sort -o out.bam\n"
    "  wfagpu align -o out.cram ref.fa unaligned.bam\n"
    "  wfagpu align -o out.paf ref.fa nanopore.fq.gz\n"
    "  wfagpu align -5SP ref.fa hic_1.fq hic_2.fq > out.sam\n";

static const char BWAS_OTHER_LETTERS[] = "kwdrcDWmUVXuzGNQs1fFZ";

/* In the order of SamFormat, then PAF. */
static const char *const FORMATS[] = {"sam", "bam", "cram", "paf", NULL};
enum { FORMAT_PAF = SAM_CRAM + 1, MANY_MATES = 1000 };

/* The options that settle others between them. */
typedef struct {
    int preset, format;
    bool letter_a, md;
    HeaderOptions header;
} Flags;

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

static void show_reads_done(uint64_t reads, double share) { show_progress(reads, "reads", share); }

static void summarise(const Command *command, const AlignOptions *options, const AlignReport *report) {
    const ReadCounts *counts = &report->counts;
    const AlignTimes *times = &report->times;
    if (options->interleaved && counts->paired == 0 && counts->reads > 0)
        notice("warning: -p paired nothing, as no two neighbouring reads share a name");
    else if (options->interleaved && counts->orphans > 0)
        notice("%" PRIu64 " reads had no mate beside them", counts->orphans);
    else if (counts->orphans > 0)
        notice("warning: %" PRIu64 " paired reads had no mate beside them, and were mapped alone; `samtools "
               "collate` brings mates together",
               counts->orphans);
    if (!options->skips_pairing && counts->mapped_with_mate >= MANY_MATES &&
        4 * counts->properly_paired < 3 * counts->mapped_with_mate)
        notice("warning: only %" PRIu64 " of %" PRIu64
               " mapped mates are in proper pairs; if the leading reads' inserts are not typical, give -I",
               counts->properly_paired, counts->mapped_with_mate);
    if (options->preset == PRESET_AUTO && counts->long_reads > 0)
        notice("auto: took %" PRIu64 " reads as long, with the scores of map-ont, and %" PRIu64
               " as short, with those of sr",
               counts->long_reads, counts->reads - counts->long_reads);
    notice("mapped %" PRIu64 " of %" PRIu64 " reads on the %s: %.1f s to start, %.1f s to map",
           counts->mapped, counts->reads, wfagpu_device_name(command->device),
           times->reference + times->index + times->insert_size, times->mapping);
}

/* After a long-read preset, -a is minimap2's way to ask for SAM. */
static void apply_flags(const Command *command, const Flags *flags, AlignOptions *options) {
    RecordStyle *style = &options->style;
    options->preset = (Preset)flags->preset;
    options->all_secondaries |= flags->letter_a && !is_for_long_reads(options->preset);
    options->header_lines = text_in_buffer(&flags->header.lines);
    options->threads = command->threads;
    options->batch_bases = command->batch_size;
    options->level = command->level;
    options->temp_dir = command->temp_dir;
    style->paf = flags->format == FORMAT_PAF;
    style->format = style->paf ? SAM_TEXT : (SamFormat)flags->format;
    style->secondary_records = options->all_secondaries || options->secondaries > 0;
    style->own_split_mapq |= style->five_prime_first;
    style->read_group = text_in_buffer(&flags->header.read_group);
}

static bool take_files(Operands files, AlignOptions *options, Error *error) {
    if (files.count < 2 || files.count > 3)
        return fail(error, STATUS_BAD_INPUT, "align takes a reference and one or two files of reads");
    options->reference = files.items[0];
    options->reads = files.items[1];
    options->mates = files.count == 3 && !options->interleaved ? files.items[2] : NULL;
    return true;
}

static bool open_files(Command *command, Operands files, const AlignOptions *options,
                       const HeaderOptions *header, Error *error) {
    const char *inputs[4 + MOST_HEADER_FILES];
    int count = 0;
    for (int i = 0; i < files.count; i++) inputs[count++] = files.items[i];
    for (int i = 0; i < header->file_count; i++) inputs[count++] = header->files[i];
    char beside[PATH_MAX];
    const char *alts = alt_list_path(options, beside);
    if (alts) inputs[count++] = alts;
    return check_not_bwa_prefix(options->reference, error) &&
           command_open_files(command, inputs, count, error);
}

static bool align_files(Command *command, const Usage *usage, Operands files, Flags *flags,
                        AlignOptions *options, Error *error) {
    AlignReport report;
    if (!command_choose_format(command, FORMATS, &flags->format, error)) return false;
    apply_flags(command, flags, options);
    if (!take_files(files, options, error) || !check_scores(options, error))
        return fail_with_usage(usage, error);
    if (options->eqx && options->style.format == SAM_CRAM)
        return fail(error, STATUS_BAD_INPUT, "CRAM keeps = and X as M; leave out --eqx, or write BAM");
    if (!open_files(command, files, options, &flags->header, error) || !command_open_device(command, error))
        return false;
    if (files.count == 3 && !options->mates)
        notice("warning: -p takes both mates from %s, and ignores %s", options->reads, files.items[2]);
    if (!align(options, device_behind(command->device), command->output, &report, error) ||
        !commit(command, &report, error))
        return false;
    summarise(command, options, &report);
    return true;
}

bool run_align(Command *command, int argc, char **argv, Error *error) {
    AlignOptions options = {
        .argc = command->argc, .argv = command->argv, .notify = notice, .progress = show_reads_done};
    RecordStyle *style = &options.style;
    ScoreOptions *scores = &options.scores;
    Flags flags = {0};
    const Option own[] = {
        {"preset", 'x', "NAME", parse_preset, &flags.preset,
         "auto (default), sr, map-hifi, map-ont, map-pb or lr:hq"},
        {"read-group", 'R', "LINE", parse_read_group, &flags.header,
         "Every read's, such as '@RG\\tID:a\\tSM:s'"},
        {"header", 'H', "LINE", parse_header, &flags.header, "A line for the header, or a file of them"},
        {"comments", 'C', NULL, parse_flag, &options.keeps_comments, "Copy each read's comment, as tags"},
        {"copy-comments", 'y', NULL, parse_flag, &options.keeps_comments, "The same, as minimap2 spells it"},
        {"interleaved", 'p', NULL, parse_flag, &options.interleaved,
         "Neighbouring reads that share a name are mates"},
        {"insert-size", 'I', "LIST", parse_insert_size, &options.insert_size,
         "MEAN[,DEVIATION[,MAX[,MIN]]] (default: measured)"},
        {"skip-rescue", 'S', NULL, parse_flag, &options.skips_rescue,
         "Do not look for a mate beside its partner"},
        {"skip-pairing", 'P', NULL, parse_flag, &options.skips_pairing, "Place each mate by itself"},
        {"match-score", 'A', "N", parse_score, &scores->match, "Default 1; scales the scores left unset"},
        {"mismatch", 'B', "N", parse_score, &scores->mismatch, "Its penalty (default 4)"},
        {"gap-open", 'O', "N[,N]", parse_scores, &scores->open,
         "For a deletion and an insertion (default 6)"},
        {"gap-extend", 'E', "N[,N]", parse_scores, &scores->extend, "The same, for each base (default 1)"},
        {"long-gap", 0, "O,E", parse_scores, &scores->long_gap, "The second gap piece of a long-read preset"},
        {"clip", 'L', "N[,N]", parse_scores, &scores->clip,
         "Its penalty at the 5' and the 3' end (default 5)"},
        {"min-score", 'T', "N", parse_score, &scores->least, "Of a mapped read (default 30)"},
        {"alt", 0, "FILE", parse_path, &options.alts,
         "The list of ALT contigs (default: REF.alt, if it exists)"},
        {"ignore-alt", 'j', NULL, parse_flag, &options.ignores_alts, "Take ALT contigs as any others"},
        {"secondary", 0, "N", parse_secondaries, &options.secondaries,
         "Up to N secondary records a read, in place of XA"},
        {"all", 0, NULL, parse_flag, &options.all_secondaries,
         "A secondary record for every other place found"},
        {"all-if-short", 'a', NULL, parse_flag, &flags.letter_a,
         "The same, but ignored with a long-read preset"},
        {"soft-clip", 'Y', NULL, parse_flag, &style->soft_clips,
         "Keep the whole read in supplementary records"},
        {"splits-secondary", 'M', NULL, parse_flag, &style->splits_as_secondary,
         "Flag supplementary records as secondary"},
        {"five-prime", '5', NULL, parse_flag, &style->five_prime_first,
         "Of a split read, the first part is primary; implies -q"},
        {"keep-mapq", 'q', NULL, parse_flag, &style->own_split_mapq,
         "Do not cap a short read's other parts at the primary's MAPQ"},
        {"eqx", 0, NULL, parse_flag, &options.eqx, "Write = and X in place of M"},
        {"MD", 0, NULL, parse_flag, &flags.md, "Changes nothing: MD is always written"},
        {"mapped-only", 0, NULL, parse_flag, &style->mapped_only,
         "Leave out reads, or pairs, with nothing mapped"},
        {"verbosity", 'v', "N", parse_verbosity, &command->verbosity,
         "1 for errors, 2 for warnings too, 3 for all (default)"},
        {0},
    };
    const Usage usage = {"align", "REF READS [MATES]", PURPOSE,           EXAMPLES,
                         own,     command->options,    BWAS_OTHER_LETTERS};
    Operands files;
    const bool done = check_not_bwas_y(argc, argv, error) &&
                      parse_command_line(&usage, argc, argv, &files, error) &&
                      (files.help_shown || align_files(command, &usage, files, &flags, &options, error));
    buffer_free(&flags.header.lines);
    buffer_free(&flags.header.read_group);
    return done;
}
