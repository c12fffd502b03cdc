/* Short reads across the origin of a circular contig. The contig's first bases follow its end once more, as
 * its overlap (index/reference.h), so such a read aligns in one piece, and competes and pairs as any other.
 * Only its record is split (select/origin.h).
 *
 * A long read needs none of this, since it competes with all its pieces. It never aligns in an overlap. */
#ifndef KERNELS_MAP_CIRCULAR_H
#define KERNELS_MAP_CIRCULAR_H

#include "kernels/map/alignment.h"

/* A locus in the overlap has a copy at the contig's start. This moves a candidate to the copy at which the
 * read's first base lies within the contig. */
KERNEL_FUNCTION Candidate on_first_turn(const Reference *reference, Candidate candidate) {
    if (overlap_of_contig(reference, candidate.contig) == 0) return candidate;
    const Interval contig = AT(reference->contigs, candidate.contig);
    const int64_t length = contig.end - contig.start;
    const bool fits_a_turn_later =
        candidate.span.end + length <= contig_with_overlap(reference, candidate.contig).end;
    const int64_t shift = start_diagonal(&candidate) >= contig.end                         ? -length
                          : start_diagonal(&candidate) < contig.start && fits_a_turn_later ? length
                                                                                           : 0;
    candidate.span = (Interval){candidate.span.start + shift, candidate.span.end + shift};
    candidate.ungapped.diagonal += shift;
    candidate.circumference = (int32_t)length;
    return candidate;
}

/* What to add to a distance along a contig to bring it nearest to the expected one. */
KERNEL_FUNCTION int64_t turn_towards(int64_t expected, int64_t distance, int32_t circumference) {
    return 2 * (distance - expected) > circumference   ? -circumference
           : 2 * (expected - distance) > circumference ? circumference
                                                       : 0;
}

#endif
