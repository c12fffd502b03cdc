/* A read, and the forms that an alignment of it takes on the way through the kernels.
 *
 * Positions in a read count along the strand that matches the reference, as in SAM. Positions in the
 * reference count along the packed whole of kernels/index/reference.h. */
#ifndef KERNELS_MAP_ALIGNMENT_H
#define KERNELS_MAP_ALIGNMENT_H

#include "kernels/map/end_to_end.h"

typedef struct {
    uint32_t first_letter, first_word; /* in the batch's letters and packed bases */
    uint32_t first_candidate;
    int32_t candidate_slots;
    int32_t length;
    int32_t mate;  /* where its mate is: the next read (1), the previous (-1), or none (0) */
    uint32_t hash; /* of its name; breaks ties between equal alignments */
    bool is_long, has_qualities;
    uint8_t error_rate; /* that a long read is expected to have, as a fraction */
    uint8_t conversion; /* a Conversion, as the read was sequenced */
} Read;
DEFINE_SPAN(Read, Read);

/* An ungapped extension: the best local alignment along the diagonal of a seed hit. */
typedef struct {
    int64_t diagonal;   /* the reference position that the read's first base would have */
    int32_t start, end; /* in the read */
    int32_t pivot;      /* the middle of its longest exact match, from where gapped extension sets out */
    int16_t score;
    bool reverse;
} Ungapped;
DEFINE_SPAN(Ungapped, Ungapped);

typedef struct {
    uint32_t alignment; /* its number among the batch's LongAlignments */
    int32_t support;    /* what other candidates add to it, in the best explanation of the whole read that
                           includes it */
    int32_t hole_start,
        hole_end; /* its longest insertion, if that is long: bases of the read that it does not explain */
} LongCandidate;

/* A short read's candidate that has introns. */
typedef struct {
    uint32_t first_op; /* in the batch's `spliced_cigars` */
    int32_t ops;
} SplicedCandidate;

/* A scored alignment that competes to be reported. A short read's candidate has no CIGAR until it is
 * chosen, unless it is spliced. */
typedef struct {
    union {
        Ungapped ungapped; /* that a short read's candidate was extended from */
        LongCandidate of_long_read;
        SplicedCandidate of_spliced_read;
    };
    Interval span;      /* in the reference */
    int32_t start, end; /* in the read */
    int32_t score;      /* without clip penalties; with the credits of intron/overhang.h and end_to_end.h */
    int32_t contig;
    int32_t circumference; /* for a short read on a circular contig, else 0 */
    bool reverse, is_long, is_spliced;
    bool redundant_alt; /* it is on an ALT contig, and the primary assembly explains the same bases */
} Candidate;
DEFINE_SPAN(Candidate, Candidate);

/* A long read is aligned base by base before its candidates compete, so each comes with its CIGAR. */
typedef struct {
    Candidate candidate;
    uint32_t first_op; /* in the batch's `long_cigars` */
    int32_t ops;
    int32_t mapq_limit; /* allows for the chains that were not aligned, and for its divergence */
} LongAlignment;
DEFINE_SPAN(LongAlignment, LongAlignment);

typedef enum {
    ROLE_PRIMARY,
    ROLE_SUPPLEMENTARY,
    ROLE_BETTER_ALT, /* on an ALT contig, and better than on the primary assembly; written as supplementary */
    ROLE_SECONDARY,  /* to the last primary or supplementary alignment before it in the read's list */
} Role;

KERNEL_FUNCTION int64_t start_diagonal(const Candidate *c) { return c->span.start - c->start; }
KERNEL_FUNCTION int64_t end_diagonal(const Candidate *c) { return c->span.end - c->end; }

KERNEL_FUNCTION const Scoring *scoring_for(const Mapper *mapper, const Read *read) {
    return read->is_long ? &mapper->long_scoring : &mapper->scoring;
}

KERNEL_FUNCTION const IntronCosts *intron_costs_for(const Mapper *mapper, const Read *read) {
    return read->is_long ? &mapper->long_intron_costs : &mapper->intron_costs;
}

KERNEL_FUNCTION int32_t min_score_for(const Mapper *mapper, const Read *read) {
    if (read->is_long) return mapper->min_long_score;
    return is_end_to_end(mapper) ? least_end_to_end_score(mapper, read->length) : mapper->min_score;
}

KERNEL_FUNCTION Conversion conversion_of(const Read *read, bool reverse) {
    return conversion_on_strand((Conversion)read->conversion, reverse);
}

/* The penalty for clipping the bases outside start..end. */
KERNEL_FUNCTION int32_t clip_penalty(const Scoring *scoring, int32_t start, int32_t end, int32_t length) {
    return (start > 0 ? scoring->start_bonus : 0) + (end < length ? scoring->end_bonus : 0);
}

KERNEL_FUNCTION int32_t score_with_clips(const Scoring *s, const Candidate *candidate, int32_t read_length) {
    const Scoring along_strand = oriented(*s, candidate->reverse);
    return candidate->score - clip_penalty(&along_strand, candidate->start, candidate->end, read_length);
}

/* A short read's candidates compete by their score with clip penalties, and a long read's as whole
 * explanations of it. */
KERNEL_FUNCTION int32_t whole_read_score(const Mapper *mapper, const Candidate *candidate,
                                         int32_t read_length) {
    return candidate->is_long ? candidate->score + candidate->of_long_read.support
                              : score_with_clips(&mapper->scoring, candidate, read_length);
}

/* A ranking key has a score in its upper 32 bits, and below that a tie-break and an index. */
enum {
    INDEX_BITS = 13, /* enough to number a read's candidates */
    MOST_TIE_BREAK = (1 << (32 - INDEX_BITS)) - 1,
};

KERNEL_FUNCTION int64_t key_with_tie_break(int32_t score, int32_t tie_break, int32_t index) {
    return (int64_t)score * ((int64_t)1 << 32) + ((int64_t)tie_break << INDEX_BITS | index);
}

/* A key that orders items by score, then by a hash of the read and the position, then by an index. So equal
 * alignments share a repeat's reads evenly, and alike on every run. */
KERNEL_FUNCTION int64_t ranking_key(int32_t score, const Read *read, int64_t position, int32_t index) {
    return key_with_tie_break(score, (int32_t)(mix64((uint64_t)position << 20 ^ read->hash) & MOST_TIE_BREAK),
                              index);
}

KERNEL_FUNCTION int32_t ranked_index(int64_t key) { return (int32_t)(key & ((1 << INDEX_BITS) - 1)); }
KERNEL_FUNCTION int32_t ranked_tie_break(int64_t key) {
    return (int32_t)(key >> INDEX_BITS & MOST_TIE_BREAK);
}
KERNEL_FUNCTION int32_t ranked_score(int64_t key) { return (int32_t)(key >> 32); }

#endif
