#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/messages.h"
#include "commands/search/search.h"

static const char PURPOSE[] =
    "Finds every occurrence (hit) of many fixed strings in each TEXT file, overlapping hits too.\n"
    "PATTERNS is FASTA, or has one pattern on each line. Formats: bed, sam, bam.\n"
    "\n"
    "Kinds:\n"
    "  auto         Read FASTA, FASTQ, BAM and CRAM as sequence, and any other file as text\n"
    "  sequence     Search each record's sequence; each file is guessed to be nucleotides or protein\n"
    "  nucleotides  Search both strands of each record, ignoring case; patterns may use IUPAC codes\n"
    "  protein      Search each record's letters literally, ignoring case\n"
    "  text         Search the file's bytes, after decompressing it if it is compressed\n"
    "  bytes        Search the file's bytes as stored, even if it is compressed\n"
    "\n"
    "Launches:\n"
    "Where hundreds of patterns may match at one position, a GPU checks them in a separate step.\n"
    "The option --launch chooses how that step starts. It changes only the speed.\n"
    "  child        A GPU kernel launches the step (CUDA dynamic parallelism)\n"
    "  host         The CPU launches the step\n"
    "  cooperative  One cooperative CUDA kernel both plans and runs the step";

static const char EXAMPLES[] = "  wfagpu search primers.fa genome.fa.gz > hits.bed\n"
                               "  wfagpu search --pam NGG -m 3 guides.txt genome.fa\n"
                               "  wfagpu search -e 4 --alignment barcodes.fa nanopore.fq.gz\n"
                               "  wfagpu search --records -v -p adapters.txt interleaved.fq.gz > clean.fq\n"
                               "  wfagpu search --lines -n words.txt book.txt\n"
                               "  wfagpu search --hex -c signatures.txt disk.img\n";

/* These are in the order of Showing and ReadAs. */
static const char *const FORMATS[] = {"bed", "sam", "bam", NULL};
static const char *const KINDS[] = {"auto", "sequence", "text", "bytes", "nucleotides", "protein", NULL};

static const double SUMMARY_SECONDS = 2; /* a shorter search is as silent as grep */

/* Command-line flags that apply_flags() combines into SearchOptions. */
typedef struct {
    int as, launch, format;
    bool ignore_case, forward_only, hex, pattern_lines, count, list_files, quit, lines, records;
} Flags;

static bool parse_kind(const char *text, void *value, Error *error) {
    return parse_choice(text, KINDS, value, error);
}

static bool take_pam(const char *text, bool before, wfagpu_search_options *matching, Error *error) {
    if (matching->pam[0] && matching->pam_before != before)
        return fail(error, STATUS_BAD_INPUT, "give --pam or --pam-before, not both");
    if (matching->pam[0])
        notice("warning: only the last PAM counts; IUPAC codes give several, as NRG gives NAG and NGG");
    matching->pam_before = before;
    const size_t length = strspn(text, "ACGTURYSWKMBDHVNacgturyswkmbdhvn");
    if (text[length] || length == 0 || length >= sizeof matching->pam)
        return fail(error, STATUS_BAD_INPUT, "'%s' is not 1 to %zu nucleotides, such as %s", text,
                    sizeof matching->pam - 1, before ? "TTTV" : "NGG");
    memcpy(matching->pam, text, length + 1);
    return true;
}

static bool parse_pam(const char *text, void *value, Error *error) {
    return take_pam(text, false, value, error);
}
static bool parse_pam_before(const char *text, void *value, Error *error) {
    return take_pam(text, true, value, error);
}

static bool parse_edits(const char *text, void *value, Error *error) {
    return parse_within(text, 0, WFAGPU_MAX_EDITS, value, error);
}

static bool parse_bulges(const char *text, void *value, Error *error) {
    wfagpu_search_options *matching = value;
    char dna[8];
    const size_t digits = strcspn(text, ",");
    if (!text[digits] || digits >= sizeof dna || strchr(text + digits + 1, ','))
        return fail(error, STATUS_BAD_INPUT, "'%s' is not DNA,RNA, such as 1,1", text);
    snprintf(dna, sizeof dna, "%.*s", (int)digits, text);
    return parse_edits(dna, &matching->dna_bulge, error) &&
           parse_edits(text + digits + 1, &matching->rna_bulge, error);
}

