#include "engine/map/presets.h"

#include "engine/map/insert_size.h"
#include "kernels/map/long/long_batch.h"

const char *const PRESET_NAMES[] = {"auto",  "sr",     "map-hifi",  "map-ont",   "map-pb",
                                    "lr:hq", "splice", "splice:hq", "splice:sr", "ancient",
                                    "mirna", "asm5",   "asm10",     "asm20",     NULL};

/* A warp's 32 lanes hold this band and a little drift. With 8, one in a thousand reads that are 4% from their
 * reference gets another alignment than with the whole band. */
enum { CORE_BAND = 12 };

/* bwa's scores, band and z-drop for short reads, and minimap2's scores and z-drop for long ones, so
 * that thresholds tuned on their output carry over. A long read's band holds for one step of its
 * extension. Bases without a match that look_ahead() finds seldom repay the unmatched z-drops. */
static const Scoring SHORT = {.match = 1,
                              .mismatch = 4,
                              .insertion = {6, 1},
                              .deletion = {6, 1},
                              .start_bonus = 5,
                              .end_bonus = 5,
                              .z_drop = 100,
                              .band = 100,
                              .core_band = CORE_BAND,
                              .unmatched_z_drop = 20};
static const Scoring NOISY = {.match = 2,
                              .mismatch = 4,
                              .insertion = {4, 2},
                              .deletion = {4, 2},
                              .long_gap = {24, 1},
                              .z_drop = 400,
                              .band = 64,
                              .core_band = CORE_BAND,
                              .unmatched_z_drop = 60};
static const Scoring HIFI = {.match = 1,
                             .mismatch = 4,
                             .insertion = {6, 2},
                             .deletion = {6, 2},
                             .long_gap = {26, 1},
                             .z_drop = 400,
                             .band = 64,
                             .core_band = CORE_BAND,
                             .unmatched_z_drop = 60};

/* minimap2's scores for its presets `splice` and `splice:hq`. */
static const Scoring NOISY_CDNA = {.match = 1,
                                   .mismatch = 2,
                                   .insertion = {2, 1},
                                   .deletion = {2, 1},
                                   .z_drop = 200,
                                   .band = 64,
                                   .core_band = CORE_BAND,
                                   .unmatched_z_drop = 30};
static const Scoring ACCURATE_CDNA = {.match = 1,
                                      .mismatch = 4,
                                      .insertion = {6, 1},
                                      .deletion = {6, 1},
                                      .z_drop = 200,
                                      .band = 64,
                                      .core_band = CORE_BAND,
                                      .unmatched_z_drop = 30};

/* minimap2's scores for asm5, asm10 and asm20. Scratch memory holds a narrower band of the first. */
static const Scoring ASSEMBLIES[] = {
    {.match = 1,
     .mismatch = 19,
     .insertion = {39, 3},
     .deletion = {39, 3},
     .long_gap = {81, 1},
     .z_drop = 200,
     .band = 48,
     .core_band = CORE_BAND,
     .unmatched_z_drop = 100},
    {.match = 1,
     .mismatch = 9,
     .insertion = {16, 2},
     .deletion = {16, 2},
     .long_gap = {41, 1},
     .z_drop = 200,
     .band = 64,
     .core_band = CORE_BAND,
     .unmatched_z_drop = 100},
    {.match = 1,
     .mismatch = 4,
     .insertion = {6, 2},
     .deletion = {6, 2},
     .long_gap = {26, 1},
     .z_drop = 200,
     .band = 64,
     .core_band = CORE_BAND,
     .unmatched_z_drop = 60},
};

/* Each base of it costs as much as a mismatch, or an insertion would stand in for a clip. */
static const Gap END_TO_END_GAP = {3, 4};

/* With these, a read of 25 bases may have three differences, as with `bwa aln -n 0.01`, and a miRNA of 22
 * two. */
static const EndToEnd ANCIENT = {.shortest_read = SHORTEST_ANCIENT_READ, .differences = 2, .damaged = true},
                      MIRNA = {.shortest_read = SHORTEST_READ, .differences = 1};

/* In matches. A short read's novel intron costs more than one mismatch, and an unusual site less than an
 * insertion of two bases beside it. A long read's errors let more chance exons and sites through, so those
 * cost it more. */
static const IntronCosts SHORT_INTRONS = {.open = 6,
                                          .length = 1,
                                          .gc_ag = 3,
                                          .at_ac = 4,
                                          .other = 9,
                                          .flank = 1,
                                          .annotated = -2,
                                          .doubtful = 4,
                                          .radius = 3};
static const IntronCosts LONG_INTRONS = {.open = 20,
                                         .length = 1,
                                         .gc_ag = 4,
                                         .at_ac = 7,
                                         .other = 15,
                                         .flank = 2,
                                         .annotated = 6,
                                         .doubtful = 10,
                                         .radius = 10};

