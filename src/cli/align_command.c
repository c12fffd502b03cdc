#include <string.h>

#include "cli/align_options.h"
#include "cli/align_report.h"
#include "cli/align_scores.h"
#include "cli/messages.h"
#include "cli/read_sets.h"
#include "commands/align/align.h"
#include "commands/align/alts.h"

static const char PURPOSE[] =
    "Maps short or long reads to a reference. No index is needed. REF is FASTA. READS is FASTQ,\n"
    "FASTA, or unaligned BAM or CRAM, and MATES holds the second reads of pairs. Each file may be\n"
    "compressed, and - is standard input. One-letter options are bwa mem's, except that -x and -y\n"
    "are minimap2's. Under the presets auto and sr, the scoring options are for short reads only;\n"
    "give another -x to set the scores of long reads. Output formats: sam, bam, cram, paf.";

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

/* The options that take effect only once all are parsed. */
typedef struct {
    int preset, format;
    bool letter_a, md;
    HeaderOptions header;
    Buffer read_sets;
} Flags;

static void show_reads_done(uint64_t reads, double share) { show_progress(reads, "reads", share); }

static void show_records_done(uint64_t records, double share) {
    show_progress(records, "sorted records written", share);
}

/* After a long-read preset, -a is minimap2's way to ask for SAM. */
static void apply_flags(const Command *command, const Flags *flags, AlignOptions *options) {
    RecordStyle *style = &options->style;
    options->map.preset = (Preset)flags->preset;
    options->map.all_secondaries |= flags->letter_a && !is_for_long_reads(options->map.preset);
    options->header_lines = text_in_buffer(&flags->header.lines);
    options->threads = command->threads;
    options->batch_bases = command->batch_size;
    options->level = command->level;
    options->temp_dir = command->temp_dir;
    style->paf = flags->format == FORMAT_PAF;
    style->format = style->paf ? SAM_TEXT : (SamFormat)flags->format;
    style->secondary_records = options->map.all_secondaries || options->map.secondaries > 0;
    style->keeps_supplementary_mapq |= style->five_prime_first;
    style->sorted |= options->marks_duplicates;
}

static bool check_format(const AlignOptions *options, Error *error) {
    if (options->map.eqx && options->style.format == SAM_CRAM)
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
    for (const ReadSet *set = options->read_sets; set < options->read_sets + options->read_set_count; set++)
        if (options->interleaved && set->mates)
            notice("warning: -p takes both mates from %s, and ignores %s", set->reads, set->mates);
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
    if (!take_read_sets(files, &flags->header, &flags->read_sets, options, error) ||
        !check_scores(&options->map, error))
        return fail_with_usage(usage, error);
    if (!check_format(options, error) || !open_files(command, files, options, &flags->header, error) ||
        !command_open_device(command, error))
        return false;
    warn_of_options(options);
    warn_of_narrow_band(&options->map);
    if (!align(options, command->devices, command->output, &report, error) ||
        !commit_alignment(command, options, &report, error))
        return false;
    summarise_alignment(command, options, &report);
    return true;
}