static const char *conflict_in_matching(const wfagpu_search_options *matching) {
    const bool bulges = asks_for_bulges(matching);
    if (matching->edits > 0 && matching->mismatches > 0)
        return "-e counts substitutions too; give -e or -m, not both";
    if (matching->edits > 0 && bulges) return "--bulges goes with -m; -e allows any gaps already";
    return bulges && !matching->pam[0] ? "--bulges needs --pam or --pam-before" : NULL;
}

static const char *conflict_in(const Flags *flags, const SearchOptions *options) {
    const bool selects = flags->lines || flags->records,
               brief = flags->count || flags->list_files || flags->quit;
    if (options->file_count < 1)
        return "search takes a file of patterns and one or more files to search; - is standard input";
    if (flags->lines && flags->records) return "give --lines or --records, not both";
    if (flags->count && (selects || flags->list_files))
        return "-c counts each pattern's hits, and goes with none of --lines, --records and -l";
    if (options->inverted && !selects) return "-v needs --lines or --records";
    if (options->with_line_numbers && !flags->lines) return "-n needs --lines";
    if (options->interleaved && !flags->records) return "-p needs --records";
    if (flags->records && !brief && (options->file_count > 1 || options->with_file_names))
        return "--records takes one file, and no -H";
    if (wants_text(options) && (wants_sequence(options) || options->matching.pam[0]))
        return "--hex, --lines, --as text and --as bytes do not go with options for sequence";
    if (flags->format != SHOW_ALL && (selects || brief || wants_text(options) || options->with_file_names))
        return "SAM and BAM hold hits in sequence, and go with none of -c, -l, -q, -H, --lines and --records";
    if (options->with_alignments && (selects || brief || flags->format != SHOW_ALL))
        return "--alignment adds columns to BED, and goes with no other output";
    return conflict_in_matching(&options->matching);
}

static void apply_flags(const Flags *flags, SearchOptions *options) {
    options->as = flags->hex && flags->as == AS_AUTO ? AS_BYTES : (ReadAs)flags->as;
    options->syntax = flags->hex                             ? PATTERNS_HEX
                      : flags->lines || flags->pattern_lines ? PATTERNS_LINES
                                                             : PATTERNS_LINES_OR_FASTA;
    options->selection = flags->lines ? SELECT_LINES : flags->records ? SELECT_RECORDS : SELECT_HITS;
    options->showing = flags->quit         ? SHOW_NOTHING
                       : flags->list_files ? SHOW_FILES
                       : flags->count      ? SHOW_COUNTS
                                           : (Showing)flags->format;
    options->matching.ignore_case = flags->ignore_case;
    options->matching.forward_only = flags->forward_only;
    options->matching.launch = (wfagpu_launch)flags->launch;
}

static bool finish(Command *command, const SearchOptions *options, const SearchReport *report, Error *error) {
    if (!command_commit(command, error,
                        "  \"letters\": %" PRIu64 ",\n  \"child_launches\": %" PRIu64
                        ",\n  \"seconds\": {\"preparing\": %.3f, \"searching\": %.3f},\n",
                        report->letters, report->child_launches, report->preparing, report->searching))
        return false;
    command->found_nothing = options->showing == SHOW_NOTHING && !report->found;
    if (report->searching >= SUMMARY_SECONDS && options->showing != SHOW_NOTHING)
        notice("searched %" PRIu64 " letters on the %s in %.1f s", report->letters,
               command->devices->traits.name, report->searching);
    return true;
}

static bool search_on_device(Command *command, const SearchOptions *options, Error *error) {
    SearchReport report;
    bool small = false;
    Search *search = search_open(options, error);
    bool done = search && (command->device_choice.count > 0 || search_is_small(search, &small, error));
    if (small) command->device_choice = (DeviceChoice){{DEVICE_CPU}, 1};
    done = done && command_open_device(command, error) &&
           search_run(search, command->devices, command->output, &report, error);
    search_close(search);
    return done && finish(command, options, &report, error);
}

static void show_letters_done(uint64_t letters, double share) { show_progress(letters, "letters", share); }

