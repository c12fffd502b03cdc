/* Finds the CIGAR of each read's chosen place. Only these alignments are traced back. */
#ifndef KERNELS_MAP_TRACE_H
#define KERNELS_MAP_TRACE_H

#include "kernels/map/align.h"
#include "kernels/map/tidy.h"

/* Traceback needs more memory than scratch has. So an item here is one of a fixed number of teams,
 * which owns a share of these spans and takes its reads in turn. */
typedef struct {
    Batch batch;
    ByteSpan origins;
    U32Span edits;
    uint32_t teams;
} TraceArgs;

/* A whole-read anchor stands if it loses less than any gap would cost. */
KERNEL_FUNCTION bool needs_no_gap(const Scoring *s, const Place *place, int32_t length) {
    return place->anchor.end - place->anchor.start == length && place->end - place->start == length &&
           s->match * length - place->anchor.score < s->gap_open + s->gap_extend;
}

KERNEL_FUNCTION void trace_read(Team team, const Batch *batch, uint32_t item, Trace trace) {
    const Mapper *mapper = &batch->mapper;
    const Read read = AT(batch->reads, item);
    Mapping *mapping = &AT(batch->mappings, item);
    Place place = AT(found_places(batch, item), mapping->place);
    const Sequence strand = strand_of(batch, &read, place.anchor.reverse);
    const bool ungapped = needs_no_gap(&mapper->scoring, &place, read.length);
    trace.cigar = (Cigar){cigar_room_of(batch, &read), 0};
    if (!ungapped) place = align_place(team, mapper, strand, place, -2 * mapper->scoring.end_bonus, &trace);
    if (!team_leads(team)) return;

    if (ungapped) cigar_append(&trace.cigar, CIGAR_MATCH, read.length);
    separate_gaps(&trace.cigar);
    left_align_gaps(&trace.cigar, strand.words, reference_bases(&mapper->reference), place.span.start);
    const int64_t contig_start = AT(mapper->reference.contigs, place.contig).start;
    mapping->reverse = place.anchor.reverse;
    mapping->contig = place.contig;
    mapping->start = (int32_t)(place.span.start - contig_start);
    mapping->end = (int32_t)(place.span.end - contig_start);
    mapping->cigar_runs = trace.cigar.count;
}

KERNEL_FUNCTION void trace_reads(Team team, const TraceArgs *args, uint32_t item) {
    const size_t origins = args->origins.length / args->teams, edits = args->edits.length / args->teams;
    const Trace trace = {VIEW(Byte, args->origins, item * origins, origins),
                         VIEW(U32, args->edits, item * edits, edits),
                         {{NULL, 0}, 0}};
    for (uint32_t read = item; read < args->batch.reads.length; read += args->teams)
        if (AT(args->batch.mappings, read).place >= 0) trace_read(team, &args->batch, read, trace);
}

#endif
