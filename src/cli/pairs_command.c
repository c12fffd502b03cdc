#include <inttypes.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/messages.h"
#include "commands/pairs/pairs.h"

static const char PURPOSE[] =
    "Aligns pairs of sequences exactly. In a .seq file a '>' line is a target, and the\n"
    "'<' line after it the query. Two FASTA or FASTQ files pair up record by record,\n"
    "and a single target serves every query. Formats: tsv, wfa, paf, pretty, sam, bam.";

static const char EXAMPLES[] =
    "  wfagpu pairs pairs.seq > out.tsv\n"
    "  wfagpu pairs --edit --score-only targets.fa queries.fa\n"
    "  wfagpu pairs --mode infix -g 4,4,2,24,1 -o out.bam amplicon.fa reads.fq.gz\n";

/* In the order of their enums. */
static const char *const FORMATS[] = {"tsv", "wfa", "paf", "pretty", "sam", "bam", NULL};
static const char *const MODES[] = {"global", "infix", "overlap", "extend", NULL};

static bool parse_penalties(const char *text, void *value, Error *error) {
    wfagpu_pair_options *options = value;
    int32_t *const penalties[] = {&options->mismatch, &options->gap_open, &options->gap_extend,
                                  &options->gap_open2, &options->gap_extend2};
    const char *at = text;
    options->gap_open2 = options->gap_extend2 = 0;
    for (int count = 1; count <= 5 && *at >= '0' && *at <= '9'; count++) {
        char *end = NULL;
        *penalties[count - 1] = (int32_t)min64(strtol(at, &end, 10), INT32_MAX);
        if (!*end && count == 5 && options->gap_extend2 == 0)
            return fail(error, STATUS_BAD_INPUT, "the second gap extension penalty cannot be 0");
        if (!*end && (count == 3 || count == 5)) return true;
        if (*end != ',') break;
        at = end + 1;
    }
    return fail(error, STATUS_BAD_INPUT, "'%s' is not three or five numbers without signs, such as 4,6,2",
                text);
}

static bool parse_edit(const char *text, void *value, Error *error) {
    (void)text;
    return parse_penalties("1,0,1", value, error);
}

static bool parse_mode(const char *text, void *value, Error *error) {
    return parse_choice(text, MODES, value, error);
}

static bool parse_band(const char *text, void *value, Error *error) {
    return parse_number(text, value, error) &&
           (*(int *)value > 0 ||
            fail(error, STATUS_BAD_INPUT, "it must be 1 or more; leave it out for exact results"));
}

static bool check_options(const Usage *usage, Operands files, const PairsOptions *options, Error *error) {
    if (files.count < 1 || files.count > 2)
        fail(error, STATUS_BAD_INPUT, "pairs takes a .seq file, or a file of targets and one of queries");
    else if (options->aligning.score_only && options->format > FORMAT_WFA)
        fail(error, STATUS_BAD_INPUT, "%s needs the CIGAR, which --score-only leaves out",
             FORMATS[options->format]);
    else if (check_pair_options(&options->aligning, error)) return true;
    return fail_with_usage(usage, error);
}

static bool finish(const Command *command, const PairsReport *report, Error *error) {
    const wfagpu_work *work = &report->work;
    if (!command_commit(command, error,
                        "  \"pairs\": %" PRIu64 ",\n  \"tiers\": {\"narrow\": %" PRIu64 ", \"wide\": %" PRIu64
                        ", \"huge\": %" PRIu64 "},\n"
                        "  \"child_launches\": %" PRIu64
                        ",\n  \"seconds\": {\"all\": %.3f, \"aligning\": %.3f},\n",
                        report->pairs, work->narrow, work->wide, work->huge, work->child_launches,
                        report->seconds, report->aligning))
        return false;
    notice("aligned %" PRIu64 " pairs on the %s in %.1f s", report->pairs, command->devices->traits.name,
           report->seconds);
    return true;
}

static void show_pairs_done(uint64_t pairs, double share) { show_progress(pairs, "pairs", share); }

bool run_pairs(Command *command, int argc, char **argv, Error *error) {
    PairsOptions options = {.aligning = WFAGPU_PAIR_OPTIONS_DEFAULT,
                            .argc = command->argc,
                            .argv = command->argv,
                            .progress = show_pairs_done};
    wfagpu_pair_options *aligning = &options.aligning;
    int mode = WFAGPU_GLOBAL, launch = WFAGPU_CHILD_GRIDS, format = 0;
    bool score_only = false;
    const Option own[] = {
        {"penalties", 'g', "LIST", parse_penalties, aligning,
         "X,O,E or X,O,E,O2,E2 (default 4,6,2); a gap costs O + k*E"},
        {"edit", 0, NULL, parse_edit, aligning, "Edit distance: -g 1,0,1"},
        {"mode", 0, "NAME", parse_mode, &mode, "global (default), infix, overlap or extend"},
        {"match-score", 'A', "N", parse_number, &aligning->match_reward,
         "Reward for a match in overlap and extend (default 1)"},
        {"score-only", 0, NULL, parse_flag, &score_only, "Leave out the CIGAR"},
        {"max-penalty", 0, "N", parse_number, &aligning->max_penalty, "Print * for pairs that cost more"},
        {"band", 0, "N", parse_band, &aligning->band,
         "Keep N diagonals on each side of the furthest; not exact"},
        {"launch", 0, "NAME", parse_launch, &launch,
         "How huge pairs run: child (default), host or cooperative"},
        {0},
    };
    const Usage usage = {"pairs", "PAIRS.seq | TARGETS QUERIES", PURPOSE, EXAMPLES, own, command->options,
                         NULL};
    Operands files;
    if (!parse_command_line(&usage, argc, argv, &files, error)) return false;
    if (files.help_shown) return true;
    if (!command_choose_format(command, FORMATS, &format, error)) return false;
    aligning->mode = (wfagpu_mode)mode;
    aligning->launch = (wfagpu_launch)launch;
    aligning->score_only = score_only;
    options.format = (PairFormat)format;
    if (!check_options(&usage, files, &options, error) ||
        !command_open_files(command, (const char *const *)files.items, files.count, error) ||
        !command_open_device(command, error))
        return false;
    options.path = files.items[0];
    options.queries = files.count == 2 ? files.items[1] : NULL;
    options.threads = command->threads;
    options.level = command->level;
    options.temp_dir = command->temp_dir;
    options.batch_letters = command->batch_size;

    PairsReport report;
    return align_pair_files(&options, command->devices, command->output, &report, error) &&
           finish(command, &report, error);
}
