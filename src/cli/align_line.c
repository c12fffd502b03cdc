#include "cli/align_line.h"

#include <string.h>
#include <unistd.h>

#include "cli/align_assays.h"
#include "cli/align_report.h"
#include "cli/align_rna.h"
#include "cli/align_samples.h"
#include "cli/align_scores.h"
#include "cli/messages.h"
#include "cli/read_sets.h"
#include "commands/align/align.h"
#include "commands/align/alts.h"
#include "commands/align/bwa_index.h"

/* In the order of SamFormat, then PAF. */
static const char *const FORMATS[] = {"sam", "bam", "cram", "paf", NULL};
enum { FORMAT_PAF = SAM_CRAM + 1, SMALL_SORT_MEMORY = 1 << 20 };
enum { USUAL_UMI_EDITS = 1, USUAL_OPTICAL_DISTANCE = 100 }; /* as in UMI-tools and Picard */

static void show_reads_done(uint64_t reads, double share) { show_progress(reads, "reads", share); }

static void show_records_done(uint64_t records, double share) {
    show_progress(records, "sorted records written", share);
}

static void declare_options(AlignLine *line) {
    Command *command = line->command;
    AlignOptions *options = &line->options;
    RecordStyle *style = &options->style;
    ScoreOptions *scores = &options->map.scores;
    const Option own[] = {
        {"preset", 'x', "NAME", parse_preset, &line->preset,
         "Type of reads. auto takes sr for a read of up to 320 bases, or 1,000 if paired, and else map-ont. "
         "splice:sr is for short RNA reads, splice for long ones, and splice:hq for accurate long ones. "
         "ancient (from 25 bases) and mirna (from 16) align reads end to end. asm5, asm10 and asm20 are for "
         "assemblies of rising divergence. One of auto (default), sr, map-hifi, map-ont, map-pb, lr:hq, "
         "splice, splice:hq, splice:sr, ancient, mirna, asm5, asm10 or asm20"},
        {"bisulfite", 0, "[=KIND]", parse_bisulfite, &options->map.bisulfite,
         "The reads are converted (WGBS, RRBS or EM-seq); write methylation calls in XM. KIND is directional "
         "(default), pbat or non-directional"},
        {"circular", 0, "NAME,...", parse_circles, &options->circles,
         "Map across the origin of these contigs, and of those with TP:circular in -H"},
        {"read-group", 'R', "LINE", parse_read_group, &line->header,
         "Read group, such as '@RG\\tID:a\\tSM:s\\tPL:ILLUMINA'. With align and bwa mem it may be repeated, "
         "each time before the read files that it applies to"},
        {"header", 'H', "LINE", parse_header, &line->header,
         "Add LINE to the header if it starts with @; otherwise add the lines of that file"},
        {"comments", 'C', NULL, parse_flag, &options->keeps_comments,
         "Copy each FASTQ or FASTA comment to the read's records, as SAM tags"},
        {"copy-comments", 'y', NULL, parse_flag, &options->keeps_comments,
         "Copy each read's comment to its records, as SAM tags; the same as --comments"},
        {"interleaved", 'p', NULL, parse_flag, &options->interleaved,
         "READS is interleaved: neighbouring reads that share a name are a pair"},
        {"insert-size", 'I', "LIST", parse_insert_size, &options->insert_size,
         "MEAN[,SD[,MAX[,MIN]]] of the insert size; MAX and MIN bound a proper pair. SD defaults to MEAN/10, "
         "and the bounds to 4 SD from MEAN. Without -I, all are estimated from the first pairs"},
        {"skip-rescue", 'S', NULL, parse_flag, &options->map.skips_rescue,
         "Skip mate rescue, the search for a read near its mate's alignments"},
        {"skip-pairing", 'P', NULL, parse_flag, &options->map.skips_pairing,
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
        {"min-aligned", 0, "F", parse_threshold, &options->map.thresholds.aligned,
         "Leave a read unmapped if less than this fraction of its bases is aligned, even in a proper pair"},
        {"min-identity", 0, "F", parse_threshold, &options->map.thresholds.identity,
         "Leave a read unmapped if its identity is under this fraction, even in a proper pair. A gap counts "
         "as one difference"},
        {"alt", 0, "FILE", parse_path, &options->alts,
         "File whose first column names the ALT contigs (default: REF.alt, if it exists)"},
        {"ignore-alt", 'j', NULL, parse_flag, &options->ignores_alts,
         "Treat ALT contigs as part of the primary assembly"},
        {"annotation", 0, "FILE", parse_path, &options->annotation,
         "With a splice preset: the known transcripts, as GTF, GFF3 or BED12"},
        {"max-intron", 0, "N", parse_max_intron, &options->map.max_intron,
         "With a splice preset: the longest intron to look for (default: 1M)"},
        {"junctions", 0, "FILE", parse_path, &command->sides[JUNCTIONS_OUTPUT].path,
         "With a splice preset: write the splice junctions and their read counts, as STAR's SJ.out.tab"},
        {"gene-counts", 0, "FILE", parse_path, &command->sides[GENE_COUNTS_OUTPUT].path,
         "With --annotation: write the reads per gene for each strandedness, as STAR's ReadsPerGene.out.tab"},
        {"transcriptome", 0, "FILE", parse_path, &command->sides[TRANSCRIPTOME_OUTPUT].path,
         "With --annotation: write the alignments to transcripts as BAM, for RSEM or Salmon"},
        {"secondary", 0, "N", parse_secondaries, &line->secondaries,
         "Write up to N secondary records for a read, in place of the XA tag; each needs 80% of the best "
         "score. yes means 5; no means 0, even with -a (default: 0). Under a splice preset they must be as "
         "good as the primary (default: 10)"},
        {"all", 0, NULL, parse_flag, &options->map.all_secondaries,
         "Write a secondary record for every alignment found with at least half the best score"},
        {"all-if-short", 'a', NULL, parse_flag, &line->letter_a,
         "As bwa's -a: the same as --all. With a long-read preset it does nothing, so that minimap2's -ax "
         "map-ont works"},
        {"soft-clip", 'Y', NULL, parse_flag, &style->soft_clips,
         "Soft-clip supplementary records (default: hard-clip them)"},
        {"splits-secondary", 'M', NULL, parse_flag, &style->supplementary_as_secondary,
         "Flag the shorter parts of a split read as secondary, not supplementary"},
        {"five-prime", '5', NULL, parse_flag, &style->five_prime_first,
         "For a split read, make the alignment nearest the 5' end primary; implies -q"},
        {"keep-mapq", 'q', NULL, parse_flag, &style->keeps_supplementary_mapq,
         "Let a short read's supplementary records have a higher MAPQ than its primary"},
        {"eqx", 0, NULL, parse_flag, &options->map.eqx, "Write = and X in place of M in CIGARs"},
        {"MD", 0, NULL, parse_flag, &style->md_in_paf, "Write the MD tag in PAF too; SAM always has it"},
        {"cs", 0, "[=long]", parse_cs, &style->cs,
         "Write minimap2's cs tag. With long, it spells out the matching bases"},
        {"mapped-only", 0, NULL, parse_flag, &style->mapped_only,
         "Leave out unmapped reads, except those whose mate is mapped"},
        {"unmapped", 0, "R1[,R2]", parse_path, &line->names.unmapped,
         "Also write unmapped reads, and pairs with both mates unmapped, as FASTQ: to two files, or "
         "interleaved to one. A name that ends in .gz, .zst, .bz2 or .xz gets that compression"},
        {"sort", 0, NULL, parse_flag, &style->sorted,
         "Sort by coordinate, and index a BAM or CRAM file given by -o"},
        {"mark-duplicates", 0, NULL, parse_flag, &options->marks_duplicates,
         "Flag duplicates as Picard MarkDuplicates does; implies --sort"},
        {"umi", 0, "name|TAG", parse_umi_source, options,
         "Mark duplicates by position and UMI, and number the molecules in MI. The UMI is at the end of the "
         "read's name, or in a tag such as RX. Implies --mark-duplicates"},
        {"umi-edits", 0, "N", parse_umi_edits, &options->umi_edits,
         "Merge a UMI into a commoner one with up to N substitutions: 0 to 3 (default: 1)"},
        {"metrics", 0, "PREFIX", parse_path, &line->names.metrics,
         "Write QC for MultiQC: PREFIX.flagstat, .idxstats and .insert_size_metrics; when sorting, "
         "mosdepth's two summaries; and when marking, .duplicate_metrics"},
        {"optical-distance", 0, "N", parse_number, &options->optical_distance,
         "With --metrics: the most pixels between optical duplicates (default: 100; Picard advises 2500 for "
         "patterned flow cells)"},
        {"sort-memory", 0, "SIZE", parse_memory, &options->sort_memory,
         "Memory for sorting, such as 8G; the rest goes to temporary files (default: half of the free "
         "memory)"},
        {"explain", 0, "NAME", parse_word, &options->explained,
         "While mapping all reads, print to standard error the seeds, candidate alignments and MAPQ terms of "
         "the read whose QNAME is NAME"},
        {"verbosity", 'v', "N", parse_verbosity, &command->verbosity,
         "Messages to print: 1 errors, 2 warnings too, 3 progress and summary too (default)"},
        {0},
    };
    _Static_assert(sizeof own == sizeof line->table, "ALIGN_OPTION_COUNT is wrong");
    memcpy(line->table, own, sizeof own);
}

void align_line_start(AlignLine *line, Command *command) {
    *line = (AlignLine){.command = command,
                        .options = {.umi_edits = NOT_GIVEN,
                                    .optical_distance = NOT_GIVEN,
                                    .argc = command->argc,
                                    .argv = command->argv,
                                    .notify = notice,
                                    .show_explanation = show_text,
                                    .progress = show_reads_done,
                                    .sort_progress = show_records_done},
                        .secondaries = NOT_GIVEN,
                        .header.operands = &line->files};
    declare_options(line);
}

void align_line_free(AlignLine *line) {
    header_options_free(&line->header);
    buffer_free(&line->read_sets);
    sample_list_free(&line->samples);
}

static void settle_options(AlignLine *line, int format) {
    const Command *command = line->command;
    AlignOptions *options = &line->options;
    RecordStyle *style = &options->style;
    options->map.preset = (Preset)line->preset;
    options->map.secondaries = max32(line->secondaries, 0);
    options->map.all_secondaries &= line->secondaries != 0;
    options->header_lines = text_in_buffer(&line->header.lines);
    options->threads = command->threads;
    options->batch_bases = command->batch_size;
    options->level = command->level;
    options->temp_dir = command->temp_dir;
    style->paf = format == FORMAT_PAF;
    style->format = style->paf ? SAM_TEXT : (SamFormat)format;
    style->spliced = is_spliced(options->map.preset);
    style->brief_entries = is_for_assemblies(options->map.preset);
    style->bare_secondaries |= style->brief_entries;
    style->secondary_records = options->map.all_secondaries || options->map.secondaries > 0 ||
                               (style->spliced && line->secondaries == NOT_GIVEN);
    style->keeps_supplementary_mapq |= style->five_prime_first;
    options->marks_duplicates |= style->umi != UMI_NONE;
    options->keeps_comments |= style->umi == UMI_IN_TAG;
    style->sorted |= options->marks_duplicates;
}

static bool take_operands(AlignLine *line, Error *error) {
    AlignOptions *options = &line->options;
    if (line->read_sets.size == 0 &&
        !take_read_sets(line->files, &line->header, &line->read_sets, options, error))
        return false;
    const char *given = line->files.items[0];
    options->read_sets = (const ReadSet *)line->read_sets.data;
    options->read_set_count = (int)(line->read_sets.size / sizeof(ReadSet));
    options->reference_is_bwa_prefix =
        (line->prefers_bwa_index || access(given, F_OK) != 0) && find_bwa_index(given, line->bwa_prefix);
    options->reference = options->reference_is_bwa_prefix ? line->bwa_prefix : given;
    return true;
}

static bool check_format(const AlignOptions *options, Error *error) {
    if (options->map.eqx && options->style.format == SAM_CRAM)
        return fail(error, STATUS_BAD_INPUT, "CRAM keeps = and X as M; leave out --eqx, or write BAM");
    return !(options->style.paf && options->style.sorted) ||
           fail(error, STATUS_BAD_INPUT, "PAF cannot be sorted, and has no duplicate marks; write BAM");
}

static bool check_inputs(AlignLine *line, const char *const *inputs, int count, Error *error) {
    return command_check_files(line->command, inputs, count, error) &&
           (!names_samples(line->command) ||
            sample_list_build(&line->samples, line->command, &line->options, inputs, count, error));
}

static bool add_inputs(Buffer *inputs, const char *const *paths, int count, Error *error) {
    return buffer_append(inputs, paths, (size_t)count * sizeof *paths, error);
}

static bool check_files_and_samples(AlignLine *line, Error *error) {
    const AlignOptions *options = &line->options;
    char beside[PATH_MAX], in_index[BWA_FILES][PATH_MAX];
    const char *alts = alt_list_path(options, beside), *of_reference[BWA_FILES] = {options->reference};
    for (int file = 0; options->reference_is_bwa_prefix && file < BWA_FILES; file++)
        of_reference[file] = bwa_file_path(options->reference, (BwaFile)file, in_index[file]);
    Buffer inputs = {0};
    line->command->writes_index = options->style.sorted;
    bool good = add_inputs(&inputs, of_reference, options->reference_is_bwa_prefix ? BWA_FILES : 1, error);
    /* A FASTA file beside the index is not read, but must not be replaced either. */
    if (options->reference_is_bwa_prefix && access(line->files.items[0], R_OK) == 0)
        good = good && add_inputs(&inputs, (const char *const *)line->files.items, 1, error);
    good = good &&
           add_inputs(&inputs, (const char *const *)line->files.items + 1, line->files.count - 1, error) &&
           add_inputs(&inputs, line->header.files, line->header.file_count, error) &&
           add_inputs(&inputs, &options->annotation, options->annotation != NULL, error) &&
           add_inputs(&inputs, &alts, alts != NULL, error) &&
           check_inputs(line, (const char *const *)inputs.data, (int)(inputs.size / sizeof(char *)), error);
    buffer_free(&inputs);
    return good;
}

static void warn_of_options(const AlignLine *line, const Usage *usage) {
    const AlignOptions *options = &line->options;
    if (line->advice) notice("warning: %s", line->advice);
    if (line->files.ignored[0])
        notice("ignoring%s, which only tune%s how %s works", line->files.ignored,
               strchr(line->files.ignored + 1, ' ') ? "" : "s", usage->name);
    for (const ReadSet *set = options->read_sets; set < options->read_sets + options->read_set_count; set++)
        if (options->interleaved && set->mates && strcmp(set->mates, "-") != 0)
            notice("warning: -p takes both mates from %s, and ignores %s", set->reads, set->mates);
    if (options->style.spliced && options->insert_size.std_dev > 0)
        notice("warning: -I does nothing under a splice preset, since introns may lie between mates");
    if (options->umi_edits != NOT_GIVEN && options->style.umi == UMI_NONE)
        notice("warning: --umi-edits does nothing without --umi");
    if (options->optical_distance != NOT_GIVEN && !(line->names.metrics && options->marks_duplicates))
        notice("warning: --optical-distance does nothing without --metrics and --mark-duplicates");
    if (options->sort_memory > 0 && !options->style.sorted)
        notice("warning: --sort-memory does nothing without --sort or --mark-duplicates");
    else if (options->sort_memory > 0 && options->sort_memory < SMALL_SORT_MEMORY)
        notice("warning: --sort-memory is only %zu bytes, which is slow; give it as 500M or 8G",
               options->sort_memory);
}

static bool align_to_one_output(Command *command, AlignOptions *options, Error *error) {
    AlignReport report;
    take_side_outputs(command, options);
    if (!align(options, command->devices, command->output, &report, error) ||
        !commit_alignment(command, options, &report, error))
        return false;
    summarise_alignment(command, options, &report);
    return true;
}

bool align_line_run(AlignLine *line, const Usage *usage, Error *error) {
    Command *command = line->command;
    AlignOptions *options = &line->options;
    int format = 0;
    if (!command_choose_format(command, FORMATS, &format, error)) return false;
    settle_options(line, format);
    if (!take_operands(line, error) || !check_scores(&options->map, error) ||
        !name_side_outputs(command, &line->names, options, error) ||
        !check_rna_options(command, options, error) || !check_assay_options(options, error))
        return fail_with_usage(usage, error);
    if (!check_format(options, error) || !check_files_and_samples(line, error) ||
        (line->samples.count == 0 && !command_open_outputs(command, error)) ||
        !command_open_device(command, error))
        return false;
    warn_of_options(line, usage);
    warn_of_scores(&options->map);
    if (options->umi_edits == NOT_GIVEN) options->umi_edits = USUAL_UMI_EDITS;
    if (options->optical_distance == NOT_GIVEN) options->optical_distance = USUAL_OPTICAL_DISTANCE;
    return line->samples.count > 0 ? align_samples(command, options, &line->samples, error)
                                   : align_to_one_output(command, options, error);
}
