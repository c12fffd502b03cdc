#include "align/presets.h"

/* bwa's scores, band and z-drop for short reads, and minimap2's scores and z-drop for long ones, so
 * that thresholds tuned on their output carry over. A long read's band holds for one tile. */
static const Scoring SHORT = {
    .match = 1, .mismatch = 4, .gap_open = 6, .gap_extend = 1, .end_bonus = 5, .z_drop = 100, .band = 100};
static const Scoring NOISY = {.match = 2,
                              .mismatch = 4,
                              .gap_open = 4,
                              .gap_extend = 2,
                              .long_gap_open = 24,
                              .long_gap_extend = 1,
                              .z_drop = 400,
                              .band = 64};
static const Scoring HIFI = {.match = 1,
                             .mismatch = 4,
                             .gap_open = 6,
                             .gap_extend = 2,
                             .long_gap_open = 26,
                             .long_gap_extend = 1,
                             .z_drop = 400,
                             .band = 64};

enum { MIN_LONG_MATCHES = 40 };

/* As in bwa. */
static const Alternates IN_XA = {.most = 5, .share = 80, .all_or_none = true},
                        ALL = {.most = MAX_PLACES, .share = 50};

Mapper mapper_for(const AlignOptions *options) {
    const Scoring long_scoring = options->preset == PRESET_HIFI ? HIFI : NOISY;
    const Alternates some = {.most = options->secondaries, .share = IN_XA.share};
    return (Mapper){
        .scoring = SHORT,
        .long_scoring = long_scoring,
        .min_score = 30,
        .min_paired_score = 20,
        .min_long_score = MIN_LONG_MATCHES * long_scoring.match,
        .longest_short_read = options->preset == PRESET_AUTO    ? LONGEST_AUTO_SHORT_READ
                              : options->preset == PRESET_SHORT ? MAX_SHORT_READ
                                                                : 0,
        .unpaired_penalty = 17,
        .rescues = !options->skips_rescue,
        .pairs = !options->skips_pairing,
        .alternates = options->all_secondaries   ? ALL
                      : options->secondaries > 0 ? some
                                                 : IN_XA,
        .eqx = options->eqx,
    };
}
