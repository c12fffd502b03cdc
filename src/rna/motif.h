/* The two bases at each end of an intron. */
#ifndef RNA_MOTIF_H
#define RNA_MOTIF_H

#include <string.h>

#include "kernels/index/reference.h"

/* Numbered as in STAR's table of junctions. Each motif is followed by its reverse complement. */
typedef enum {
    MOTIF_OTHER,
    MOTIF_GT_AG,
    MOTIF_CT_AC,
    MOTIF_GC_AG,
    MOTIF_CT_GC,
    MOTIF_AT_AC,
    MOTIF_GT_AT
} Motif;

static inline Motif motif_of(U64View bases, Interval intron) {
    static const char ENDS[][4] = {"GTAG", "CTAC", "GCAG", "CTGC", "ATAC", "GTAT"};
    const int64_t positions[] = {intron.start, intron.start + 1, intron.end - 2, intron.end - 1};
    uint8_t ends[sizeof *ENDS];
    for (size_t i = 0; i < sizeof ends; i++) ends[i] = letter_of(base_at(bases, (uint64_t)positions[i]));
    for (size_t i = 0; i < sizeof ENDS / sizeof *ENDS; i++)
        if (memcmp(ends, ENDS[i], sizeof ends) == 0) return (Motif)(MOTIF_GT_AG + i);
    return MOTIF_OTHER;
}

/* 1, -1, or 0 if the motif does not tell. */
static inline int strand_of_motif(Motif motif) { return motif == MOTIF_OTHER ? 0 : motif % 2 ? 1 : -1; }

#endif
