/* Finds the CIGAR of each mapping. Of a short read's candidates, only the reported ones are traced back. */
#ifndef KERNELS_MAP_SELECT_TRACE_H
#define KERNELS_MAP_SELECT_TRACE_H

#include "kernels/map/extend/gapped.h"
#include "kernels/map/extend/normalise.h"
#include "kernels/map/results.h"
#include "kernels/map/select/clip_gap.h"

typedef struct {
    ResultArgs of;
    TraceMemory memory;
} TraceArgs;

/* An ungapped alignment of the whole read stands if it loses less than any gap would cost, or is only
 * secondary. */
KERNEL_FUNCTION bool needs_no_gap(const Scoring *s, const Candidate *candidate, int32_t length, Role role) {
    const Ungapped *ungapped = &candidate->ungapped;
    const bool spans_read = ungapped->end - ungapped->start == length &&
                            candidate->end - candidate->start == length &&
                            candidate->span.end - candidate->span.start == length;
    return spans_read && (s->match * length - ungapped->score < cheapest_gap(s) ||
                          (role == ROLE_SECONDARY && candidate->score == ungapped->score));
}

/* The bases of its strand over which a short read's alignment may be extended. A supplementary one must not
 * grow towards the primary, whose bases could pay for any gap between the two. */
KERNEL_FUNCTION ReadRegion room_to_extend(const ResultArgs *args, const Mapping *mapping,
                                          const Candidate *own, int32_t length) {
    if (mapping->role != ROLE_SUPPLEMENTARY) return (ReadRegion){0, length};
    const Candidate *primary = &AT(found_candidates(&args->batch, mapping->read),
                                   AT(args->results.mappings, mapping->read).candidate);
    const ReadRegion taken =
        on_forward_strand(primary->start, primary->end, primary->reverse != own->reverse, length);
    return taken.start < own->start ? (ReadRegion){own->start, length} : (ReadRegion){0, own->end};
}

/* Appends a traced operation. A clip becomes the gap with this shift and the flank beyond it, unless that is
 * 0. */
KERNEL_FUNCTION void append_traced(Cigar *cigar, uint32_t op, int32_t shift) {
    if (op_kind(op) != CIGAR_SOFT_CLIP || shift == 0) {
        append_normalised(cigar, op);
        return;
    }
    const uint32_t gap = cigar_op(gap_kind(shift), gap_length(shift)),
                   flank = cigar_op(CIGAR_MATCH, op_length(op) - query_bases_in(gap));
    const bool leads = cigar->count == 0;
    append_normalised(cigar, leads ? flank : gap);
    append_normalised(cigar, leads ? gap : flank);
}

/* An alignment that may not be clipped takes the bases beyond its contig's end as an insertion. */
KERNEL_FUNCTION void clip_overhang(uint32_t *end) {
    if (op_kind(*end) == CIGAR_INSERTION) *end = cigar_op(CIGAR_SOFT_CLIP, op_length(*end));
}

/* Stores a CIGAR, normalised, which adds at most one operation for each two, and two for each clip gap. */
KERNEL_FUNCTION void store_cigar(const ResultArgs *args, Mapping *mapping, const Cigar *traced,
                                 Sequence strand, int64_t position) {
    const uint32_t room = (uint32_t)(traced->count + traced->count / 2 +
                                     (mapping->clip_gaps[0] || mapping->clip_gaps[1] ? 4 : 0));
    mapping->first_op = atomic_add(&AT(args->results.use, 0).cigar_ops, room);
    if ((size_t)mapping->first_op + room > args->results.cigars.length) return;
    Cigar cigar = {VIEW(U32, args->results.cigars, mapping->first_op, room), 0};
    for (int32_t i = 0; i < traced->count; i++)
        append_traced(&cigar, AT(traced->ops, i), mapping->clip_gaps[i > 0]);
    const Mapper *mapper = &args->batch.mapper;
    const AlignedSequences sequences = {&mapper->scoring, strand.words, reference_bases(&mapper->reference)};
    place_gaps(&sequences, &cigar, position);
    if (is_end_to_end(mapper)) {
        clip_overhang(&AT(cigar.ops, 0));
        clip_overhang(&AT(cigar.ops, cigar.count - 1));
    }
    mapping->cigar_ops = cigar.count;
}

KERNEL_FUNCTION const Candidate *candidate_of(const Batch *batch, const Mapping *mapping) {
    return &AT(found_candidates(batch, mapping->read), mapping->candidate);
}

