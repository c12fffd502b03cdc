/* What the user asked of the mapper. */
#ifndef COMMANDS_ALIGN_OPTIONS_H
#define COMMANDS_ALIGN_OPTIONS_H

#include "io/sam/sam_record.h"
#include "kernels/map/batch.h"

typedef enum {
    PRESET_AUTO,
    PRESET_SHORT,
    PRESET_HIFI,
    PRESET_ONT,
    PRESET_PACBIO,
    PRESET_ACCURATE_LONG
} Preset;

static inline bool is_for_long_reads(Preset preset) { return preset > PRESET_SHORT; }

enum { LONGEST_AUTO_SHORT_READ = 320 }; /* Illumina's longest are 301 */

/* One number, or two with a comma. One counts for both. */
typedef struct {
    int count; /* 0 if the option was not given */
    int32_t values[2];
} Numbers;

/* With a preset for long reads these are their scores, and else the short reads'. */
typedef struct {
    Numbers match, mismatch, least;
    Numbers open, extend; /* of a deletion, and of an insertion */
    Numbers clip;         /* at the 5' end, and at the 3' end */
    Numbers long_gap;     /* to open, and to extend */
} ScoreOptions;

/* How a read's mappings become records. */
typedef struct {
    bool paf;
    SamFormat format;       /* if not that */
    bool secondary_records; /* in place of XA */
    bool soft_clips, splits_as_secondary;
    bool five_prime_first; /* the part nearest the read's start is primary */
    bool own_split_mapq;   /* else a supplementary record's is at most the primary's */
    bool mapped_only;
    bool sorted; /* by position, for which they are made as BAM in any format */
} RecordStyle;

/* Reads that share a read group and an insert size. */
typedef struct {
    const char *reads, *mates; /* paths; `mates` may be NULL */
    Text read_group;           /* its ID, if every record gets it. With several lanes, each has one. */
} Lane;

typedef struct {
    const char *reference;
    const Lane *lanes;
    int lane_count;
    const char *alts; /* NULL for REF.alt, if there is one */
    bool ignores_alts, interleaved, keeps_comments;
    Preset preset;
    ScoreOptions scores;
    InsertSize insert_size; /* with no deviation, it is measured */
    bool skips_rescue, skips_pairing, eqx, all_secondaries;
    int secondaries;
    RecordStyle style;
    bool marks_duplicates;
    size_t sort_memory; /* 0 for half of what is free */
    Text header_lines;  /* as header_lines.h gathers them */
    int level;          /* of compression */
    const char *temp_dir;
    int threads;
    size_t batch_bases; /* 0 for the device's choice */
    int argc;           /* the command line, for the header */
    char *const *argv;
    Notify *notify;
    ShowProgress *progress, *sort_progress; /* in reads mapped, and in sorted records written */
} AlignOptions;

#endif
