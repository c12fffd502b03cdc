/* Finds the CIGAR of each mapping. Of a short read's places, only these are traced back. */
#ifndef KERNELS_MAP_SELECT_TRACE_H
#define KERNELS_MAP_SELECT_TRACE_H

#include "kernels/map/extend/gapped.h"
#include "kernels/map/extend/normalise.h"

typedef struct {
    Batch batch;
    TraceRoom room;
} TraceArgs;

/* A whole-read anchor stands if it loses less than any gap would cost, or is only an alternate. */
KERNEL_FUNCTION bool needs_no_gap(const Scoring *s, const Place *place, int32_t length, Role role) {
    const bool is_its_anchor =
        place->score == place->anchor.score && place->span.end - place->span.start == length;
    return place->anchor.end - place->anchor.start == length && place->end - place->start == length &&
           (s->match * length - place->anchor.score < cheapest_gap(s) ||
            (role == ROLE_ALTERNATE && is_its_anchor));
}

/* Tidying adds at most a run for each two. */
KERNEL_FUNCTION void keep_cigar(const Batch *batch, Mapping *mapping, const Cigar *traced, Sequence strand,
                                int64_t position) {
    const uint32_t room = (uint32_t)(traced->count + traced->count / 2);
    mapping->details = atomic_add(&AT(batch->use, 0).cigar_ops, room);
    if ((size_t)mapping->details + room > batch->cigars.length) return;
    Cigar cigar = {VIEW(U32, batch->cigars, mapping->details, room), 0};
    for (int32_t i = 0; i < traced->count; i++) append_normalised(&cigar, AT(traced->runs, i));
    left_align_gaps(&cigar, strand.words, reference_bases(&batch->mapper.reference), position);
    mapping->cigar_ops = cigar.count;
}

KERNEL_FUNCTION void trace_mapping(Team team, const Batch *batch, Mapping *mapping, Trace trace) {
    const Mapper *mapper = &batch->mapper;
    const Read read = AT(batch->reads, mapping->read);
    Place place = AT(found_places(batch, mapping->read), mapping->place);
    const Sequence strand = strand_of(batch, &read, place.anchor.reverse);
    const bool ungapped =
        !read.is_long && needs_no_gap(&mapper->scoring, &place, read.length, (Role)mapping->role);
    if (!read.is_long && !ungapped)
        place = align_place(team, mapper, strand, place, -both_bonuses(&mapper->scoring), &trace);
    if (!team_leads(team)) return;

    if (ungapped) cigar_append(&trace.cigar, CIGAR_MATCH, read.length);
    if (read.is_long) {
        mapping->details = AT(batch->parts, place.part).first_run;
        mapping->cigar_ops = AT(batch->parts, place.part).runs;
    } else {
        keep_cigar(batch, mapping, &trace.cigar, strand, place.span.start);
    }
    const int64_t contig_start = AT(mapper->reference.contigs, place.contig).start;
    mapping->reverse = place.anchor.reverse;
    mapping->contig = place.contig;
    mapping->start = (int32_t)(place.span.start - contig_start);
    mapping->end = (int32_t)(place.span.end - contig_start);
}

KERNEL_FUNCTION void trace_reads(Team team, const TraceArgs *args, uint32_t item) {
    const Batch *batch = &args->batch;
    for (uint32_t i = item; i < mapping_count(batch); i += args->room.teams)
        if (AT(batch->mappings, i).place >= 0)
            trace_mapping(team, batch, &AT(batch->mappings, i), trace_in(&args->room, item));
}

#endif
