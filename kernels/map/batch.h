/* What the mapping kernels hand to each other. A read passes through them in this order:
 *
 *     pack_reads     letters -> packed bases on both strands      pack.h
 *     find_anchors   seeds -> ungapped anchors                    seed.h
 *     find_places    chains of anchors -> scored places           place.h
 *     rescue_mates   more places, found beside the mate's         rescue.h
 *     choose_places  the primary, its split parts, rivals; MAPQ   choose.h
 *     trace_reads    their CIGARs                                 trace.h
 *     report_reads   AS, NM and MD, for the host                  report.h
 *
 * A long read's windows get their anchors here too, and kernels/long/ makes its places from those.
 * Positions in a read count along the strand that matches the reference, as in SAM. */
#ifndef KERNELS_MAP_BATCH_H
#define KERNELS_MAP_BATCH_H

#include "kernels/index/index.h"
#include "kernels/index/reference.h"
#include "kernels/wfa/extension.h"

enum {
    MAX_READ_LENGTH = 5000000,
    MAX_MAPQ = 60,
    SURE_MATCHES = 30, /* a shorter alignment may be chance */
    MAX_ANCHORS = 48,
    MAX_PLACES = MAX_ANCHORS + 16, /* the rest is room for rescued ones */
};

typedef struct {
    uint32_t first_letter, first_word;
    int32_t length;
    int32_t mate;  /* where its mate is: the next read (1), the previous (-1), or none (0) */
    uint32_t hash; /* of its name; breaks ties between equal places */
    bool is_long;
} Read;
DEFINE_SPAN(Read, Read);

/* An ungapped alignment of part of a read. */
typedef struct {
    int64_t diagonal; /* the reference position that the read's first base would have */
    int32_t start, end;
    int32_t core; /* the middle of its longest exact match, from where WFA sets out */
    int16_t score;
    bool reverse;
} Anchor;
DEFINE_SPAN(Anchor, Anchor);

/* Somewhere a read aligns. */
typedef struct {
    Anchor anchor;
    Interval span;
    int32_t start, end; /* in the read */
    int32_t score;
    int32_t contig;
    uint32_t part; /* of a long read: which of the batch's parts this is */
    bool shadowed; /* it is on an ALT contig, and another place explains its bases without one */
} Place;
DEFINE_SPAN(Place, Place);

/* A long read is aligned before its places compete, so each comes with its CIGAR. */
typedef struct {
    Place place;
    uint32_t first_run;
    int32_t runs;
    int32_t mapq_limit; /* from the chains that were not aligned */
} Part;
DEFINE_SPAN(Part, Part);

/* How a read's search stands. */
typedef struct {
    int32_t anchors, places;
    int32_t unread;      /* the share of its seeds too frequent to follow up, in 256ths */
    int32_t unseen_loss; /* the least that a place which seeding missed would lose, against a perfect one */
} Search;
DEFINE_SPAN(Search, Search);

typedef enum {
    ROLE_PRIMARY,
    ROLE_SUPPLEMENTARY,
    ROLE_ON_ALT,    /* shadowed, but better than what shadows it */
    ROLE_ALTERNATE, /* of the last primary or supplementary mapping before it */
} Role;

/* One of a read's results. The batch's first are the reads' primaries, each at the head of a list. */
typedef struct {
    int32_t place;       /* negative if unmapped; then nothing else is set */
    uint32_t read, next; /* 0 ends the list */
    uint8_t role, mapq;
    bool proper_pair, reverse;
    int32_t runner_up_score;
    int32_t contig, start, end;
    int32_t score, edit_distance;
    int32_t cigar_ops, md_length;
    uint32_t details; /* where its CIGAR lies: once traced, in the cigars; once reported, in the details,
                         before its MD */
} Mapping;
DEFINE_SPAN(Mapping, Mapping);

/* What was asked of each pool. If one proves too small, the host grows it and goes again from the choice. */
typedef struct {
    uint32_t further_mappings, cigar_ops, details;
} PoolUse;
DEFINE_SPAN(PoolUse, PoolUse);

