/* Cuts a read's candidates into stretches, at the cores of some of their anchors, on one lane. */
#ifndef KERNELS_MAP_LONG_CUT_H
#define KERNELS_MAP_LONG_CUT_H

#include "kernels/map/long/chain.h"

enum {
    LEAST_STRETCH = 128,      /* lets WFA overrule an anchor that is a period off in a short repeat */
    LEAST_HOP = 8,            /* between two anchors; a smaller shift is noise */
    ARRAY_STRETCH = 2000,     /* in a tandem repeat, even an anchor on the same diagonal is seldom trusted */
    LONGEST_STRETCH = 100000, /* there; it is one team's work */
    REACH_PER_POINT = 32,     /* of a chain's score, in bases */
    ABRUPT_SHIFT = 32,        /* a stretch with a gap this long is kept as short as can be */
};

typedef struct {
    LongChain chain;
    int32_t first_member, members;
    int32_t unread;               /* the least of its windows' */
    int32_t rivals, best_dropped; /* how many of its rivals are kept, and the best score of the rest */
} Candidate;
DEFINE_SPAN(Candidate, Candidate);

/* With no room, stretches are only counted. */
typedef struct {
    StretchView room;
    Stretch next;
    uint32_t count;
} Cutter;

/* Both paths, and what stitching adds to them. */
KERNEL_FUNCTION uint32_t runs_for_stretch(const Stretch *stretch) {
    return 2 * (uint32_t)(stretch->to.in_read - stretch->from.in_read) + 8;
}

KERNEL_FUNCTION void cut_at(Cutter *cutter, Spot to, StretchKind kind) {
    cutter->next.to = to;
    cutter->next.kind = (uint8_t)kind;
    if (cutter->room.length > 0) AT(cutter->room, cutter->count) = cutter->next;
    cutter->count++;
    cutter->next.first_run += runs_for_stretch(&cutter->next);
    cutter->next.from = to;
}

KERNEL_FUNCTION bool is_abrupt(const LongAnchor *last, const LongAnchor *next) {
    return next->follows_inversion || abs64(shift_between(last->core, next->core)) >= ABRUPT_SHIFT;
}

/* How far a chain's end is extended: one team's work, so a weak chain gets little. One that branches off a
 * better chain has lost its start to it, as much as a duplication may be long. */
KERNEL_FUNCTION int32_t reach_of_end(int32_t score, bool branches_off) {
    return (int32_t)min64((int64_t)score * REACH_PER_POINT, branches_off ? LONGEST_INDEL : LONGEST_SKIP);
}

/* A chain that crosses a tandem repeat without hopping there and back has lacked no anchor. */
KERNEL_FUNCTION void trust_steady_crossings(LongAnchorView anchors, U32View members) {
    bool hopped_up = false, hopped_down = false;
    for (size_t entry = 0, i = 1; i < members.length; i++) {
        const LongAnchor *own = &AT(anchors, AT(members, i));
        const int32_t shift = shift_between(AT(anchors, AT(members, i - 1)).core, own->core);
        hopped_up |= shift >= LEAST_HOP;
        hopped_down |= shift <= -LEAST_HOP;
        if (own->in_array) continue;
        const bool steady = !AT(anchors, AT(members, entry)).in_array && !(hopped_up && hopped_down);
        for (entry++; steady && entry < i; entry++) AT(anchors, AT(members, entry)).in_array = false;
        entry = i;
        hopped_up = hopped_down = false;
    }
}

/* The first anchor outside a tandem repeat, or else the best of those near the start. */
KERNEL_FUNCTION size_t first_cut(LongAnchorView anchors, U32View members) {
    const int32_t end = AT(anchors, AT(members, 0)).core.in_read + LONGEST_STRETCH;
    size_t best = 0;
    for (size_t i = 0; i < members.length && AT(anchors, AT(members, i)).core.in_read <= end; i++) {
        if (!AT(anchors, AT(members, i)).in_array) return i;
        if (AT(anchors, AT(members, i)).score > AT(anchors, AT(members, best)).score) best = i;
    }
    return best;
}

