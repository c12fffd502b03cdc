/* From anchors to places: chains are taken best first, and WFA is spent on those that could still
 * win or lower the winner's MAPQ. */
#ifndef KERNELS_MAP_EXTEND_CANDIDATES_H
#define KERNELS_MAP_EXTEND_CANDIDATES_H

#include "kernels/map/extend/chain.h"
#include "kernels/map/extend/gap_filter.h"
#include "kernels/map/extend/gapped.h"

enum {
    RIVAL_MARGIN = 20,       /* in matches; a place further behind the best leaves its MAPQ at 60 */
    MAX_ALIGNMENTS = 16,     /* WFA runs in a read's search, and in its rescue; bounds the work on repeats */
    MAX_WEAK_ALIGNMENTS = 3, /* of those, from chains so short that they may be chance */
    LEAST_KNOT = 6,          /* mismatches in 16 bases; the copies of a repeat often have fewer by chance */
};

KERNEL_FUNCTION size_t placing_scratch_size(const Batch *batch) {
    return chaining_scratch_size() + alignment_scratch_size(batch);
}

/* Where the read's ends would lie if they were not clipped. */
KERNEL_FUNCTION Interval unclipped_span(const Place *place, int32_t read_length) {
    return (Interval){place->span.start - place->start, place->span.end + read_length - place->end};
}

/* Alignments that share an end differ only in how they explain the rest of the read. */
KERNEL_FUNCTION bool same_place(const Place *a, const Place *b, int32_t read_length) {
    const Interval in_a = unclipped_span(a, read_length), in_b = unclipped_span(b, read_length);
    const int64_t distance = min64(abs64(in_a.start - in_b.start), abs64(in_a.end - in_b.end));
    return a->anchor.reverse == b->anchor.reverse && a->contig == b->contig &&
           distance <= min32(read_length, MAX_SHORT_READ) / 20;
}

/* Parts of a chimeric read do not compete. */
KERNEL_FUNCTION bool share_half(int32_t a_start, int32_t a_end, int32_t b_start, int32_t b_end) {
    return 2 * (min32(a_end, b_end) - max32(a_start, b_start)) >= min32(a_end - a_start, b_end - b_start);
}

KERNEL_FUNCTION bool explain_same_bases(const Place *a, const Place *b, int32_t length) {
    return a->anchor.reverse == b->anchor.reverse
               ? share_half(a->start, a->end, b->start, b->end)
               : share_half(a->start, a->end, length - b->end, length - b->start);
}

/* As in bwa, an ALT contig neither takes a read from the primary assembly nor lowers its MAPQ. */
KERNEL_FUNCTION void shadow_alts(Team team, const Mapper *mapper, const Read *read, PlaceView places) {
    team_sync(team);
    FOR_LANES (team, i, 0, (int32_t)places.length) {
        Place *place = &AT(places, i);
        for (size_t j = 0; is_alt(mapper, place->contig) && j < places.length; j++) {
            const Place *other = &AT(places, j);
            place->shadowed |= !is_alt(mapper, other->contig) &&
                               other->score >= min_score_for(mapper, read) &&
                               explain_same_bases(place, other, read->length);
        }
    }
    team_sync(team);
}

/* A read's places as they are gathered. */
typedef struct {
    PlaceView room;
    int32_t count;
    int32_t least_merit; /* that a place needs to matter */
    int32_t alignments;  /* WFA runs spent so far */
} PlaceList;

/* Adds a place, unless the list has it already; then the better alignment stays. */
KERNEL_FUNCTION void add_place(Team team, const Scoring *s, PlaceList *list, const Place *place,
                               int32_t read_length) {
    int32_t slot = list->count;
    FOR_LANES (team, i, 0, list->count)
        if (same_place(&AT(list->room, i), place, read_length)) slot = min32(slot, i);
    slot = team_min(team, slot);
    if (slot == MAX_PLACES) return;
    if (team_leads(team) && (slot == list->count || merit_of(s, place, read_length) >
                                                        merit_of(s, &AT(list->room, slot), read_length)))
        AT(list->room, slot) = *place;
    list->count += slot == list->count;
    team_sync(team);
}