enum {
    USUAL_MAX_INTRON = 1000000, /* a handful of human introns are longer */
    /* These five count in matches. */
    END_TO_END_CLIP = 30, /* pays for any differences that such a read may have near an end */
    SHORTEST_SEED = 19,   /* bwa's -k, under which it reports nothing whatever the least score */
    /* A mate vouches for a shorter alignment, since it narrows the search to an insert. */
    MIN_PAIRED_MATCHES = 20,
    MIN_LONG_MATCHES = 40, /* with map-ont's scores, minimap2's -s of 80 */
    UNPAIRED_PENALTY = 17, /* bwa's -U */

    MIN_ACCURATE_SCORE = 200, /* minimap2's -s for map-hifi and lr:hq */
    WAVEFRONT_SCRATCH =
        22 << 10, /* keeps a team within the 48 KiB that any GPU gives, with the texts and the chains */
};

/* As in bwa. */
static const SecondaryRules IN_XA = {.most = 5, .least_percent = 80},
                            ALL = {.most = MAX_CANDIDATES, .least_percent = 50};

/* About as many loci as STAR reports. */
static const SecondaryRules TIES = {.most = 10, .ties_only = true};

static int32_t given_or(GivenScore given, int which, int32_t usual) {
    return given.count > 0 ? given.values[which] : usual;
}

static Scoring with_options(Scoring s, const ScoreOptions *given, int32_t scale) {
    return (Scoring){
        .match = given_or(given->match, 0, s.match),
        .mismatch = given_or(given->mismatch, 0, scale * s.mismatch),
        .deletion = {given_or(given->open, 0, scale * s.deletion.open),
                     given_or(given->extend, 0, scale * s.deletion.extend)},
        .insertion = {given_or(given->open, 1, scale * s.insertion.open),
                      given_or(given->extend, 1, scale * s.insertion.extend)},
        .long_gap = {given_or(given->long_gap, 0, s.long_gap.open),
                     given_or(given->long_gap, 1, s.long_gap.extend)},
        .start_bonus = given_or(given->clip, 0, scale * s.start_bonus),
        .end_bonus = given_or(given->clip, 1, scale * s.end_bonus),
        .z_drop = scale * s.z_drop,
        .band = s.band,
        .core_band = s.core_band,
        .unmatched_z_drop = scale * s.unmatched_z_drop,
    };
}

static Scoring usual_long_scoring(const MapOptions *options) {
    if (is_spliced(options->preset)) return options->preset == PRESET_SPLICE ? NOISY_CDNA : ACCURATE_CDNA;
    if (is_for_assemblies(options->preset)) return ASSEMBLIES[options->preset - PRESET_ASM5];
    return options->preset == PRESET_HIFI ? HIFI : NOISY;
}

/* The scoring that the options change. As in bwa, the match score scales the short reads' scores that are
 * left unset. */
static Scoring asked_scoring(const MapOptions *options) {
    if (is_for_long_reads(options->preset))
        return with_options(usual_long_scoring(options), &options->scores, 1);
    Scoring s = SHORT;
    if (is_for_tiny_reads(options->preset)) {
        s.start_bonus = s.end_bonus = END_TO_END_CLIP;
        s.insertion = s.deletion = END_TO_END_GAP;
    }
    s = with_options(s, &options->scores, given_or(options->scores.match, 0, 1));
    /* The z-drop ends any longer gap. */
    s.band = min32(s.band, s.z_drop / min32(s.insertion.extend, s.deletion.extend) + 1);
    return s;
}

/* Narrows the band to what scratch memory holds. */
static Scoring fitted(Scoring s) {
    while (s.band > 0 && extension_scratch_size(&s) > WAVEFRONT_SCRATCH) s.band--;
    return s;
}

Band band_for(const MapOptions *options) {
    const Scoring asked = asked_scoring(options);
    return (Band){asked.band, fitted(asked).band};
}

Caps usual_caps(void) {
    return (Caps){
        .hits = 1024, /* bounds the work on repeats */
        /* Each takes 88 bytes of device memory for every read in the batch, with its candidate, and pairing
         * compares all of one mate's with all of the other's. Further copies score no better without gaps,
         * and would lower MAPQ by only 3 for each doubling of their number. */
        .ungapped = SUBSEQUENCE_UNGAPPED,
        .suboptimal_chains = 4, /* each costs as much to align as the best */
        .pieces = MAX_PIECES,
    };
}

static SecondaryRules secondary_rules(const MapOptions *options) {
    if (options->all_secondaries) return ALL;
    if (is_spliced(options->preset) && options->secondary_percent.count == 0)
        return options->secondaries > 0 ? (SecondaryRules){.most = options->secondaries, .ties_only = true}
                                        : TIES;
    return (SecondaryRules){.most = options->secondaries > 0 ? options->secondaries
                                                             : given_or(options->most_in_xa, 0, IN_XA.most),
                            .least_percent = given_or(options->secondary_percent, 0, IN_XA.least_percent),
                            .all_or_none = options->secondaries == 0};
}

