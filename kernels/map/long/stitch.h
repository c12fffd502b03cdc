/* Joins the paths of a chain's segments into local alignments. An alignment ends where too much is left
 * unaligned, or where its score has fallen far. */
#ifndef KERNELS_MAP_LONG_STITCH_H
#define KERNELS_MAP_LONG_STITCH_H

#include "kernels/map/extend/normalise.h"
#include "kernels/map/long/segment.h"
#include "kernels/map/overlap.h"
#include "kernels/map/splice_sites.h"

enum {
    /* Up to so many unaligned bases in both sequences become an insertion and a deletion. More are likely a
     * piece from elsewhere, and split the alignment. */
    MOST_UNALIGNED = 100,
    /* A fall of so many z-drops splits an alignment; one poor segment of a noisy read falls less. */
    SPLITTING_Z_DROPS = 2,
    LONGEST_DIVERGENT_GAP = 50, /* a longer gap is a structural variant, and adds no more to the divergence */
    /* An alignment may differ by 10% more than the read's errors explain, as alleles of HLA do. MAPQ then
       falls, to 0 at 20%. */
    TOLERATED_DIVERGENCE = FRACTION_ONE / 10,
};

/* An alignment up to some point. */
typedef struct {
    Point at;
    int32_t score;
    /* The score by which it competes, in which no poor part costs more than a break would. So it is worth as
     * much as its pieces would be if it were split. */
    int32_t credit;
    int32_t ops;
    uint32_t last_op;
    int32_t columns, differences;
    /* The cost of its introns, which keeps a short exon at an end out. It is refunded, or a gene would lose
     * to its processed pseudogene. */
    int32_t intron_costs;
} Prefix;

typedef struct {
    const Batch *batch;
    const Scoring *scoring;
    const Segment *first; /* of the chain */
    Read read;
    LongAlignmentView slots; /* one for each of the chain's segments */
    uint32_t first_slot;
    int32_t stored;
    uint32_t first_op; /* of the open alignment */

    bool open;
    Point start;
    Prefix now, peak; /* the peak has the best credit */
    int32_t best_score;
    Cigar cigar;
} Stitcher;

/* A break between two alignments costs as much as the longest gap within one. */
KERNEL_FUNCTION int32_t break_penalty(const Scoring *s) {
    return gap_cost(s, CIGAR_DELETION, LONGEST_CHARGED_GAP);
}

/* Errors may be half as many again as the qualities say, since basecallers are optimistic. */
KERNEL_FUNCTION int32_t mapq_limit_by_divergence(const Read *read, const Prefix *alignment) {
    const int32_t divergence =
        (int32_t)((int64_t)FRACTION_ONE * alignment->differences / max32(alignment->columns, 1));
    const int32_t excess = divergence - read->error_rate * 3 / 2 - TOLERATED_DIVERGENCE;
    return MAX_MAPQ - MAX_MAPQ * min32(max32(excess, 0), TOLERATED_DIVERGENCE) / TOLERATED_DIVERGENCE;
}

/* A free slot, or else that of the weakest alignment. */
KERNEL_FUNCTION int32_t take_slot(Stitcher *s) {
    if (s->stored < (int32_t)s->slots.length) return s->stored++;
    int32_t weakest = 0;
    for (int32_t i = 1; i < s->stored; i++)
        if (AT(s->slots, i).candidate.score < AT(s->slots, weakest).candidate.score) weakest = i;
    return weakest;
}

/* The longest insertion, if that is long. It is read off the finished CIGAR, in which gaps have been moved,
 * and may have cancelled out. */
KERNEL_FUNCTION ReadRegion find_hole(const Cigar *cigar) {
    ReadRegion hole = {0, 0};
    for (int32_t i = 0, in_read = 0; i < cigar->count; in_read += query_bases_in(AT(cigar->ops, i++))) {
        const uint32_t op = AT(cigar->ops, i);
        if (op_kind(op) == CIGAR_INSERTION && op_length(op) > max32(LONGEST_CHARGED_GAP, region_length(hole)))
            hole = (ReadRegion){in_read, in_read + op_length(op)};
    }
    return hole;
}

