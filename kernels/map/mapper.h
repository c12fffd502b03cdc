/* What the mapping kernels are told once for all reads: the reference, its index, and the settings. */
#ifndef KERNELS_MAP_MAPPER_H
#define KERNELS_MAP_MAPPER_H

#include "kernels/index/index.h"
#include "kernels/index/reference.h"
#include "kernels/wfa/extension.h"

enum {
    MAX_READ_LENGTH = 5000000,         /* over the longest nanopore reads reported, of about 4 Mb */
    MAX_CONTIG_LENGTH = (1 << 28) - 1, /* of a query under an assembly preset; the longest operation in BAM */
    SHORTEST_READ = 16,                /* that any preset maps; the shortest miRNAs */
    MAX_MAPQ = 60,                     /* as in bwa and minimap2 */
    SIGNIFICANT_MATCHES = 30,          /* a shorter alignment may be chance; bwa's default for -T */
    FRACTION_ONE = 256, /* fractions are integers in this unit, so that every device rounds alike */
};

/* Inserts are measured from the forward mate's 5' end to the reverse mate's, so they are negative in a
 * library whose mates face outwards. */
typedef struct {
    int32_t mean, std_dev;
    int32_t low, high; /* the range of a proper pair */
} InsertSize;

/* The terms of kernels/map/splice_sites.h. */
typedef struct {
    int32_t open;
    int32_t length;              /* for each factor of 4 beyond a usual length */
    int32_t gc_ag, at_ac, other; /* for each site that is not as in GT-AG */
    int32_t flank;               /* for one that is, but is not followed by A or G, or preceded by C or T */
    int32_t annotated;           /* in place of all those; negative for a bonus */
    int32_t doubtful;            /* on top of that, if its sites are of no known kind */
    int32_t radius;              /* of the band of diagonals around an exon */
} IntronCosts;

/* Which suboptimal alignments are reported, in XA or as secondary records. */
typedef struct {
    int32_t most;          /* for a read */
    int32_t least_percent; /* of the score of the alignment that they are secondary to */
    bool all_or_none;      /* if there are too many, none is reported */
    bool ties_only;        /* in place of those two rules: see select/ties.h */
} SecondaryRules;

/* Which reads of a bisulfite library show C to T, and which G to A. */
typedef enum {
    BISULFITE_NONE,
    BISULFITE_DIRECTIONAL, /* first mates and unpaired reads show C to T */
    BISULFITE_PBAT,        /* second mates do */
    BISULFITE_NON_DIRECTIONAL,
} Bisulfite;

/* For presets that align short reads whole: see end_to_end.h. */
typedef struct {
    int32_t shortest_read; /* that is mapped; 0 if reads may be clipped */
    int32_t differences;   /* that a read may have, besides one for each BASES_PER_DIFFERENCE */
    bool damaged;          /* its ends are deaminated */
} EndToEnd;

enum { THRESHOLD_ONE = 1000000 };

/* What a mapped read needs, in that unit: see select/thresholds.h. */
typedef struct {
    int32_t aligned, identity;
} Thresholds;

/* Caps on the work for one read. They are higher when many secondary alignments are asked for. */
typedef struct {
    int32_t hits;              /* of seeds, that are followed */
    int32_t ungapped;          /* extensions that are kept */
    int32_t suboptimal_chains; /* of a long read, that are aligned for each part of it */
    int32_t pieces;            /* primary and supplementary alignments */
} Caps;

typedef struct {
    Reference reference;
    Index index;
    Scoring scoring, long_scoring;
    int32_t max_intron; /* 0 unless reads are spliced */
    IntronCosts intron_costs, long_intron_costs;
    int32_t min_score;           /* of a mapped short read */
    int32_t min_paired_score;    /* of a short read in a proper pair */
    int32_t min_long_score;      /* of a mapped long read */
    int32_t long_read_threshold; /* an unpaired read that is longer counts as long */
    int32_t least_error_rate;    /* that a long read is taken to have, whatever its qualities say */
    int32_t unknown_error_rate;  /* of a long read without qualities */
    int32_t unpaired_penalty;    /* for mates that are no proper pair; bwa's -U */
    InsertSize insert_size;
    bool rescues_mates, pairs_mates;
    SecondaryRules secondaries;
    Thresholds thresholds;
    Caps caps;
    Bisulfite bisulfite;
    EndToEnd end_to_end;
    bool maps_contigs; /* of an assembly, in windows: see src/engine/map/contigs.h */
    bool eqx;          /* CIGARs have = and X in place of M */
} Mapper;

KERNEL_FUNCTION bool is_end_to_end(const Mapper *mapper) { return mapper->end_to_end.shortest_read > 0; }

KERNEL_FUNCTION bool has_thresholds(const Mapper *mapper) {
    return mapper->thresholds.aligned > 0 || mapper->thresholds.identity > 0;
}

KERNEL_FUNCTION bool is_alt(const Mapper *mapper, int32_t contig) {
    return AT(mapper->reference.alts, contig);
}

#endif