static Caps caps_for(const MapOptions *options) {
    const int32_t listed =
                      options->secondaries > 0 ? options->secondaries : given_or(options->most_in_xa, 0, 0),
                  wanted = options->all_secondaries ? MOST_SECONDARIES : min32(listed, MOST_SECONDARIES);
    const Caps usual = usual_caps();
    const int32_t ungapped = max32(usual.ungapped, wanted + 1);
    return (Caps){.hits = usual.hits * ungapped / usual.ungapped,
                  .ungapped = ungapped,
                  .suboptimal_chains = max32(usual.suboptimal_chains, wanted),
                  .pieces = is_for_assemblies(options->preset) ? MAX_CANDIDATES : usual.pieces};
}

/* A noisy preset vouches for an error rate of a fifth. Under `auto`, a read without qualities is taken as a
 * recent one. An assembly may differ by its preset's percentage. */
static int32_t error_rate_of(Preset preset, bool has_qualities) {
    if (preset == PRESET_ONT || preset == PRESET_PACBIO || preset == PRESET_SPLICE) return FRACTION_ONE / 5;
    if (is_for_assemblies(preset)) return (FRACTION_ONE / 20) << (preset - PRESET_ASM5);
    return has_qualities ? 0 : is_for_long_reads(preset) ? FRACTION_ONE / 100 : FRACTION_ONE * 3 / 100;
}

static IntronCosts times(IntronCosts costs, int32_t match) {
    return (IntronCosts){.open = match * costs.open,
                         .length = match * costs.length,
                         .gc_ag = match * costs.gc_ag,
                         .at_ac = match * costs.at_ac,
                         .other = match * costs.other,
                         .flank = match * costs.flank,
                         .annotated = match * costs.annotated,
                         .doubtful = match * costs.doubtful,
                         .radius = costs.radius};
}

static int32_t max_intron_for(const MapOptions *options) {
    return !is_spliced(options->preset) ? 0
           : options->max_intron > 0    ? options->max_intron
                                        : USUAL_MAX_INTRON;
}

/* Introns may lie both within and between spliced mates. */
static InsertSize first_insert_size(int32_t max_intron) {
    InsertSize size = DEFAULT_INSERT_SIZE;
    size.high += 2 * max_intron;
    return size;
}

static EndToEnd end_to_end_for(Preset preset) {
    return preset == PRESET_ANCIENT ? ANCIENT : preset == PRESET_MIRNA ? MIRNA : (EndToEnd){0};
}

Sampling sampling_for(const MapOptions *options) {
    return options->bisulfite                   ? SAMPLING_FOR_BISULFITE
           : is_for_tiny_reads(options->preset) ? SAMPLING_FOR_TINY_READS
                                                : SAMPLING_USUAL;
}

Mapper mapper_for(const MapOptions *options) {
    const bool for_long = is_for_long_reads(options->preset);
    const Scoring asked = fitted(asked_scoring(options)), scoring = for_long ? SHORT : asked,
                  long_scoring = for_long ? asked : usual_long_scoring(options);
    const GivenScore least = options->scores.least, unset = {0};
    const int32_t min_score =
        is_for_tiny_reads(options->preset)
            ? given_or(least, 0, 1)
            : max32(given_or(for_long ? unset : least, 0, SIGNIFICANT_MATCHES * scoring.match),
                    SHORTEST_SEED * scoring.match);
    const bool accurate = options->preset == PRESET_HIFI || options->preset == PRESET_ACCURATE_LONG ||
                          is_for_assemblies(options->preset);
    const int64_t raised =
        options->least_holds_for_long_reads ? (int64_t)min_score * long_scoring.match / scoring.match : 0;
    const int32_t usual_long_score = (int32_t)min64(
        max64(accurate ? MIN_ACCURATE_SCORE : MIN_LONG_MATCHES * long_scoring.match, raised), INT32_MAX);
    return (Mapper){
        .scoring = scoring,
        .long_scoring = long_scoring,
        .max_intron = max_intron_for(options),
        .intron_costs = times(SHORT_INTRONS, scoring.match),
        .long_intron_costs = times(LONG_INTRONS, long_scoring.match),
        .min_score = min_score,
        .min_paired_score =
            options->least_holds_for_pairs ? min_score : min32(min_score, MIN_PAIRED_MATCHES * scoring.match),
        .min_long_score = max32(given_or(for_long ? least : unset, 0, usual_long_score),
                                SHORTEST_SEED * long_scoring.match),
        .long_read_threshold = options->preset == PRESET_AUTO ? LONGEST_AUTO_SHORT_READ
                               : for_long                     ? 0
                                                              : MAX_SHORT_READ,
        .least_error_rate = error_rate_of(options->preset, true),
        .unknown_error_rate = error_rate_of(options->preset, false),
        .unpaired_penalty = given_or(options->scores.unpaired, 0, UNPAIRED_PENALTY * scoring.match),
        .insert_size = first_insert_size(max_intron_for(options)),
        .rescues_mates = !options->skips_rescue,
        .pairs_mates = !options->skips_pairing,
        .secondaries = secondary_rules(options),
        .thresholds = options->thresholds,
        .caps = caps_for(options),
        .bisulfite = options->bisulfite,
        .end_to_end = end_to_end_for(options->preset),
        .maps_contigs = is_for_assemblies(options->preset),
        .eqx = options->eqx,
    };
}