bool run_search(Command *command, int argc, char **argv, Error *error) {
    SearchOptions options = {.matching = WFAGPU_SEARCH_OPTIONS_DEFAULT,
                             .argc = command->argc,
                             .argv = command->argv,
                             .notify = notice,
                             .progress = show_letters_done};
    Flags flags = {0};
    const Option own[] = {
        {"as", 0, "KIND", parse_kind, &flags.as,
         "Kind of TEXT: auto (default), sequence, nucleotides, protein, text or bytes"},
        {"mismatches", 'm', "K", parse_number, &options.matching.mismatches,
         "Allow up to K substitutions in a hit, but no gaps (default 0)"},
        {"edits", 'e', "K", parse_edits, &options.matching.edits,
         "Allow up to K substitutions, insertions and deletions in a hit. Of alignments that end within K "
         "letters of each other, only those with the fewest edits are printed"},
        {"pam", 0, "BASES", parse_pam, &options.matching,
         "Require this CRISPR PAM, such as NGG, just after each pattern. It must match exactly, and is part "
         "of the hit"},
        {"pam-before", 0, "BASES", parse_pam_before, &options.matching,
         "Require a PAM just before each pattern instead, such as Cas12a's TTTV"},
        {"bulges", 0, "DNA,RNA", parse_bulges, &options.matching,
         "With -m and a PAM, also find sites with one DNA or RNA bulge of up to so many bases"},
        {"alignment", 0, NULL, parse_flag, &options.with_alignments,
         "Add two columns to BED: the matched letters, as the pattern's strand reads them, and a CIGAR"},
        {"ignore-case", 'i', NULL, parse_flag, &flags.ignore_case,
         "Ignore ASCII case in text and bytes; sequence always ignores case"},
        {"forward-only", 'P', NULL, parse_flag, &flags.forward_only,
         "Search only the forward strand of nucleotides"},
        {"hex", 0, NULL, parse_flag, &flags.hex,
         "Read patterns as hexadecimal bytes; the default kind becomes bytes"},
        {"pattern-lines", 0, NULL, parse_flag, &flags.pattern_lines,
         "Read one pattern from each line, even if PATTERNS starts with >"},
        {"count", 'c', NULL, parse_flag, &flags.count,
         "Print each pattern and its number of hits, instead of the hits"},
        {"with-filename", 'H', NULL, parse_flag, &options.with_file_names,
         "Add the file's name to each output line; with -c, count per file"},
        {"files-with-matches", 'l', NULL, parse_flag, &flags.list_files,
         "Print only the names of files with a hit"},
        {"first-hit", 'q', NULL, parse_flag, &flags.quit,
         "Print nothing; exit with 0 at the first hit, or 1 if there is none"},
        {"lines", 0, NULL, parse_flag, &flags.lines,
         "Print each line of text that has a hit, as grep -F does"},
        {"line-number", 'n', NULL, parse_flag, &options.with_line_numbers,
         "With --lines, print each line's number before it"},
        {"records", 0, NULL, parse_flag, &flags.records, "Print each FASTA or FASTQ record that has a hit"},
        {"interleaved", 'p', NULL, parse_flag, &options.interleaved,
         "With --records, count a hit in one interleaved mate for both mates"},
        {"invert-match", 'v', NULL, parse_flag, &options.inverted,
         "With --lines or --records, print the lines or records with no hit"},
        {"launch", 0, "NAME", parse_launch, &flags.launch,
         "GPU kernel launch method: child (default), host or cooperative"},
        {0},
    };
    const Usage usage = {.name = "search",
                         .operands = "PATTERNS TEXT...",
                         .purpose = PURPOSE,
                         .examples = EXAMPLES,
                         .own = own,
                         .common = command->options};
    Operands files;
    if (!parse_command_line(&usage, argc, argv, &files, error)) return false;
    if (files.help_shown) return true;
    if (!command_choose_format(command, FORMATS, &flags.format, error)) return false;
    options.files = (const char *const *)files.items + 1;
    options.file_count = files.count - 1;
    apply_flags(&flags, &options);
    const char *conflict = conflict_in(&flags, &options);
    if (conflict) return set_error(error, STATUS_BAD_INPUT, "%s", conflict), fail_with_usage(&usage, error);
    options.patterns = files.items[0];
    options.threads = command->threads;
    options.level = command->level;
    options.temp_dir = command->temp_dir;
    options.batch_size = command->batch_size;
    command->copies_input = flags.lines || flags.records;
    return command_open_files(command, (const char *const *)files.items, files.count, error) &&
           search_on_device(command, &options, error);
}