/* Completes a mapping from its alignment, on one lane. A long read's CIGAR stays where it is. */
KERNEL_FUNCTION void store_alignment(const ResultArgs *args, Mapping *mapping, Candidate aligned,
                                     const Cigar *traced) {
    const Batch *batch = &args->batch;
    const Read *read = &AT(batch->reads, mapping->read);
    const Candidate *chosen = candidate_of(batch, mapping);
    if (read->is_long) {
        mapping->first_op = AT(batch->long_alignments, aligned.of_long_read.alignment).first_op;
        mapping->cigar_ops = AT(batch->long_alignments, aligned.of_long_read.alignment).ops;
    } else {
        /* A clip gap holds only at the end for which it was found. */
        if (aligned.start != chosen->start || aligned.span.start != chosen->span.start)
            mapping->clip_gaps[0] = 0;
        if (aligned.end != chosen->end || aligned.span.end != chosen->span.end) mapping->clip_gaps[1] = 0;
        aligned = across_clip_gaps(aligned, read->length, mapping->clip_gaps);
        store_cigar(args, mapping, traced, strand_of(batch, read, aligned.reverse), aligned.span.start);
    }
    const int64_t contig_start = AT(batch->mapper.reference.contigs, aligned.contig).start;
    mapping->is_long = read->is_long;
    mapping->reverse = aligned.reverse;
    mapping->contig = aligned.contig;
    mapping->start = (int32_t)(aligned.span.start - contig_start);
    mapping->end = (int32_t)(aligned.span.end - contig_start);
}

/* Completes a mapping on one lane, unless it needs WFA. Returns whether it did. */
KERNEL_FUNCTION bool store_if_aligned(const ResultArgs *args, Mapping *mapping) {
    const Batch *batch = &args->batch;
    const Candidate candidate = *candidate_of(batch, mapping);
    const int32_t length = AT(batch->reads, mapping->read).length;
    uint32_t whole_read = cigar_op(CIGAR_MATCH, length);
    Cigar cigar = {{&whole_read, 1}, 1};
    if (candidate.is_spliced) {
        const SplicedCandidate spliced = candidate.of_spliced_read;
        cigar = (Cigar){VIEW(U32, batch->spliced_cigars, spliced.first_op, spliced.ops), spliced.ops};
    } else if (!candidate.is_long &&
               !needs_no_gap(&batch->mapper.scoring, &candidate, length, (Role)mapping->role)) {
        return false;
    }
    store_alignment(args, mapping, candidate, &cigar);
    return true;
}

KERNEL_FUNCTION void trace_mapping(Team team, const ResultArgs *args, Mapping *mapping, Trace trace) {
    const Batch *batch = &args->batch;
    const Read read = AT(batch->reads, mapping->read);
    const Candidate *chosen = candidate_of(batch, mapping);
    const Candidate aligned = extend_gapped(team, &batch->mapper, strand_of(batch, &read, chosen->reverse),
                                            room_to_extend(args, mapping, chosen, read.length), *chosen,
                                            -both_bonuses(&batch->mapper.scoring), &trace);
    if (team_leads(team)) store_alignment(args, mapping, aligned, &trace.cigar);
}

/* A team takes a few mappings at a time. Its lanes complete one each, and then join in tracing those that are
 * left. */
KERNEL_FUNCTION void trace_alignments(Team team, const TraceArgs *args, uint32_t item) {
    enum { TAKEN_AT_ONCE = 8 }; /* more would leave some teams with much to do at the end */
    const MappingSpan mappings = args->of.results.mappings;
    const uint32_t count = mapping_count(&args->of), lane = (uint32_t)team_lane(team),
                   taken = (uint32_t)min32(team_size(team), TAKEN_AT_ONCE);
    TraceWork work = start_work(team, &args->memory, item);
    while (take_work(team, &args->memory, &work, taken, count)) {
        LaneSet left = team_ballot(team, lane < taken && work.first + lane < count &&
                                             AT(mappings, work.first + lane).candidate >= 0 &&
                                             !store_if_aligned(&args->of, &AT(mappings, work.first + lane)));
        for (int next; (next = take_first_lane(team, &left)) >= 0;)
            trace_mapping(team, &args->of, &AT(mappings, work.first + (uint32_t)next),
                          trace_in_slot(&args->memory, work.slot));
    }
}

#endif