bool run_align(Command *command, int argc, char **argv, Error *error) {
    AlignOptions options = {.argc = command->argc,
                            .argv = command->argv,
                            .notify = notice,
                            .show_explanation = show_text,
                            .progress = show_reads_done,
                            .sort_progress = show_records_done};
    RecordStyle *style = &options.style;
    ScoreOptions *scores = &options.map.scores;
    Operands files;
    Flags flags = {.header.operands = &files};
    const Option own[] = {
        {"preset", 'x', "NAME", parse_preset, &flags.preset,
         "Preset of scores. auto chooses for each read: sr if it is paired or has up to 320 bases, else "
         "map-ont. Reads over 1,000 bases always count as long. One of auto (default), sr, map-hifi, "
         "map-ont, map-pb or lr:hq"},
        {"read-group", 'R', "LINE", parse_read_group, &flags.header,
         "Read group, such as '@RG\\tID:a\\tSM:s'. If given several times, each applies to the read files "
         "after it"},
        {"header", 'H', "LINE", parse_header, &flags.header,
         "Add LINE to the header if it starts with @, else the lines of the file so named"},
        {"comments", 'C', NULL, parse_flag, &options.keeps_comments,
         "Copy each FASTQ or FASTA comment to the read's records, as SAM tags"},
        {"copy-comments", 'y', NULL, parse_flag, &options.keeps_comments, "minimap2's name for -C"},
        {"interleaved", 'p', NULL, parse_flag, &options.interleaved,
         "READS is interleaved: neighbouring reads that share a name are a pair"},
        {"insert-size", 'I', "LIST", parse_insert_size, &options.insert_size,
         "MEAN[,SD[,MAX[,MIN]]] of the insert size; MAX and MIN bound a proper pair. SD defaults to MEAN/10, "
         "and the bounds to 4 SD from MEAN. Without -I, all are estimated from the first pairs"},
        {"skip-rescue", 'S', NULL, parse_flag, &options.map.skips_rescue,
         "Skip mate rescue, the search for a read near its mate's alignments"},
        {"skip-pairing", 'P', NULL, parse_flag, &options.map.skips_pairing,
         "Choose each read's alignment without regard to its mate, and flag no pair as proper"},
        {"match-score", 'A', "N", parse_score, &scores->match,
         "Score of a match (sr: 1, map-ont: 2, map-hifi: 1). Under auto and sr it also scales the defaults "
         "of -B, -O, -E, -L and -T"},
        {"mismatch", 'B', "N", parse_score, &scores->mismatch, "Mismatch penalty (default: 4)"},
        {"gap-open", 'O', "N[,N]", parse_scores, &scores->open,
         "Gap open penalty (sr: 6, map-ont: 4, map-hifi: 6). Under auto and sr, two values are for deletions "
         "and insertions"},
        {"gap-extend", 'E', "N[,N]", parse_scores, &scores->extend,
         "Gap extension penalty (sr: 1, others: 2), with two values as for -O. A gap of k bases costs O + "
         "k*E"},
        {"long-gap", 0, "O,E", parse_scores, &scores->long_gap,
         "With a long-read preset: a second gap open and extension penalty, used where it costs less; "
         "minimap2's O2 and E2"},
        {"clip", 'L', "N[,N]", parse_scores, &scores->clip,
         "Penalty for clipping a short read's 5'[,3'] end (default: 5)"},
        {"min-score", 'T', "N", parse_score, &scores->least,
         "Leave a read unmapped if it scores under N, unless it is in a proper pair (sr: 30, map-ont: 80, "
         "map-hifi and lr:hq: 200)"},
        {"alt", 0, "FILE", parse_path, &options.alts,
         "File whose first column names the ALT contigs (default: REF.alt, if it exists)"},
        {"ignore-alt", 'j', NULL, parse_flag, &options.ignores_alts,
         "Treat ALT contigs as part of the primary assembly"},
        {"secondary", 0, "N", parse_secondaries, &options.map.secondaries,
         "Write up to N secondary records for a read, in place of the XA tag. They need 80% of the best "
         "score. yes means 5, and no means 0 (default)"},
        {"all", 0, NULL, parse_flag, &options.map.all_secondaries,
         "Write a secondary record for every alignment found with at least half the best score"},
        {"all-if-short", 'a', NULL, parse_flag, &flags.letter_a,
         "Under auto and sr, act as --all, as in bwa. Under a long-read preset do nothing, since minimap2's "
         "-a only asks for SAM"},
        {"soft-clip", 'Y', NULL, parse_flag, &style->soft_clips,
         "Soft-clip supplementary records (default: hard-clip them)"},
        {"splits-secondary", 'M', NULL, parse_flag, &style->supplementary_as_secondary,
         "Flag supplementary records as secondary instead"},
        {"five-prime", '5', NULL, parse_flag, &style->five_prime_first,
         "For a split read, make the alignment nearest the 5' end primary; implies -q"},
        {"keep-mapq", 'q', NULL, parse_flag, &style->keeps_supplementary_mapq,
         "Let a short read's supplementary records have a higher MAPQ than its primary"},
        {"eqx", 0, NULL, parse_flag, &options.map.eqx, "Write = and X in place of M in CIGARs"},
        {"MD", 0, NULL, parse_flag, &flags.md,
         "Accepted as in minimap2, but does nothing: the MD tag is always written"},
        {"mapped-only", 0, NULL, parse_flag, &style->mapped_only,
         "Leave out unmapped reads, except those whose mate is mapped"},
        {"sort", 0, NULL, parse_flag, &style->sorted,
         "Sort by coordinate, and index a BAM or CRAM file given by -o"},
        {"mark-duplicates", 0, NULL, parse_flag, &options.marks_duplicates,
         "Flag duplicates as Picard MarkDuplicates does; implies --sort"},
        {"sort-memory", 0, "SIZE", parse_memory, &options.sort_memory,
         "Memory for sorting, such as 8G; the rest goes to temporary files (default: half of the free "
         "memory)"},
        {"explain", 0, "NAME", parse_word, &options.explained,
         "While mapping all reads, print to standard error the seeds, candidate alignments and MAPQ terms of "
         "the read whose QNAME is NAME"},
        {"verbosity", 'v', "N", parse_verbosity, &command->verbosity,
         "Messages to print: 1 errors, 2 warnings too, 3 progress and summary too (default)"},
        {0},
    };
    const Usage usage = {.name = "align",
                         .operands = "REF READS [MATES]",
                         .purpose = PURPOSE,
                         .examples = EXAMPLES,
                         .own = own,
                         .common = command->options,
                         .bwas_letters = BWAS_OTHER_LETTERS};
    const bool done = check_not_bwas_y(argc, argv, error) &&
                      parse_command_line(&usage, argc, argv, &files, error) &&
                      (files.help_shown || align_files(command, &usage, files, &flags, &options, error));
    header_options_free(&flags.header);
    buffer_free(&flags.read_sets);
    return done;
}
