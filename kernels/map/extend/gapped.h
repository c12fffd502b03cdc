/* Gapped alignment of a read: WFA runs outwards from an anchor's core, first left, then right. */
#ifndef KERNELS_MAP_EXTEND_GAPPED_H
#define KERNELS_MAP_EXTEND_GAPPED_H

#include "kernels/map/seed/ungapped.h"

/* Where a traceback is kept and where its CIGAR goes. All empty for a score alone. */
typedef struct {
    ByteView matrix;
    U32View edits;
    Cigar cigar; /* its count is true on the leading lane only */
} Trace;

/* Traceback needs more memory than scratch has. So a kernel that traces has a fixed number of teams as
 * its items. Each owns a share of these spans, and takes pieces of work in turn. */
typedef struct {
    ByteSpan matrix;
    U32Span edits, runs;
    uint32_t teams;
} TraceRoom;

KERNEL_FUNCTION Trace trace_in(const TraceRoom *room, uint32_t team) {
    const size_t matrix = room->matrix.length / room->teams, edits = room->edits.length / room->teams,
                 runs = room->runs.length / room->teams;
    return (Trace){VIEW(Byte, room->matrix, team * matrix, matrix),
                   VIEW(U32, room->edits, team * edits, edits),
                   {VIEW(U32, room->runs, team * runs, runs), 0}};
}

KERNEL_FUNCTION size_t alignment_scratch_size(const Batch *batch) {
    const Scoring *s = &batch->mapper.scoring;
    return SCRATCH_SIZE(U64, words_for(batch->longest_read)) +
           SCRATCH_SIZE(U64, words_for(batch->longest_read + s->band)) + extension_scratch_size(s);
}

/* Copies the bases on one side of `origin` to scratch memory, so that they read away from it. */
KERNEL_FUNCTION Sequence stage_side(Team *team, U64View words, int64_t origin, int32_t length,
                                    bool leftwards) {
    const U64View staged = SCRATCH(U64, team, words_for(length));
    FOR_LANES (*team, w, 0, words_for(length)) {
        const int32_t distance = min32(w * BASES_PER_WORD, length);
        AT(staged, w) = leftwards ? bases_before(words, (uint64_t)(origin - distance))
                                  : bases_at(words, (uint64_t)(origin + distance));
    }
    return (Sequence){staged, length};
}

KERNEL_FUNCTION Extension extend_side(Team team, const Mapper *mapper, Sequence read, const Place *place,
                                      bool leftwards, int32_t max_penalty, Trace *trace) {
    const Scoring scoring = turned(without_long_gaps(mapper->scoring), leftwards != place->anchor.reverse),
                  *s = &scoring;
    const Interval contig = AT(mapper->reference.contigs, place->contig);
    const int32_t core = place->anchor.core, read_bases = leftwards ? core : read.length - core;
    const int64_t origin = place->anchor.diagonal + core;
    const int32_t reference_room =
        (int32_t)min64(leftwards ? origin - contig.start : contig.end - origin, read_bases + s->band);
    const Sequence query = stage_side(&team, read.words, core, read_bases, leftwards);
    const Sequence target =
        stage_side(&team, reference_bases(&mapper->reference), origin, reference_room, leftwards);
    const Texts texts = {query, target, PACKED_BASES};
    const Extension extension =
        extend_to_best_point(team, s, texts, GOAL_QUERY_END, trace->matrix, max_penalty);
    if (trace->matrix.length > 0 && team_leads(team)) {
        trace_extension(s, &texts, trace->matrix, extension, trace->edits, false, &trace->cigar);
        cigar_append(&trace->cigar, CIGAR_SOFT_CLIP, read_bases - extension.end.offset);
        if (leftwards) cigar_reverse(&trace->cigar);
    }
    team_sync(team);
    return extension;
}

/* The score by which places compete: clipped ends count against it. */
KERNEL_FUNCTION int32_t merit_of(const Scoring *s, const Place *place, int32_t read_length) {
    const Scoring along_strand = turned(*s, place->anchor.reverse);
    return place->score - clip_cost(&along_strand, place->start, place->end, read_length);
}

/* Aligns the read around the place's anchor. The result is the best alignment through the anchor's
 * core if its merit reaches `least_merit`; otherwise it may be a poorer one, found sooner. */
KERNEL_FUNCTION Place align_place(Team team, const Mapper *mapper, Sequence read, Place place,
                                  int32_t least_merit, Trace *trace) {
    const Scoring *s = &mapper->scoring;
    int32_t max_penalty = s->match * read.length - least_merit;
    place.score = 0;
    for (int side = 0; side < 2; side++) {
        const Extension extension = extend_side(team, mapper, read, &place, side == 0, max_penalty, trace);
        const int32_t read_bases = extension.end.offset,
                      reference_bases = read_bases + extension.end.diagonal;
        const int64_t origin = place.anchor.diagonal + place.anchor.core;
        place.score += extension.score;
        if (side == 0) {
            place.start = place.anchor.core - read_bases;
            place.span.start = origin - reference_bases;
            max_penalty -= s->match * place.anchor.core - extension.score;
        } else {
            place.end = place.anchor.core + read_bases;
            place.span.end = origin + reference_bases;
        }
    }
    return place;
}

/* The anchor as a place, with no gaps tried. */
KERNEL_FUNCTION Place place_of_anchor(const Reference *reference, Anchor anchor) {
    const Interval span = {anchor.diagonal + anchor.start, anchor.diagonal + anchor.end};
    return (Place){anchor,     span,         anchor.start,
                   anchor.end, anchor.score, contig_at(reference, anchor.diagonal + anchor.core),
                   0,          false};
}

KERNEL_FUNCTION bool inside_contig(const Reference *reference, const Place *place) {
    const Interval contig = AT(reference->contigs, place->contig);
    return place->span.start >= contig.start && place->span.end <= contig.end;
}

#endif
