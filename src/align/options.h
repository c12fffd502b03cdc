/* What the user asked of the mapper. */
#ifndef ALIGN_OPTIONS_H
#define ALIGN_OPTIONS_H

#include <stdint.h>

#include "base/error.h"

typedef enum {
    PRESET_AUTO,
    PRESET_SHORT,
    PRESET_HIFI,
    PRESET_ONT,
    PRESET_PACBIO,
    PRESET_ACCURATE_LONG
} Preset;

enum { LONGEST_AUTO_SHORT_READ = 320 }; /* Illumina's longest are 301 */

/* How a read's mappings become records. */
typedef struct {
    bool paf;
    bool secondary_records; /* in place of XA */
    bool soft_clips, splits_as_secondary;
    bool five_prime_first; /* the part nearest the read's start is primary */
    bool own_split_mapq;   /* else a supplementary record's is at most the primary's */
    bool mapped_only;
} RecordStyle;

typedef struct {
    const char *reference, *reads, *mates; /* paths; `mates` may be NULL */
    const char *alts;                      /* NULL for REF.alt, if there is one */
    bool ignores_alts, interleaved;
    Preset preset;
    bool skips_rescue, skips_pairing, eqx, all_secondaries;
    int secondaries;
    RecordStyle style;
    int threads;
    size_t batch_bases; /* 0 for the device's choice */
    int argc;           /* the command line, for the header */
    char *const *argv;
    Notify *notify;
    void (*progress)(uint64_t reads_written);
} AlignOptions;

#endif
