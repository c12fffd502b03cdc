#include <string.h>

#include "cli/align_options.h"
#include "cli/align_report.h"
#include "cli/lanes.h"
#include "cli/messages.h"
#include "commands/align/align.h"
#include "commands/align/alts.h"
#include "engine/map/presets.h"
#include "library/handle.h"

static const char PURPOSE[] =
    "Maps short or long reads to a reference. No index is needed. REF is FASTA; READS and MATES\n"
    "are FASTQ, FASTA, or unaligned BAM or CRAM. Each may be compressed, and - is standard input.\n"
    "Letters mean what they do in bwa mem. Formats: sam, bam, cram, paf.";

static const char EXAMPLES[] =
    "  wfagpu align ref.fa reads.fq > out.sam\n"
    "  wfagpu align -R '@RG\\tID:a\\tSM:s' -o out.bam ref.fa.gz r1.fq.gz r2.fq.gz\n"
    "  wfagpu align --sort -p -o out.bam ref.fa interleaved.fq\n"
    "  wfagpu align --mark-duplicates -o s.bam ref.fa -R '@RG\\tID:1\\tSM:s' lane1_[12].fq.gz \\\n"
    "      -R '@RG\\tID:2\\tSM:s' lane2_[12].fq.gz\n"
    "  wfagpu align -o out.cram ref.fa unaligned.bam\n"
    "  wfagpu align -o out.paf ref.fa nanopore.fq.gz\n"
    "  wfagpu align -5SP ref.fa hic_1.fq hic_2.fq > out.sam\n";

static const char BWAS_OTHER_LETTERS[] = "kwdrcDWmUVXuzGNQs1fFZ";

/* In the order of SamFormat, then PAF. */
static const char *const FORMATS[] = {"sam", "bam", "cram", "paf", NULL};
enum { FORMAT_PAF = SAM_CRAM + 1, SMALL_SORT_MEMORY = 1 << 20 };

/* The options that settle others between them. */
typedef struct {
    int preset, format;
    bool letter_a, md;
    HeaderOptions header;
    Buffer lanes;
} Flags;

static void show_reads_done(uint64_t reads, double share) { show_progress(reads, "reads", share); }

static void show_records_done(uint64_t records, double share) {
    show_progress(records, "sorted records written", share);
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
    style->sorted |= options->marks_duplicates;
}

static bool check_format(const AlignOptions *options, Error *error) {
    if (options->eqx && options->style.format == SAM_CRAM)
        return fail(error, STATUS_BAD_INPUT, "CRAM keeps = and X as M; leave out --eqx, or write BAM");
    return !(options->style.paf && options->style.sorted) ||
           fail(error, STATUS_BAD_INPUT, "PAF cannot be sorted, and has no duplicate marks; write BAM");
}

static bool open_files(Command *command, Operands files, const AlignOptions *options,
                       const HeaderOptions *header, Error *error) {
    char beside[PATH_MAX];
    const char *alts = alt_list_path(options, beside);
    Buffer inputs = {0};
    command->writes_index = options->style.sorted;
    const bool opened =
        buffer_append(&inputs, files.items, (size_t)files.count * sizeof(char *), error) &&
        buffer_append(&inputs, header->files, (size_t)header->file_count * sizeof(char *), error) &&
        (!alts || buffer_append(&inputs, &alts, sizeof alts, error)) &&
        check_not_bwa_prefix(options->reference, error) &&
        command_open_files(command, (const char *const *)inputs.data, (int)(inputs.size / sizeof(char *)),
                           error);
    buffer_free(&inputs);
    return opened;
}

static void warn_of_options(const AlignOptions *options) {
    for (const Lane *lane = options->lanes; lane < options->lanes + options->lane_count; lane++)
        if (options->interleaved && lane->mates)
            notice("warning: -p takes both mates from %s, and ignores %s", lane->reads, lane->mates);
    if (options->sort_memory > 0 && !options->style.sorted)
        notice("warning: --sort-memory does nothing without --sort or --mark-duplicates");
    else if (options->sort_memory > 0 && options->sort_memory < SMALL_SORT_MEMORY)
        notice("warning: --sort-memory is only %zu bytes, which is slow; give it as 500M or 8G",
               options->sort_memory);
}

static bool align_files(Command *command, const Usage *usage, Operands files, Flags *flags,
                        AlignOptions *options, Error *error) {
    AlignReport report;
    if (!command_choose_format(command, FORMATS, &flags->format, error)) return false;
    apply_flags(command, flags, options);
    if (!take_lanes(files, &flags->header, &flags->lanes, options, error) || !check_scores(options, error))
        return fail_with_usage(usage, error);
    if (!check_format(options, error) || !open_files(command, files, options, &flags->header, error) ||
        !command_open_device(command, error))
        return false;
    warn_of_options(options);
    if (!align(options, devices_behind(command->device), command->output, &report, error) ||
        !commit_alignment(command, options, &report, error))
        return false;
    summarise_alignment(command, options, &report);
    return true;
}

bool run_align(Command *command, int argc, char **argv, Error *error) {
    AlignOptions options = {.argc = command->argc,
                            .argv = command->argv,
                            .notify = notice,
                            .progress = show_reads_done,
                            .sort_progress = show_records_done};
    RecordStyle *style = &options.style;
    ScoreOptions *scores = &options.scores;
    Operands files;
    Flags flags = {.header.operands = &files};
    const Option own[] = {
        {"preset", 'x', "NAME", parse_preset, &flags.preset,
         "auto (default), sr, map-hifi, map-ont, map-pb or lr:hq"},
        {"read-group", 'R', "LINE", parse_read_group, &flags.header,
         "Such as '@RG\\tID:a\\tSM:s'; of several, each takes the files after it"},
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
        {"sort", 0, NULL, parse_flag, &style->sorted, "By position, with an index beside a BAM or CRAM file"},
        {"mark-duplicates", 0, NULL, parse_flag, &options.marks_duplicates,
         "By Picard's rule; implies --sort"},
        {"sort-memory", 0, "SIZE", parse_memory, &options.sort_memory,
         "Beyond it, sorting spills (default: half of what is free)"},
        {"verbosity", 'v', "N", parse_verbosity, &command->verbosity,
         "1 for errors, 2 for warnings too, 3 for all (default)"},
        {0},
    };
    const Usage usage = {"align", "REF READS [MATES]", PURPOSE,           EXAMPLES,
                         own,     command->options,    BWAS_OTHER_LETTERS};
    const bool done = check_not_bwas_y(argc, argv, error) &&
                      parse_command_line(&usage, argc, argv, &files, error) &&
                      (files.help_shown || align_files(command, &usage, files, &flags, &options, error));
    header_options_free(&flags.header);
    buffer_free(&flags.lanes);
    return done;
}
