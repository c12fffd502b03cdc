/* Cuts a read's candidates into stretches, at the cores of some of their anchors, on one lane. */
#ifndef KERNELS_LONG_CUT_H
#define KERNELS_LONG_CUT_H

#include "kernels/long/long_chain.h"

enum {
    LEAST_STRETCH = 128, /* lets WFA overrule an anchor that is a period off in a short repeat */
    REACH_PER_POINT = 32,
    ABRUPT_SHIFT = 32, /* a stretch with a gap this long is kept as short as can be */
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

KERNEL_FUNCTION void cut_chain(Cutter *cutter, const Reference *reference, LongAnchorView anchors,
                               U32View members, int32_t score, int32_t read_length) {
    const LongAnchor *last = &AT(anchors, AT(members, 0));
    const Interval contig = AT(reference->contigs, last->contig);
    const int32_t left = reach_of_end(score, last->previous >= 0), right = reach_of_end(score, false);
    cutter->next.contig = last->contig;
    cutter->next.reverse = last->reverse;
    cutter->next.from =
        (Spot){max64(last->core.in_reference - 2 * left, contig.start), max32(last->core.in_read - left, 0)};
    cut_at(cutter, last->core, STRETCH_LEFT_END);
    for (size_t i = 1; i < members.length; i++) {
        const LongAnchor *own = &AT(anchors, AT(members, i));
        if (own->core.in_read - cutter->next.from.in_read >= LEAST_STRETCH || is_abrupt(last, own) ||
            i + 1 == members.length || is_abrupt(own, &AT(anchors, AT(members, i + 1))))
            cut_at(cutter, own->core, own->follows_inversion ? STRETCH_INVERTED : STRETCH_INNER);
        last = own;
    }
    cut_at(cutter,
           (Spot){min64(last->core.in_reference + 2 * right, contig.end),
                  min32(last->core.in_read + right, read_length)},
           STRETCH_RIGHT_END);
}

/* Aligned rivals speak for themselves. This is for those that were dropped, or never seeded. */
KERNEL_FUNCTION int32_t mapq_limit_of(const Index *index, CandidateView kept, size_t i) {
    const Candidate *own = &AT(kept, i);
    const int32_t dropped =
        own->chain.parent < 0 ? own->best_dropped : AT(kept, own->chain.parent).best_dropped;
    const int32_t lead = own->chain.score - max32(dropped, index->seed_length);
    return max32(min32(lead + lead / 2, MAX_MAPQ), 0) * (256 - own->unread) / 256;
}

KERNEL_FUNCTION void cut_candidates(const LongBatch *args, LongRead *own, LongAnchorView anchors,
                                    U32View members, CandidateView kept) {
    const Mapper *mapper = &args->batch.mapper;
    const Spot nowhere = {0, 0};
    Cutter cutter = {
        {NULL, 0}, {nowhere, nowhere, own->read, 0, 0, 0, false, 0, {0, 0, 0}, nowhere, nowhere}, 0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < kept.length; i++) {
            cutter.next.mapq_limit = (uint8_t)mapq_limit_of(&mapper->index, kept, i);
            cut_chain(&cutter, &mapper->reference, anchors,
                      VIEW(U32, members, AT(kept, i).first_member, AT(kept, i).members),
                      AT(kept, i).chain.score, AT(args->batch.reads, own->read).length);
        }
        if (pass > 0) return;
        own->stretches = cutter.count;
        own->first_stretch = atomic_add(&AT(args->use, 0).stretches, cutter.count);
        cutter.next.first_run = atomic_add(&AT(args->use, 0).runs, cutter.next.first_run);
        cutter.room = VIEW(Stretch, args->stretches, own->first_stretch, own->stretches);
        cutter.count = 0;
    }
}

#endif
