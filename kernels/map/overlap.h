/* How two of a read's candidates relate: as one alignment found twice, as competitors, or as pieces of a
 * split read. */
#ifndef KERNELS_MAP_OVERLAP_H
#define KERNELS_MAP_OVERLAP_H

#include "kernels/map/alignment.h"

enum {
    /* Ends within a 20th of the read's length count as one locus, which allows for a small indel near an end.
     * bwa too takes alignments that overlap by 95% as redundant. */
    SAME_LOCUS_RATIO = 20,
};

/* Where the read's ends would lie if they were not clipped. */
KERNEL_FUNCTION Interval unclipped_span(const Candidate *candidate, int32_t read_length) {
    return (Interval){candidate->span.start - candidate->start,
                      candidate->span.end + read_length - candidate->end};
}

/* Alignments that share an end differ only in how they explain the rest of the read. */
KERNEL_FUNCTION bool same_locus(const Candidate *a, const Candidate *b, int32_t read_length) {
    const Interval in_a = unclipped_span(a, read_length), in_b = unclipped_span(b, read_length);
    const int64_t distance = min64(abs64(in_a.start - in_b.start), abs64(in_a.end - in_b.end));
    return a->ungapped.reverse == b->ungapped.reverse && a->contig == b->contig &&
           distance <= min32(read_length, MAX_SHORT_READ) / SAME_LOCUS_RATIO;
}

/* Whether two ranges of a read overlap by half of the shorter, which is bwa's and minimap2's mask level. */
KERNEL_FUNCTION bool share_half(int32_t a_start, int32_t a_end, int32_t b_start, int32_t b_end) {
    return 2 * (min32(a_end, b_end) - max32(a_start, b_start)) >= min32(a_end - a_start, b_end - b_start);
}

/* Only candidates that explain the same bases compete. Others are pieces of a chimeric read. */
KERNEL_FUNCTION bool explain_same_bases(const Candidate *a, const Candidate *b, int32_t length) {
    return a->ungapped.reverse == b->ungapped.reverse
               ? share_half(a->start, a->end, b->start, b->end)
               : share_half(a->start, a->end, length - b->end, length - b->start);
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
