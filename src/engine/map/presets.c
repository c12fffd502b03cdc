#include "engine/map/presets.h"

/* bwa's scores, band and z-drop for short reads, and minimap2's scores and z-drop for long ones, so
 * that thresholds tuned on their output carry over. A long read's band holds for one tile. */
static const Scoring SHORT = {.match = 1,
                              .mismatch = 4,
                              .insertion = {6, 1},
                              .deletion = {6, 1},
                              .start_bonus = 5,
                              .end_bonus = 5,
                              .z_drop = 100,
                              .band = 100};
static const Scoring NOISY = {.match = 2,
                              .mismatch = 4,
                              .insertion = {4, 2},
                              .deletion = {4, 2},
                              .long_gap = {24, 1},
                              .z_drop = 400,
                              .band = 64};
static const Scoring HIFI = {.match = 1,
                             .mismatch = 4,
                             .insertion = {6, 2},
                             .deletion = {6, 2},
                             .long_gap = {26, 1},
                             .z_drop = 400,
                             .band = 64};

/* In matches. */
enum { SHORTEST_SEED = 19, MIN_PAIRED_MATCHES = 20, MIN_LONG_MATCHES = 40, UNPAIRED_PENALTY = 17 };

enum {
    MOST_MATCH = 10, /* keeps an anchor's score within 16 bits, and a pair's within 32 */
    MOST_PENALTY = 200,
    WAVEFRONT_SCRATCH = 44 << 10, /* any GPU gives a team 48 KiB */
    LEAST_BAND = 8,
};

/* As in bwa. */
static const Alternates IN_XA = {.most = 5, .share = 80, .all_or_none = true},
                        ALL = {.most = MAX_PLACES, .share = 50};

static int32_t given_or(Numbers numbers, int which, int32_t usual) {
    return numbers.count > 0 ? numbers.values[which] : usual;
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
    };
}

static Scoring usual_long_scoring(const AlignOptions *options) {
    return options->preset == PRESET_HIFI ? HIFI : NOISY;
}

/* The scoring that the options change. As in bwa, the match score scales those left unset, but not a long
 * preset's. */
static Scoring asked_scoring(const AlignOptions *options) {
    if (is_for_long_reads(options->preset))
        return with_options(usual_long_scoring(options), &options->scores, 1);
    Scoring s = with_options(SHORT, &options->scores, given_or(options->scores.match, 0, 1));
    s.band = min32(s.band, s.z_drop / min32(s.insertion.extend, s.deletion.extend) +
                               1); /* the z-drop ends any longer gap */
    return s;
}

/* High penalties need many wavefronts, which leaves room for fewer diagonals. */
static Scoring fitted(Scoring s) {
    while (s.band > 0 && extension_scratch_size(&s) > WAVEFRONT_SCRATCH) s.band--;
    return s;
}

static bool check_range(const char *what, Numbers numbers, int32_t least, int32_t most, Error *error) {
    for (int i = 0; i < numbers.count; i++)
        if (numbers.values[i] < least || numbers.values[i] > most)
            return fail(error, STATUS_BAD_INPUT, "%s must be from %d to %d, not %d", what, least, most,
                        numbers.values[i]);
    return true;
}

static bool check_preset(const ScoreOptions *given, Preset preset, Error *error) {
    if (!is_for_long_reads(preset))
        return given->long_gap.count == 0 ||
               fail(error, STATUS_BAD_INPUT, "--long-gap needs a preset for long reads, such as -x map-ont");
    if (given->open.count > 1 || given->extend.count > 1)
        return fail(error, STATUS_BAD_INPUT,
                    "with a preset for long reads, -O and -E take one value; give the second gap piece as "
                    "--long-gap O,E");
    if (given->long_gap.count == 1)
        return fail(error, STATUS_BAD_INPUT, "--long-gap takes two numbers, such as 24,1");
    if (given->long_gap.count > 0 && given->long_gap.values[1] == 0)
        return fail(error, STATUS_BAD_INPUT, "--long-gap's second number cannot be 0");
    return given->clip.count == 0 ||
           fail(error, STATUS_BAD_INPUT, "-L is the short reads' clipping penalty; long reads have none");
}

bool check_scores(const AlignOptions *options, Error *error) {
    const ScoreOptions *given = &options->scores;
    if (!check_range("-A", given->match, 1, MOST_MATCH, error) ||
        !check_range("-B", given->mismatch, 1, MOST_PENALTY, error) ||
        !check_range("-O", given->open, 0, MOST_PENALTY, error) ||
        !check_range("-E", given->extend, 1, MOST_PENALTY, error) ||
        !check_range("-L", given->clip, 0, 10 * MOST_PENALTY, error) ||
        !check_range("--long-gap", given->long_gap, 0, MOST_PENALTY, error) ||
        !check_preset(given, options->preset, error))
        return false;
    const Scoring asked = asked_scoring(options);
    return fitted(asked).band >= min32(asked.band, LEAST_BAND) ||
           fail(error, STATUS_BAD_INPUT,
                "these penalties are too high to align with; scale all the scores down");
}

void warn_of_narrow_band(const AlignOptions *options) {
    const Scoring asked = asked_scoring(options);
    if (fitted(asked).band < asked.band)
        options->notify("warning: with penalties this high, the band is %d bases, not %d; scale all the "
                        "scores down to widen it",
                        fitted(asked).band, asked.band);
}

Mapper mapper_for(const AlignOptions *options) {
    const bool for_long = is_for_long_reads(options->preset);
    const Scoring asked = fitted(asked_scoring(options)), scoring = for_long ? SHORT : asked,
                  long_scoring = for_long ? asked : usual_long_scoring(options);
    const Numbers least = options->scores.least, unset = {0};
    const int32_t min_score = max32(given_or(for_long ? unset : least, 0, SURE_MATCHES * scoring.match),
                                    SHORTEST_SEED * scoring.match);
    const Alternates some = {.most = options->secondaries, .share = IN_XA.share};
    return (Mapper){
        .scoring = scoring,
        .long_scoring = long_scoring,
        .min_score = min_score,
        .min_paired_score = min32(min_score, MIN_PAIRED_MATCHES * scoring.match),
        .min_long_score = max32(given_or(for_long ? least : unset, 0, MIN_LONG_MATCHES * long_scoring.match),
                                SHORTEST_SEED * long_scoring.match),
        .longest_short_read = options->preset == PRESET_AUTO ? LONGEST_AUTO_SHORT_READ
                              : for_long                     ? 0
                                                             : MAX_SHORT_READ,
        .unpaired_penalty = UNPAIRED_PENALTY * scoring.match,
        .rescues = !options->skips_rescue,
        .pairs = !options->skips_pairing,
        .alternates = options->all_secondaries   ? ALL
                      : options->secondaries > 0 ? some
                                                 : IN_XA,
        .eqx = options->eqx,
    };
}
