/* `wfagpu minimap2`: the command line of minimap2 2.30. */
#include <stdio.h>
#include <strings.h>

#include "cli/align_line.h"
#include "cli/align_rna.h"
#include "cli/align_scores.h"
#include "cli/minimap2_options.h"

static const char PURPOSE[] =
    "Maps reads as `wfagpu align` does, with the options of minimap2. TARGET is FASTA, FASTQ or an .mmi\n"
    "file, of which only the sequences are read. Under -x sr and splice:sr two QUERY files are mates;\n"
    "otherwise each is mapped in turn. The output is PAF, or with -a SAM. The long options of\n"
    "`wfagpu align` work here too. Options that only tune minimap2's heuristics or memory are ignored.";

static const char EXAMPLES[] = "  wfagpu minimap2 -ax map-ont ref.mmi reads.fq.gz > out.sam\n"
                               "  wfagpu minimap2 --cs -x map-hifi ref.fa reads.fq.gz > out.paf\n"
                               "  wfagpu minimap2 -ax sr --sort -o out.bam ref.fa r1.fq.gz r2.fq.gz\n";

/* minimap2's scores for -x sr are twice bwa's. Its least score is 40, but it also wants a chain of seeds,
 * which chance matches of 20 bases lack. bwa's least score keeps those out here. */
static const ScoreOptions SHORT_READ_SCORES = {.match = {1, {2, 2}},
                                               .mismatch = {1, {8, 8}},
                                               .open = {1, {12, 12}},
                                               .extend = {1, {2, 2}},
                                               .clip = {1, {10, 10}},
                                               .least = {1, {60, 60}}};

typedef enum { ANSWER_NONE, ANSWER_NO, ANSWER_YES } Answer;

typedef struct {
    AlignLine line;
    bool sam, shows_version, secondary_bases, always_so;
    int most_secondaries;
    int secondaries, fragments; /* each an Answer */
    const char *junction_bed;
    GivenScore least_matches;
    GivenScore open, extend; /* of the first gap piece, and of the second */
} Minimap2Line;

static bool parse_minimap2_preset(const char *text, void *value, Error *error) {
    static const char *const NAMES[] = {"map-ont",   "lr",   "map-pb", "map10k", "map-hifi", "map-ccs",
                                        "lr:hq",     "sr",   "short",  "splice", "cdna",     "splice:hq",
                                        "splice:sr", "asm5", "asm10",  "asm20",  NULL};
    static const Preset PRESETS[] = {
        PRESET_ONT,          PRESET_ONT,    PRESET_PACBIO,        PRESET_PACBIO,
        PRESET_HIFI,         PRESET_HIFI,   PRESET_ACCURATE_LONG, PRESET_SHORT,
        PRESET_SHORT,        PRESET_SPLICE, PRESET_SPLICE,        PRESET_SPLICE_ACCURATE,
        PRESET_SPLICE_SHORT, PRESET_ASM5,   PRESET_ASM10,         PRESET_ASM20};
    static const struct {
        const char *start, *purpose;
    } LACKING[] = {{"lr:hqae", "reads on their own assembly"},
                   {"ava-", "all-against-all overlaps"},
                   {"map-iclr", "Illumina's long reads"}};
    int choice = 0;
    for (size_t i = 0; i < sizeof LACKING / sizeof *LACKING; i++)
        if (starts_with(text_of(text), LACKING[i].start))
            return fail(error, STATUS_BAD_INPUT, "%s is refused: there is no preset for %s", text,
                        LACKING[i].purpose);
    if (!parse_choice(text, NAMES, &choice, error)) return false;
    *(int *)value = PRESETS[choice];
    return true;
}

static bool parse_answer(const char *text, void *value, Error *error) {
    static const char *const ANSWERS[] = {"no", "yes", "n", "y", NULL};
    int choice = 0;
    if (!parse_choice(text, ANSWERS, &choice, error)) return false;
    *(int *)value = choice % 2 ? ANSWER_YES : ANSWER_NO;
    return true;
}

/* With no text, this is --no-pairing. */
static bool parse_pairing(const char *text, void *value, Error *error) {
    static const char *const KINDS[] = {"no", "weak", "strong", NULL};
    MapOptions *map = value;
    int kind = 0;
    if (text && !parse_choice(text, KINDS, &kind, error)) return false;
    map->skips_pairing = map->skips_rescue = kind == 0;
    return true;
}