/* Inserts are measured from the forward mate's 5' end to the reverse mate's. */
typedef struct {
    int32_t mean, deviation;
    int32_t low, high; /* of a proper pair */
} InsertSize;

/* Which of a mapping's rivals are reported. */
typedef struct {
    int32_t most;     /* for a read */
    int32_t share;    /* of its score that they need, in percent */
    bool all_or_none; /* with too many, none */
} Alternates;

typedef struct {
    Reference reference;
    Index index;
    Scoring scoring, long_scoring;
    int32_t min_score, min_paired_score,
        min_long_score;         /* of a mapped read, one in a proper pair, a long one */
    int32_t longest_short_read; /* of those without a mate */
    int32_t unpaired_penalty;
    InsertSize insert_size;
    bool rescues, pairs; /* mates */
    Alternates alternates;
    bool eqx;
} Mapper;

typedef struct {
    Mapper mapper;
    uint32_t read_count;
    int32_t longest_read; /* of those that are seeded */
    ReadSpan reads;       /* then the long ones' windows */
    ByteSpan letters;
    U64Span bases;
    SearchSpan searches;
    AnchorSpan anchors;
    PlaceSpan places;
    PartSpan parts;
    U32Span part_cigars;
    MappingSpan mappings;
    U32Span cigars, details;
    PoolUseSpan use;
} Batch;

KERNEL_FUNCTION const Scoring *scoring_for(const Mapper *mapper, const Read *read) {
    return read->is_long ? &mapper->long_scoring : &mapper->scoring;
}

KERNEL_FUNCTION int32_t min_score_for(const Mapper *mapper, const Read *read) {
    return read->is_long ? mapper->min_long_score : mapper->min_score;
}

KERNEL_FUNCTION bool is_alt(const Mapper *mapper, int32_t contig) {
    return AT(mapper->reference.alts, contig);
}

KERNEL_FUNCTION Mapping mapping_at(int32_t place, Role role) {
    return (Mapping){place, 0, 0, (uint8_t)role, 0, false, false, 0, 0, 0, 0, 0, 0, 0, 0, 0};
}

KERNEL_FUNCTION uint32_t mapping_count(const Batch *batch) {
    return (uint32_t)min64((int64_t)batch->read_count + AT(batch->use, 0).further_mappings,
                           (int64_t)batch->mappings.length);
}

/* Both strands' words. */
KERNEL_FUNCTION int32_t words_of_read(int32_t length) { return 2 * words_for(length); }

KERNEL_FUNCTION Sequence strand_of(const Batch *batch, const Read *read, bool reverse) {
    const int32_t words = words_for(read->length);
    return (Sequence){VIEW(U64, batch->bases, read->first_word + (reverse ? words : 0), words), read->length};
}

KERNEL_FUNCTION AnchorView anchors_of(const Batch *batch, uint32_t read, int32_t count) {
    return VIEW(Anchor, batch->anchors, (size_t)read * MAX_ANCHORS, count);
}

KERNEL_FUNCTION PlaceView places_of(const Batch *batch, uint32_t read, int32_t count) {
    return VIEW(Place, batch->places, (size_t)read * MAX_PLACES, count);
}

KERNEL_FUNCTION PlaceView found_places(const Batch *batch, uint32_t read) {
    return places_of(batch, read, AT(batch->searches, read).places);
}

/* A key that orders items by score, then at random but alike on every run, then by index. */
KERNEL_FUNCTION int64_t ranking_key(int32_t score, const Read *read, int64_t position, int32_t index) {
    const int64_t luck = (int64_t)(mix64((uint64_t)position << 20 ^ read->hash) >> 40);
    return (int64_t)score * ((int64_t)1 << 32) + (luck << 8 | index);
}

KERNEL_FUNCTION int32_t ranked_index(int64_t key) { return (int32_t)(key & 255); }
KERNEL_FUNCTION int32_t ranked_score(int64_t key) { return (int32_t)(key >> 32); }

#endif
