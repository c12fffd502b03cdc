/* `wfagpu bwa mem`: the command line of bwa mem 0.7.18, which bwa-mem2 shares. */
#include <stdio.h>

#include "cli/align_line.h"

static const char PURPOSE[] =
    "Maps reads as `wfagpu align` does, with the options of bwa mem and bwa-mem2. PREFIX is a FASTA\n"
    "file, or the prefix of an index, of which only the sequences are read. The long options of\n"
    "`wfagpu align` work here too. Options that only tune bwa's heuristics or memory are ignored.";

static const char EXAMPLES[] = "  wfagpu bwa mem -K 100000000 -Y ref.fa r1.fq.gz r2.fq.gz > out.sam\n"
                               "  wfagpu bwa mem --mark-duplicates -o out.bam index/ref r1.fq.gz r2.fq.gz\n";

static const Option IGNORED[] = {
    {.letter = '1'},
    {.letter = 'c', .value_name = "N"},
    {.letter = 'd', .value_name = "N"},
    {.letter = 'D', .value_name = "F"},
    {.letter = 'G', .value_name = "N"},
    {.letter = 'k', .value_name = "N"},
    {.letter = 'K', .value_name = "N"},
    {.letter = 'm', .value_name = "N"},
    {.letter = 'N', .value_name = "N"},
    {.letter = 'Q', .value_name = "N"},
    {.letter = 'r', .value_name = "F"},
    {.letter = 's', .value_name = "N"},
    {.letter = 'w', .value_name = "N"},
    {.letter = 'W', .value_name = "N"},
    {.letter = 'X', .value_name = "F"},
    {.letter = 'y', .value_name = "N"},
    {0},
};

static const Option REFUSED[] = {
    {.letter = 'u', .help = "there is no XB tag, only XA"},
    {.letter = 'V', .help = "there is no XR tag"},
    {0},
};

static bool parse_read_type(const char *text, void *value, Error *error) {
    static const char *const TYPES[] = {"pacbio", "pbref", "ont2d", NULL};
    static const Preset PRESETS[] = {PRESET_PACBIO, PRESET_PACBIO, PRESET_ONT};
    int type = 0;
    if (strcmp(text, "intractg") == 0)
        return fail(error, STATUS_BAD_INPUT, "intractg is refused: for contigs, use `wfagpu align -x asm5`");
    if (!parse_choice(text, TYPES, &type, error)) return false;
    *(int *)value = PRESETS[type];
    return true;
}

static bool run_mem(Command *command, int argc, char **argv, Error *error) {
    AlignLine line;
    align_line_start(&line, command);
    MapOptions *map = &line.options.map;
    const Option honoured[] = {
        {NULL, 'x', "TYPE", parse_read_type, &line.preset,
         "Type of long reads: pacbio or ont2d, which get the scores of map-pb and map-ont"},
        {NULL, 'a', NULL, parse_flag, &map->all_secondaries,
         "Write a secondary record for every alignment found with at least half the best score"},
        {NULL, 'h', "N[,N]", parse_scores, &map->most_in_xa,
         "List suboptimal alignments in XA if a read has at most N (default: 5). The second number is not "
         "used"},
        {NULL, 'z', "F", parse_share, &map->secondary_percent,
         "Fraction of the best score that an alignment in XA needs (default: 0.8)"},
        {NULL, 'U', "N", parse_score, &map->scores.unpaired,
         "Penalty for mates that are not a proper pair (default: 17)"},
        {NULL, 'f', "FILE", parse_path, &command->output_path, "The same as -o"},
        {0},
    };
    const Dialect dialect = {honoured, IGNORED, REFUSED, .shared_letters = "5ABCEHIjLMoOpPqRStTvY"};
    const Usage usage = {.name = "bwa mem",
                         .operands = "PREFIX READS [MATES]",
                         .purpose = PURPOSE,
                         .examples = EXAMPLES,
                         .own = line.table,
                         .common = command->options,
                         .dialect = &dialect};
    line.prefers_bwa_index = line.options.style.bare_secondaries = map->least_holds_for_long_reads = true;
    const bool done = parse_command_line(&usage, argc, argv, &line.files, error) &&
                      (line.files.help_shown || align_line_run(&line, &usage, error));
    align_line_free(&line);
    return done;
}

/* Pipelines take bwa's version from between two labels that it prints when given no command, and bwa-mem2's
 * from `version`. */
bool run_bwa(Command *command, int argc, char **argv, Error *error) {
    if (argc < 2) {
        fputs("Version: " VERSION_AS_PEER "\nContact: see wfagpu's manual\n", stderr);
        return fail(error, STATUS_BAD_INPUT, "bwa needs a command; see `wfagpu bwa mem --help`");
    }
    if (strcmp(argv[1], "mem") == 0) return run_mem(command, argc - 1, argv + 1, error);
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return run_mem(command, 2, (char *[]){argv[0], "--help", NULL}, error);
    if (strcmp(argv[1], "version") == 0) return puts(VERSION_AS_PEER), true;
    return fail(
        error, STATUS_BAD_INPUT,
        "of bwa's commands there is only mem, not '%s'; it needs no index, and takes a FASTA file as PREFIX",
        argv[1]);
}