static bool parse_long_cs(const char *text, void *value, Error *error) {
    (void)text;
    return parse_cs("long", value, error);
}

static GivenScore first_of(GivenScore given) {
    return (GivenScore){given.count > 0, {given.values[0], given.values[0]}};
}
static GivenScore or_else(GivenScore given, GivenScore usual) { return given.count > 0 ? given : usual; }

/* One value of -O or -E is for both gap pieces. Short reads have only the first, and under the splice presets
 * minimap2's second is the intron. */
static void settle_scores(Minimap2Line *own) {
    ScoreOptions *scores = &own->line.options.map.scores;
    const Preset preset = (Preset)own->line.preset;
    scores->open = or_else(first_of(own->open), scores->open);
    scores->extend = or_else(first_of(own->extend), scores->extend);
    own->line.options.map.least_holds_for_pairs = own->line.options.map.least_holds_for_long_reads =
        scores->least.count > 0;
    if (is_spliced(preset)) return;
    if (!is_for_long_reads(preset)) {
        *scores = (ScoreOptions){.match = or_else(scores->match, SHORT_READ_SCORES.match),
                                 .mismatch = or_else(scores->mismatch, SHORT_READ_SCORES.mismatch),
                                 .open = or_else(scores->open, SHORT_READ_SCORES.open),
                                 .extend = or_else(scores->extend, SHORT_READ_SCORES.extend),
                                 .clip = or_else(scores->clip, SHORT_READ_SCORES.clip),
                                 .least = or_else(scores->least, SHORT_READ_SCORES.least),
                                 .long_gap = scores->long_gap};
    } else if (own->open.count > 0 || own->extend.count > 0) {
        const Gap usual = mapper_for(&(MapOptions){.preset = preset}).long_scoring.long_gap;
        scores->long_gap = (GivenScore){2,
                                        {own->open.count > 0 ? own->open.values[1] : usual.open,
                                         own->extend.count > 0 ? own->extend.values[1] : usual.extend}};
    }
}

/* minimap2's chain score counts matching bases, so -m can only raise the least score. */
static void settle_least_matches(Minimap2Line *own) {
    MapOptions *map = &own->line.options.map;
    map->preset = (Preset)own->line.preset;
    if (own->least_matches.count == 0 || !check_scores(map, &(Error){0})) return;
    const Mapper mapper = mapper_for(map);
    const bool for_long = is_for_long_reads(map->preset);
    const int64_t least =
        (int64_t)own->least_matches.values[0] * (for_long ? mapper.long_scoring : mapper.scoring).match;
    if (least <= (for_long ? mapper.min_long_score : mapper.min_score)) return;
    map->scores.least = (GivenScore){1, {(int32_t)min64(least, INT32_MAX)}};
    map->least_holds_for_pairs = map->least_holds_for_long_reads = true;
}

/* Under sr, minimap2 allows more secondary alignments, and weaker ones. */
static void settle_secondaries(Minimap2Line *own) {
    enum { MOST_UNDER_SR = 20, PERCENT_UNDER_SR = 50 };
    MapOptions *map = &own->line.options.map;
    const bool for_long = is_for_long_reads((Preset)own->line.preset);
    if (map->all_secondaries) return;
    own->line.secondaries = 0;
    if (own->secondaries == ANSWER_NONE ? !for_long : own->secondaries == ANSWER_NO) return;
    own->line.secondaries = own->most_secondaries != NOT_GIVEN ? own->most_secondaries
                            : for_long                         ? MINIMAP2_SECONDARIES
                                                               : MOST_UNDER_SR;
    if (own->line.preset == PRESET_SHORT)
        map->secondary_percent = or_else(map->secondary_percent, (GivenScore){1, {PERCENT_UNDER_SR}});
}