/* Stores the open alignment up to its peak, if it is good enough to report. */
KERNEL_FUNCTION void end_alignment(Stitcher *s) {
    const Prefix end = s->peak;
    const Mapper *mapper = &s->batch->mapper;
    const bool reported = s->open && end.credit >= mapper->min_long_score;
    s->open = false;
    if (!reported) return;
    s->cigar.count = end.ops;
    AT(s->cigar.ops, end.ops - 1) = end.last_op;
    cigar_append(&s->cigar, CIGAR_SOFT_CLIP, s->read.length - end.at.in_read);
    const AlignedSequences sequences = {s->scoring, strand_of(s->batch, &s->read, s->first->reverse).words,
                                        reference_bases(&mapper->reference)};
    const int32_t score = end.credit + end.intron_costs +
                          place_gaps(&sequences, &s->cigar, s->start.in_reference),
                  slot = take_slot(s);
    if (score <= AT(s->slots, slot).candidate.score) return;
    const ReadRegion hole = find_hole(&s->cigar);
    const Candidate candidate = {.of_long_read = {.alignment = s->first_slot + (uint32_t)slot,
                                                  .hole_start = hole.start,
                                                  .hole_end = hole.end},
                                 .span = {s->start.in_reference, end.at.in_reference},
                                 .start = s->start.in_read,
                                 .end = end.at.in_read,
                                 .score = score,
                                 .contig = s->first->contig,
                                 .reverse = s->first->reverse,
                                 .is_long = true};
    AT(s->slots, slot) =
        (LongAlignment){.candidate = candidate,
                        .first_op = s->first_op,
                        .ops = s->cigar.count,
                        .mapq_limit = min32(s->first->mapq_limit, mapq_limit_by_divergence(&s->read, &end))};
    s->first_op += (uint32_t)s->cigar.count;
}

KERNEL_FUNCTION void start_alignment(Stitcher *s) {
    const U32Span cigars = s->batch->long_cigars;
    s->cigar = (Cigar){VIEW(U32, cigars, s->first_op, cigars.length - s->first_op), 0};
    s->open = true;
    s->start = s->now.at;
    s->now = s->peak = (Prefix){.at = s->start};
    s->best_score = 0;
    cigar_append(&s->cigar, CIGAR_SOFT_CLIP, s->start.in_read);
}

KERNEL_FUNCTION void count_op(const Scoring *scoring, Prefix *prefix, uint32_t op) {
    const CigarKind kind = op_kind(op);
    const int32_t length = op_length(op), one_event = is_gap(op) || kind == CIGAR_UNKNOWN;
    const int32_t columns = kind == CIGAR_UNKNOWN ? 0
                            : is_gap(op)          ? min32(length, LONGEST_DIVERGENT_GAP)
                                                  : length;
    prefix->at = point_after(prefix->at, op);
    const int32_t gain =
        op_score(scoring, one_event ? cigar_op(kind, min32(length, LONGEST_CHARGED_GAP)) : op);
    prefix->score += gain;
    prefix->credit += gain;
    prefix->columns += columns;
    prefix->differences += kind == CIGAR_EQUAL ? 0 : columns;
}

KERNEL_FUNCTION void count_intron(const Mapper *mapper, Prefix *prefix, int32_t length) {
    const int32_t cost =
        rate_intron(&mapper->reference, &mapper->long_intron_costs, prefix->at.in_reference, length).cost;
    prefix->at.in_reference += length;
    prefix->score -= cost;
    prefix->credit -= cost;
    prefix->intron_costs += cost;
}

KERNEL_FUNCTION void stitch_op(Stitcher *s, uint32_t op) {
    if (op_length(op) == 0) return;
    if (!s->open && op_kind(op) == CIGAR_EQUAL) start_alignment(s);
    if (op_kind(op) == CIGAR_SKIP) count_intron(&s->batch->mapper, &s->now, op_length(op));
    else count_op(s->scoring, &s->now, op);
    if (!s->open) return;
    append_normalised(&s->cigar, op);
    s->now.credit = max32(s->now.credit, s->peak.credit - break_penalty(s->scoring));
    s->best_score = max32(s->best_score, s->now.score);
    if (s->now.credit > s->peak.credit) {
        s->peak = s->now;
        s->peak.ops = s->cigar.count;
        s->peak.last_op = AT(s->cigar.ops, s->cigar.count - 1);
    }
    if (s->now.score <= 0 || s->now.score < s->best_score - SPLITTING_Z_DROPS * s->scoring->z_drop)
        end_alignment(s);
}