/* In an anchor that spans the read, gaps can only be two that cancel. They show as a knot of mismatches. */
KERNEL_FUNCTION bool knot_may_hide_gaps(Team team, const Mapper *mapper, Sequence read, const Anchor *anchor,
                                        int32_t least_merit) {
    const Scoring *s = &mapper->scoring;
    const int32_t each = s->match + s->mismatch;
    if (s->match * read.length - anchor->score < each * LEAST_KNOT) return false;
    int32_t knot = 0;
    FOR_LANES (team, i, 0, read.length - BASES_PER_WORD + 1) {
        const uint64_t reference = bases_at(reference_bases(&mapper->reference), anchor->diagonal + i);
        knot = max32(knot, count_ones(mismatch_bits(bases_at(read.words, i), reference)));
    }
    knot = team_max(team, knot);
    return knot >= LEAST_KNOT && anchor->score + each * knot - 2 * cheapest_gap(s) >= least_merit;
}

/* Whether gaps could lift a chain to `least_merit`. */
KERNEL_FUNCTION bool gaps_could_matter(Team team, const Mapper *mapper, Sequence read, const Chain *chain,
                                       const Anchor *anchor, int32_t least_merit) {
    if (2 * chain->score < least_merit) return false;
    if (anchor->end - anchor->start == read.length)
        return knot_may_hide_gaps(team, mapper, read, anchor, least_merit);
    const bool stands_alone = chain->score == anchor->score;
    if (stands_alone) return clips_may_hide_a_gap(team, mapper, read, anchor, least_merit);
    return chain->score + mapper->scoring.match * (read.length - (chain->end - chain->start)) >= least_merit;
}

/* The chain's strongest anchor, with gaps if they are worth looking for and help. An anchor that
 * runs off its contig is always aligned, which clips it there. */
KERNEL_FUNCTION Place place_chain(Team team, const Batch *batch, const Read *read, const Chain *chain,
                                  Anchor anchor, PlaceList *list) {
    const Mapper *mapper = &batch->mapper;
    const Scoring *s = &mapper->scoring;
    const Place ungapped = place_of_anchor(&mapper->reference, anchor);
    const Sequence strand = strand_of(batch, read, anchor.reverse);
    const bool valid = inside_contig(&mapper->reference, &ungapped);
    const bool affordable =
        list->alignments < (chain->score < s->match * SURE_MATCHES ? MAX_WEAK_ALIGNMENTS : MAX_ALIGNMENTS);
    if (valid && !(affordable && gaps_could_matter(team, mapper, strand, chain, &anchor, list->least_merit)))
        return ungapped;

    Trace no_trace = {{NULL, 0}, {NULL, 0}, {{NULL, 0}, 0}};
    const int32_t to_beat = valid ? merit_of(s, &ungapped, read->length) : 0;
    const Place gapped =
        align_place(team, mapper, strand, ungapped, max32(list->least_merit, to_beat), &no_trace);
    list->alignments++;
    return valid && merit_of(s, &gapped, read->length) <= to_beat ? ungapped : gapped;
}

KERNEL_FUNCTION void place_anchors(Team team, const Batch *batch, const Read *read, AnchorView anchors,
                                   PlaceList *list) {
    const Scoring *s = &batch->mapper.scoring;
    const LinkView links = link_anchors(&team, s, anchors);
    for (Chain chain; (chain = take_best_chain(team, read, anchors, links)).anchor >= 0;) {
        const Place place = place_chain(team, batch, read, &chain, AT(anchors, chain.anchor), list);
        if (place.score < batch->mapper.min_paired_score) continue;
        add_place(team, s, list, &place, read->length);
        if (is_alt(&batch->mapper, place.contig)) continue;
        list->least_merit =
            max32(list->least_merit, merit_of(s, &place, read->length) - s->match * RIVAL_MARGIN);
    }
    shadow_alts(team, &batch->mapper, read, VIEW(Place, list->room, 0, list->count));
}

KERNEL_FUNCTION void find_places(Team team, const Batch *batch, uint32_t item) {
    const Read read = AT(batch->reads, item);
    if (read.is_long) return;
    PlaceList places = {places_of(batch, item, MAX_PLACES), 0, 0, 0};
    place_anchors(team, batch, &read, anchors_of(batch, item, AT(batch->searches, item).anchors), &places);
    if (team_leads(team)) AT(batch->searches, item).places = places.count;
}

#endif
