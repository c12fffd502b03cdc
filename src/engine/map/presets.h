/* The mapper's settings, from a preset and the options that change it. */
#ifndef ENGINE_MAP_PRESETS_H
#define ENGINE_MAP_PRESETS_H

#include "engine/map/indexer.h"

typedef enum {
    PRESET_AUTO,
    PRESET_SHORT,
    PRESET_HIFI,
    PRESET_ONT,
    PRESET_PACBIO,
    PRESET_ACCURATE_LONG,
    PRESET_SPLICE,
    PRESET_SPLICE_ACCURATE,
    PRESET_SPLICE_SHORT,
    PRESET_ANCIENT,
    PRESET_MIRNA,
    PRESET_ASM5,
    PRESET_ASM10,
    PRESET_ASM20,
} Preset;

extern const char *const PRESET_NAMES[]; /* in that order, and then NULL */

static inline bool is_spliced(Preset preset) {
    return preset >= PRESET_SPLICE && preset <= PRESET_SPLICE_SHORT;
}
static inline bool is_for_tiny_reads(Preset preset) {
    return preset == PRESET_ANCIENT || preset == PRESET_MIRNA;
}
static inline bool is_for_assemblies(Preset preset) { return preset >= PRESET_ASM5; }
static inline bool takes_circles(Preset preset) { return !is_spliced(preset); }
static inline bool is_for_long_reads(Preset preset) {
    return preset > PRESET_SHORT && preset != PRESET_SPLICE_SHORT && !is_for_tiny_reads(preset);
}

enum {
    MOST_MATCH_SCORE = 10, /* keeps an ungapped extension's score within 16 bits, and a pair's within 32 */
    MOST_PENALTY = 200,    /* WFA keeps a wavefront for each unit of penalty, so higher ones leave no band */
    /* Enough to forbid clipping; traceback grows with it. */
    MOST_CLIP_PENALTY = MOST_MATCH_SCORE * MOST_PENALTY,
    MOST_SECONDARIES = 255, /* that are sought for one read; a byte numbers a read's ungapped extensions */
    SHORTEST_ANCIENT_READ = 25, /* a shorter one is as likely a microbe's */
    LEAST_BAND = 8,             /* with less, common indels could not be aligned */
};

/* A score that replaces the preset's, in one or two values. If one is given, both hold it. */
typedef struct {
    int count; /* 0 keeps the preset's */
    int32_t values[2];
} GivenScore;

/* With a preset for long reads these are the long reads' scores, and otherwise the short reads'. They must be
 * within the limits above, and all but `open`, `clip` and `least` positive. */
typedef struct {
    GivenScore match, mismatch;
    GivenScore least;        /* of a mapped read */
    GivenScore open, extend; /* of a deletion, and of an insertion */
    GivenScore clip;         /* at the 5' end, and at the 3' end */
    GivenScore long_gap;     /* to open, and to extend */
    GivenScore unpaired;     /* the penalty for mates that are no proper pair */
} ScoreOptions;

/* All zero is the default. */
typedef struct {
    Preset preset;
    Bisulfite bisulfite;
    ScoreOptions scores;
    Thresholds thresholds;
    /* The short reads' least score is not lowered by a mate; and it raises the long reads', match for match.
     */
    bool least_holds_for_pairs, least_holds_for_long_reads;
    bool skips_rescue, skips_pairing, eqx;
    int32_t max_intron; /* from LEAST_INTRON to LONGEST_INTRON under a spliced preset, or 0 for the default */
    bool all_secondaries;
    int secondaries;              /* the most for a read, or 0 for bwa's rule for XA */
    GivenScore most_in_xa;        /* with more suboptimal alignments than that, a read has no XA */
    GivenScore secondary_percent; /* of the best score, that a secondary alignment or one in XA needs */
} MapOptions;

/* High penalties need many wavefronts, which leaves scratch memory for fewer diagonals. */
typedef struct {
    int32_t wanted, possible;
} Band;

Band band_for(const MapOptions *options);

/* The caps when few secondary alignments are asked for. */
Caps usual_caps(void);

Sampling sampling_for(const MapOptions *options);

/* The reference and the index are left unset, and the insert size is the default. */
Mapper mapper_for(const MapOptions *options);

#endif