static bool settle_splicing(Minimap2Line *own, Error *error) {
    enum { USUAL_MAX_INTRON = 200000 }; /* minimap2's -G */
    AlignOptions *options = &own->line.options;
    if (!is_spliced((Preset)own->line.preset))
        return (!own->junction_bed && options->map.max_intron == 0) ||
               fail_without_splicing(own->junction_bed ? "--junc-bed" : "-G", error);
    if (options->map.max_intron == 0) options->map.max_intron = USUAL_MAX_INTRON;
    if (!own->junction_bed) return true;
    if (options->annotation)
        return fail(error, STATUS_BAD_INPUT, "give --junc-bed or --annotation, not both");
    options->annotation = own->junction_bed;
    options->takes_bed_introns = true;
    return true;
}

/* With -a, the output's name may still ask for BAM or CRAM. */
static bool settle_output(Minimap2Line *own, Error *error) {
    Command *command = own->line.command;
    RecordStyle *style = &own->line.options.style;
    const char *extension = command->output_path ? strrchr(command->output_path, '.') : NULL;
    if (!command->format && !own->sam && extension &&
        (strcasecmp(extension, ".bam") == 0 || strcasecmp(extension, ".cram") == 0))
        return fail(error, STATUS_BAD_INPUT, "%s: without -a the output is PAF; give -a, or change the name",
                    command->output_path);
    if (!command->format && !own->sam) command->format = "paf";
    if (!command->format && extension && strcasecmp(extension, ".paf") == 0) command->format = "sam";
    style->bare_secondaries = !own->secondary_bases;
    style->keeps_supplementary_mapq = style->divergence_of_short_reads = true;
    return true;
}

static bool add_queries(Minimap2Line *own, Error *error) {
    AlignLine *line = &own->line;
    const int queries = line->files.count - 1;
    const bool in_fragments = own->fragments == ANSWER_NONE ? !is_for_long_reads((Preset)line->preset)
                                                            : own->fragments == ANSWER_YES;
    if (queries < 1 || (in_fragments && queries > 2))
        return fail(error, STATUS_BAD_INPUT, "minimap2 takes a target and %s files of reads",
                    in_fragments ? "one or two" : "one or more");
    if (read_group_count(&line->header) > 1) return fail(error, STATUS_BAD_INPUT, "minimap2 takes one -R");
    const Text group = read_group_count(&line->header) > 0 ? read_group_id(&line->header, 0) : (Text){0};
    const bool has_mates = in_fragments && queries == 2;
    line->options.may_lack_mates = in_fragments && queries == 1 && !line->options.interleaved;
    line->options.interleaved |= line->options.may_lack_mates;
    for (int i = 1; i <= queries - has_mates; i++)
        if (!buffer_append(
                &line->read_sets,
                &(ReadSet){line->files.items[i], has_mates ? line->files.items[2] : NULL, group, {NULL, 0}},
                sizeof(ReadSet), error))
            return false;
    return true;
}

static bool map_queries(Minimap2Line *own, const Usage *usage, Error *error) {
    if (own->shows_version) return puts(VERSION_AS_PEER), true;
    if (own->line.options.map.scores.clip.count > 0 && is_for_long_reads((Preset)own->line.preset))
        return fail(error, STATUS_BAD_INPUT, "--end-bonus is refused with a preset for long reads");
    settle_scores(own);
    settle_least_matches(own);
    settle_secondaries(own);
    if (!settle_output(own, error)) return false;
    own->line.options.ignores_alts |= !own->line.options.alts;
    return settle_splicing(own, error) && add_queries(own, error) ? align_line_run(&own->line, usage, error)
                                                                  : fail_with_usage(usage, error);
}