KERNEL_FUNCTION bool is_mostly_unknown(U64View bases, bool of_read, int64_t first, int32_t length) {
    int32_t count = 0;
    for (int32_t i = 0; i < length; i++) {
        const uint32_t code = base_at(bases, (uint64_t)(first + i));
        count += of_read ? code == 0 : count_ones(code) != 1;
    }
    return 2 * count >= length;
}

/* Turns the segment's unaligned middle into gaps, or splits the alignment there. If one side of the middle is
 * mostly N, that stands for the other side's bases, and only their difference in length is a gap. */
KERNEL_FUNCTION void bridge_or_split(Stitcher *s, const Segment *segment) {
    const Point from = segment->rest_from, to = segment->rest_to;
    const int32_t in_read = to.in_read - from.in_read,
                  in_reference = (int32_t)(to.in_reference - from.in_reference);
    const int32_t in_both = unaligned_in_both(segment);
    const bool ragged = in_both <= RAGGED_BASES;
    const bool failed_intron = s->batch->mapper.max_intron > 0 && in_reference - in_read >= LEAST_INTRON;
    const bool unknown = !ragged && !failed_intron &&
                         (is_mostly_unknown(strand_of(s->batch, &s->read, segment->reverse).words, true,
                                            from.in_read, in_read) ||
                          is_mostly_unknown(reference_bases(&s->batch->mapper.reference), false,
                                            from.in_reference, in_reference));
    const int32_t most_unaligned =
        segment->kind == SEGMENT_CLAIMED ? (int32_t)RAGGED_BASES : (int32_t)MOST_UNALIGNED;
    if (failed_intron || (!unknown && in_both > most_unaligned)) {
        end_alignment(s);
        s->now.at = to;
        return;
    }
    const int32_t paired = ragged || unknown ? in_both : 0;
    stitch_op(s, cigar_op(unknown ? CIGAR_UNKNOWN : CIGAR_MISMATCH, paired));
    stitch_op(s, cigar_op(CIGAR_INSERTION, in_read - paired));
    stitch_op(s, cigar_op(CIGAR_DELETION, in_reference - paired));
}

KERNEL_FUNCTION void stitch_segment(Stitcher *s, const Segment *segment, U32Span paths) {
    const int32_t forwards = segment->ops[PATH_FORWARDS], across = forwards + segment->ops[PATH_BACKWARDS];
    const U32View ops = VIEW(U32, paths, segment->first_op, across + segment->ops[PATH_ACROSS]);
    for (int32_t i = 0; i < forwards; i++) stitch_op(s, AT(ops, i));
    for (int32_t i = across; i < (int32_t)ops.length; i++) stitch_op(s, AT(ops, i));
    if (segment->kind != SEGMENT_LEFT_END && segment->kind != SEGMENT_RIGHT_END) bridge_or_split(s, segment);
    for (int32_t i = across - 1; i >= forwards; i--) stitch_op(s, AT(ops, i));
}

/* The item of a chain's first segment does the whole chain. A slot that gets no alignment has the score 0. */
KERNEL_FUNCTION void stitch_chains(Team team, const LongBatch *args, uint32_t item) {
    (void)team;
    const Batch *batch = &args->batch;
    const Segment *first = &AT(args->segments, item);
    if (first->kind != SEGMENT_LEFT_END) return;
    uint32_t count = 1;
    while (AT(args->segments, item + count - 1).kind != SEGMENT_RIGHT_END) count++;
    Stitcher s = {.batch = batch,
                  .scoring = &batch->mapper.long_scoring,
                  .first = first,
                  .read = AT(batch->reads, first->read),
                  .slots = VIEW(LongAlignment, batch->long_alignments, item, count),
                  .first_slot = item,
                  .first_op = first->first_op,
                  .now = {.at = first->rest_to}};
    for (uint32_t i = 0; i < count; i++) AT(s.slots, i).candidate.score = 0;
    for (uint32_t i = 0; i < count; i++) stitch_segment(&s, &AT(args->segments, item + i), args->paths);
    end_alignment(&s);
}

#endif
