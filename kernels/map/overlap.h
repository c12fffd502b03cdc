/* How two of a read's candidates relate: as one alignment found twice, as competitors, or as pieces of a
 * split read. */
#ifndef KERNELS_MAP_OVERLAP_H
#define KERNELS_MAP_OVERLAP_H

#include "kernels/map/circular.h"

enum {
    /* Ends within a 20th of the read's length count as one locus, which allows for a small indel near an end.
     * bwa too takes alignments that overlap by 95% as redundant. */
    SAME_LOCUS_RATIO = 20,
    LEAST_OWN_BASES = 100, /* of a long read's piece, which noise at another piece's end does not give it */
};

/* Where the read's ends would lie if they were not clipped. */
KERNEL_FUNCTION Interval unclipped_span(const Candidate *candidate, int32_t read_length) {
    return (Interval){start_diagonal(candidate), end_diagonal(candidate) + read_length};
}

/* Alignments that share an end differ only in how they explain the rest of the read. */
KERNEL_FUNCTION bool same_locus(const Candidate *a, const Candidate *b, int32_t read_length) {
    const Interval in_a = unclipped_span(a, read_length), in_b = unclipped_span(b, read_length);
    const int64_t turn =
                      a->circumference > 0 ? turn_towards(0, in_a.start - in_b.start, a->circumference) : 0,
                  distance = min64(abs64(in_a.start - in_b.start + turn), abs64(in_a.end - in_b.end + turn));
    return a->reverse == b->reverse && a->contig == b->contig &&
           distance <= min32(read_length, MAX_SHORT_READ) / SAME_LOCUS_RATIO;
}

/* A range of a read: of its forward strand, unless said otherwise. */
typedef struct {
    int32_t start, end;
} ReadRegion;

KERNEL_FUNCTION ReadRegion on_forward_strand(int32_t start, int32_t end, bool reverse, int32_t length) {
    return reverse ? (ReadRegion){length - end, length - start} : (ReadRegion){start, end};
}

KERNEL_FUNCTION ReadRegion region_of(const Candidate *c, int32_t length) {
    return on_forward_strand(c->start, c->end, c->reverse, length);
}

KERNEL_FUNCTION ReadRegion hole_of(const Candidate *c, int32_t length) {
    return on_forward_strand(c->of_long_read.hole_start, c->of_long_read.hole_end, c->reverse, length);
}

KERNEL_FUNCTION int32_t region_length(ReadRegion region) { return region.end - region.start; }

/* The bases that two regions share, or if they lie apart, minus the bases between them. */
KERNEL_FUNCTION int32_t signed_overlap(ReadRegion a, ReadRegion b) {
    return min32(a.end, b.end) - max32(a.start, b.start);
}

KERNEL_FUNCTION int32_t shared_bases(ReadRegion a, ReadRegion b) { return max32(signed_overlap(a, b), 0); }

KERNEL_FUNCTION bool overlap_in_reference(const Candidate *a, const Candidate *b) {
    return a->span.start < b->span.end && b->span.start < a->span.end;
}

/* An inversion between inverted repeats shares a whole repeat with each flank, however long that is. */
KERNEL_FUNCTION bool are_inversion_and_flank(const Candidate *a, const Candidate *b, int32_t length) {
    const ReadRegion in_a = region_of(a, length), in_b = region_of(b, length);
    return a->reverse != b->reverse && overlap_in_reference(a, b) &&
           min32(region_length(in_a), region_length(in_b)) - shared_bases(in_a, in_b) >= LEAST_OWN_BASES;
}

/* Only candidates that explain the same bases compete: half of the shorter one's, which is bwa's and
 * minimap2's mask level. Others are pieces of a split read. A long insertion is a hole that another piece may
 * explain, unless that piece is from the same locus: the insertion then already shows a tandem duplication.
 */
KERNEL_FUNCTION bool explain_same_bases(const Candidate *a, const Candidate *b, int32_t length) {
    if (a->is_long && are_inversion_and_flank(a, b, length)) return false;
    const ReadRegion in_a = region_of(a, length), in_b = region_of(b, length), none = {0, 0};
    const bool has_holes = a->is_long && !(a->reverse == b->reverse && overlap_in_reference(a, b));
    const ReadRegion hole_a = has_holes ? hole_of(a, length) : none,
                     hole_b = has_holes ? hole_of(b, length) : none;
    const int32_t shared = shared_bases(in_a, in_b) - shared_bases(hole_a, in_b) -
                           shared_bases(in_a, hole_b) + shared_bases(hole_a, hole_b);
    return 2 * shared >=
           min32(region_length(in_a) - region_length(hole_a), region_length(in_b) - region_length(hole_b));
}

/* As in bwa, an ALT contig neither takes a read from the primary assembly nor lowers its MAPQ. */
KERNEL_FUNCTION void mark_redundant_alts(Team team, const Mapper *mapper, const Read *read,
                                         CandidateView candidates) {
    team_sync(team);
    FOR_LANES (team, i, 0, (int32_t)candidates.length) {
        Candidate *own = &AT(candidates, i);
        for (size_t j = 0; is_alt(mapper, own->contig) && j < candidates.length; j++) {
            const Candidate *other = &AT(candidates, j);
            own->redundant_alt |= !is_alt(mapper, other->contig) &&
                                  other->score >= min_score_for(mapper, read) &&
                                  explain_same_bases(own, other, read->length);
        }
    }
    team_sync(team);
}

#endif