bool run_minimap2(Command *command, int argc, char **argv, Error *error) {
    Minimap2Line own = {.most_secondaries = NOT_GIVEN};
    align_line_start(&own.line, command);
    own.line.preset = PRESET_ONT;
    own.line.options.reference_may_be_fastq = true;
    MapOptions *map = &own.line.options.map;
    RecordStyle *style = &own.line.options.style;
    const Option honoured[] = {
        {NULL, 'x', "NAME", parse_minimap2_preset, &own.line.preset,
         "Preset: map-ont (default), map-pb, map-hifi, lr:hq, sr, splice, splice:hq, splice:sr, asm5, asm10 "
         "or asm20"},
        {"max-intron-len", 'G', "N", parse_max_intron, &map->max_intron,
         "With a splice preset: the longest intron to look for (default: 200K)"},
        {"junc-bed", 'j', "FILE", parse_path, &own.junction_bed,
         "With a splice preset: the known transcripts as BED12, or introns as BED6"},
        {"sam", 'a', NULL, parse_flag, &own.sam,
         "Write SAM, or the BAM or CRAM that -o names, in place of PAF"},
        {NULL, 'c', NULL, parse_flag, &own.always_so, "Accepted; PAF always has the CIGAR"},
        {NULL, 'L', NULL, parse_flag, &own.always_so,
         "Accepted; a CIGAR of over 65,535 operations is always whole in SAM, and in the CG tag in BAM"},
        {"cs", 0, "[=long]", parse_cs, &style->cs,
         "Write the cs tag. With long, it spells out the matching bases"},
        {NULL, 'S', NULL, parse_long_cs, &style->cs, "The same as --cs=long"},
        {"MD", 0, NULL, parse_flag, &style->md_in_paf, "Write the MD tag in PAF too; SAM always has it"},
        {NULL, 'Q', NULL, parse_flag, &style->omits_qualities, "Leave out base qualities"},
        {"sam-hit-only", 0, NULL, parse_flag, &style->drops_unmapped_mates, "Leave out unmapped reads"},
        {"paf-no-hit", 0, NULL, parse_flag, &style->unmapped_in_paf,
         "Write a PAF line for each unmapped read"},
        {"secondary", 0, "yes|no", parse_answer, &own.secondaries,
         "Write secondary records (default: yes, but no under sr)"},
        {NULL, 'N', "N", parse_number, &own.most_secondaries,
         "Most secondary records for a read (default: 5; sr: 20)"},
        {NULL, 'p', "F", parse_share, &map->secondary_percent,
         "Fraction of the best score that a secondary alignment needs (default: 0.8; sr: 0.5)"},
        {"secondary-seq", 0, NULL, parse_flag, &own.secondary_bases,
         "Give secondary records their SEQ, as -Y does too"},
        {"frag", 0, "yes|no", parse_answer, &own.fragments,
         "Take two files, or neighbours that share a name, as mates (default: only under sr)"},
        {"pairing", 0, "KIND", parse_pairing, map,
         "With no, choose each mate's alignment by itself; weak acts as strong"},
        {"no-pairing", 0, NULL, parse_pairing, map, "The same as --pairing no"},
        {NULL, 'A', "N", parse_score, &map->scores.match, "Score of a match (default: 2; map-hifi: 1)"},
        {NULL, 'B', "N", parse_score, &map->scores.mismatch, "Mismatch penalty (default: 4; sr: 8)"},
        {NULL, 'O', "N[,N]", parse_scores, &own.open,
         "Gap open penalties O1,O2 (default: 4,24; map-hifi: 6,26). sr uses only O1 (default: 12)"},
        {NULL, 'E', "N[,N]", parse_scores, &own.extend,
         "Gap extension penalties E1,E2 (default: 2,1). A gap of k bases costs the smaller of O1 + k*E1 and "
         "O2 + k*E2"},
        {"end-bonus", 0, "N", parse_scores, &map->scores.clip,
         "Under sr: the score for reaching a read's end (default: 10)"},
        {"min-dp-score", 's', "N", parse_score, &map->scores.least,
         "Least score of an alignment (default: 80; map-hifi and lr:hq: 200; sr: 60)"},
        {"min-chain-score", 'm', "N", parse_score, &own.least_matches,
         "Raise the least score to that of N matches"},
        {"version", 'V', NULL, parse_flag, &own.shows_version, "Print the version"},
        {0},
    };
    const Dialect dialect = {honoured, MINIMAP2_IGNORED, MINIMAP2_REFUSED, .shared_letters = "oRtvyY"};
    const Usage usage = {.name = "minimap2",
                         .operands = "TARGET QUERY...",
                         .purpose = PURPOSE,
                         .examples = EXAMPLES,
                         .own = own.line.table,
                         .common = command->options,
                         .dialect = &dialect};
    const bool done = parse_command_line(&usage, argc, argv, &own.line.files, error) &&
                      (own.line.files.help_shown || map_queries(&own, &usage, error));
    align_line_free(&own.line);
    return done;
}