/* In a tandem repeat a chain hops by periods where it lacks an anchor, and WFA does better on its own. */
KERNEL_FUNCTION bool is_next_cut(Spot from, LongAnchorView anchors, U32View members, size_t i) {
    const LongAnchor *own = &AT(anchors, AT(members, i));
    const int32_t distance = own->core.in_read - from.in_read;
    if (own->in_array)
        return distance >= (shift_between(from, own->core) == 0 ? ARRAY_STRETCH : LONGEST_STRETCH) ||
               own->core.in_reference - from.in_reference >= 2 * LONGEST_STRETCH;
    return distance >= LEAST_STRETCH || i + 1 == members.length ||
           is_abrupt(&AT(anchors, AT(members, i - 1)), own) ||
           is_abrupt(own, &AT(anchors, AT(members, i + 1)));
}

/* So many bases along the read, or as many as it has, and room on the contig for them all. */
KERNEL_FUNCTION Spot spot_beyond(Spot from, int32_t bases, int32_t read_length, Interval contig) {
    return (Spot){max64(min64(from.in_reference + 2 * (int64_t)bases, contig.end), contig.start),
                  max32(min32(from.in_read + bases, read_length), 0)};
}

KERNEL_FUNCTION void cut_chain(Cutter *cutter, const Reference *reference, LongAnchorView anchors,
                               U32View members, int32_t score, int32_t read_length) {
    trust_steady_crossings(anchors, members);
    const size_t start = first_cut(anchors, members);
    const LongAnchor *first = &AT(anchors, AT(members, 0)),
                     *last = &AT(anchors, AT(members, members.length - 1));
    const Interval contig = AT(reference->contigs, first->contig);
    const Spot core = AT(anchors, AT(members, start)).core;
    const int32_t left = core.in_read - first->core.in_read + reach_of_end(score, first->previous >= 0);
    cutter->next.contig = first->contig;
    cutter->next.reverse = first->reverse;
    cutter->next.from = spot_beyond(core, -left, read_length, contig);
    cut_at(cutter, core, STRETCH_LEFT_END);
    for (size_t i = start + 1; i < members.length; i++) {
        const LongAnchor *own = &AT(anchors, AT(members, i));
        if (is_next_cut(cutter->next.from, anchors, members, i))
            cut_at(cutter, own->core, own->follows_inversion ? STRETCH_INVERTED : STRETCH_INNER);
    }
    const int32_t right = last->core.in_read - cutter->next.from.in_read + reach_of_end(score, false);
    cut_at(cutter, spot_beyond(cutter->next.from, right, read_length, contig), STRETCH_RIGHT_END);
}

/* Aligned rivals speak for themselves. This is for those that were dropped, or never seeded. */
KERNEL_FUNCTION int32_t mapq_limit_of(const Index *index, CandidateView kept, size_t i) {
    const Candidate *own = &AT(kept, i);
    const int32_t dropped =
        own->chain.parent < 0 ? own->best_dropped : AT(kept, own->chain.parent).best_dropped;
    const int32_t lead = own->chain.score - max32(dropped, index->seed_length);
    return max32(min32(lead + lead / 2, MAX_MAPQ), 0) * (256 - own->unread) / 256;
}

KERNEL_FUNCTION Cutter cut_all(const Batch *batch, Cutter cutter, LongAnchorView anchors, U32View members,
                               CandidateView kept) {
    for (size_t i = 0; i < kept.length; i++) {
        const Candidate *own = &AT(kept, i);
        cutter.next.mapq_limit = (uint8_t)mapq_limit_of(&batch->mapper.index, kept, i);
        cut_chain(&cutter, &batch->mapper.reference, anchors,
                  VIEW(U32, members, own->first_member, own->members), own->chain.score,
                  AT(batch->reads, cutter.next.read).length);
    }
    return cutter;
}

/* Counts the stretches and their runs, takes room for them, and cuts again. */
KERNEL_FUNCTION void cut_candidates(const LongBatch *args, LongRead *own, LongAnchorView anchors,
                                    U32View members, CandidateView kept) {
    const Spot nowhere = {0, 0};
    Cutter cutter = {
        {NULL, 0}, {nowhere, nowhere, own->read, 0, 0, 0, false, 0, {0, 0, 0}, nowhere, nowhere}, 0};
    const Cutter counted = cut_all(&args->batch, cutter, anchors, members, kept);
    own->stretches = counted.count;
    own->first_stretch = atomic_add(&AT(args->use, 0).stretches, counted.count);
    cutter.next.first_run = atomic_add(&AT(args->use, 0).runs, counted.next.first_run);
    cutter.room = VIEW(Stretch, args->stretches, own->first_stretch, own->stretches);
    cut_all(&args->batch, cutter, anchors, members, kept);
}

#endif
