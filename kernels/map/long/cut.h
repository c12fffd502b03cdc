/* Cuts a read's kept chains into segments, at the pivots of some of their nodes, on one lane. */
#ifndef KERNELS_MAP_LONG_CUT_H
#define KERNELS_MAP_LONG_CUT_H

#include "kernels/map/long/chain_filter.h"

enum {
    LEAST_SEGMENT = 128,   /* lets WFA overrule a node that is a repeat unit off in a short tandem repeat */
    TANDEM_SEGMENT = 2000, /* in a tandem repeat, even a node on the same diagonal is seldom trusted */
    LONGEST_SEGMENT = 100000, /* in a tandem repeat; a segment is one team's work */
    REACH_PER_MATCH = 32,     /* bases that a chain's end is extended for each match of its score */
    SHARED_REACH = 100000,    /* gives a chain and its near ties their full reach */
    /* A segment with a net gap this long, half of the band, is aligned from both ends, and kept as short as
       can be. */
    LONG_GAP = 32,
    MOST_DISTRUSTED =
        384, /* bases of exons in a row; one alignment across introns holds those and their flanks */
    NOISY_ERROR_RATE = FRACTION_ONE / 25, /* most exons then have a gap */
};

/* With no room, segments are only counted. */
typedef struct {
    SegmentView room;
    Segment next;
    uint32_t count;
} Cutter;

/* Room for two operations a base in the paths, and for the clips and gaps that stitching adds. The two paths
 * of a gapped segment may each cross all of it. */
KERNEL_FUNCTION uint32_t ops_for_segment(const Segment *segment) {
    return (segment->kind == SEGMENT_GAPPED ? 4 : 2) *
               (uint32_t)(segment->to.in_read - segment->from.in_read) +
           8;
}

KERNEL_FUNCTION void cut_at(Cutter *cutter, Point to, SegmentKind kind) {
    cutter->next.to = to;
    cutter->next.kind = (uint8_t)kind;
    if (cutter->room.length > 0) AT(cutter->room, cutter->count) = cutter->next;
    cutter->count++;
    cutter->next.first_op += ops_for_segment(&cutter->next);
    cutter->next.from = to;
}

KERNEL_FUNCTION bool has_long_gap_between(const ChainNode *last, const ChainNode *next) {
    return abs64(shift_between(last->pivot, next->pivot)) >= LONG_GAP;
}

/* How far a chain's end is extended. That is one team's work, so a weak chain gets little, and so does each
 * of very many chains. A chain that branches off a better one has lost its start to it, which may be as long
 * as a duplication. */
KERNEL_FUNCTION int32_t reach_of_end(const ChainFilter *f, int32_t score, bool branches_off) {
    const int32_t share =
        max32((SHARED_REACH + f->read.length) / (int32_t)f->kept.length, SUBSEQUENCE_LENGTH);
    return (int32_t)min64((int64_t)score * REACH_PER_MATCH,
                          min32(share, branches_off ? LONGEST_INDEL : LONGEST_SKIP));
}

KERNEL_FUNCTION bool jumps(ChainNodeView nodes, U32View members, size_t i) {
    return i > 0 && i < members.length &&
           abs64(shift_between(AT(nodes, AT(members, i - 1)).pivot, AT(nodes, AT(members, i)).pivot)) >=
               LEAST_JUMP;
}

/* Where a read ends inside a tandem repeat, its chain may jump to whichever repeat unit more subsequences
 * have listed. No trusted node vouches for such a jump, so the alignment is to go on without it. */
KERNEL_FUNCTION void mark_adrift(ChainNodeView nodes, U32View members, size_t first_trusted,
                                 size_t last_trusted) {
    size_t first = first_trusted, last = last_trusted;
    while (first > 0 && !jumps(nodes, members, first)) first--;
    while (last + 1 < members.length && !jumps(nodes, members, last + 1)) last++;
    for (size_t i = 0; i < members.length; i++) {
        ChainNode *own = &AT(nodes, AT(members, i));
        own->adrift = (i < first || i > last) && own->common == own->score;
    }
}

/* In a tandem repeat, a chain may jump in several steps, or a node too early or too late. A cut would pin the
 * alignment to that. So a node beside a jump is not trusted, and the segment's two paths find the gap. A
 * chain's first and last trusted nodes stay so, since a long gap must lie between two cuts. */
KERNEL_FUNCTION void distrust_beside_jumps(ChainNodeView nodes, U32View members) {
    size_t first = 0, last = members.length - 1;
    while (first < last && AT(nodes, AT(members, first)).trust == TRUST_NONE) first++;
    while (last > first && AT(nodes, AT(members, last)).trust == TRUST_NONE) last--;
    if (AT(nodes, AT(members, first)).trust != TRUST_NONE) mark_adrift(nodes, members, first, last);
    for (size_t i = first + 1; i < last; i++) {
        ChainNode *own = &AT(nodes, AT(members, i));
        if (own->trust == TRUST_BEST && (jumps(nodes, members, i) || jumps(nodes, members, i + 1)))
            own->trust = TRUST_NONE;
    }
}

/* The end of the members from `first` on that no intron parts. */
KERNEL_FUNCTION size_t end_of_exon(ChainNodeView nodes, U32View members, size_t first) {
    size_t end = first + 1;
    while (end < members.length && shift_between(AT(nodes, AT(members, end - 1)).pivot,
                                                 AT(nodes, AT(members, end)).pivot) < LEAST_INTRON)
        end++;
    return end;
}

/* Ungapped scores are too rough to choose among similar exons for a noisy read. So an exon with a copy
 * between its neighbours is not trusted, and the alignment across introns chooses. A series of such exons is
 * cut where it would outgrow that alignment. */
KERNEL_FUNCTION void distrust_duplicated_exons(ChainNodeView nodes, U32View members) {
    int32_t distrusted = 0;
    for (size_t first = end_of_exon(nodes, members, 0), end;
         first < members.length && (end = end_of_exon(nodes, members, first)) < members.length; first = end) {
        bool duplicated = false;
        for (size_t i = first; i < end; i++) {
            const uint32_t own = AT(members, i);
            duplicated |= is_nearer(AT(nodes, own).copy_before, (int32_t)(own - AT(members, first - 1))) ||
                          is_nearer(AT(nodes, own).copy_after, (int32_t)(AT(members, end) - own));
        }
        distrusted += AT(nodes, AT(members, end)).start - AT(nodes, AT(members, first)).start;
        duplicated &= distrusted <= MOST_DISTRUSTED;
        if (!duplicated) distrusted = 0;
        for (size_t i = first; duplicated && i < end; i++) AT(nodes, AT(members, i)).trust = TRUST_NONE;
    }
}

/* Whether a node lies on one diagonal with its neighbours. An untrusted node is seldom a repeat unit off with
 * both of them. */
KERNEL_FUNCTION bool is_steady(ChainNodeView nodes, U32View members, size_t i) {
    return members.length > 1 && !AT(nodes, AT(members, i)).adrift && !jumps(nodes, members, i) &&
           !jumps(nodes, members, i + 1);
}

/* The first node that is trusted or steady, or else the best of those near the start. */
KERNEL_FUNCTION size_t first_cut(ChainNodeView nodes, U32View members) {
    const int32_t end = AT(nodes, AT(members, 0)).pivot.in_read + LONGEST_SEGMENT;
    size_t best = 0;
    for (size_t i = 0; i < members.length && AT(nodes, AT(members, i)).pivot.in_read <= end; i++) {
        const bool precedes_other_chain =
            i + 1 < members.length && AT(nodes, AT(members, i + 1)).follows_other_chain;
        if (AT(nodes, AT(members, i)).trust != TRUST_NONE || precedes_other_chain ||
            is_steady(nodes, members, i))
            return i;
        if (AT(nodes, AT(members, i)).score > AT(nodes, AT(members, best)).score) best = i;
    }
    return best;
}

KERNEL_FUNCTION bool is_next_cut(Point from, ChainNodeView nodes, U32View members, size_t i) {
    const ChainNode *own = &AT(nodes, AT(members, i));
    const int32_t distance = own->pivot.in_read - from.in_read;
    if (own->follows_other_chain ||
        (i + 1 < members.length && AT(nodes, AT(members, i + 1)).follows_other_chain))
        return true;
    if (own->trust == TRUST_NONE) {
        const bool has_moved = abs64(shift_between(from, own->pivot)) >= LEAST_JUMP;
        const int32_t least = !is_steady(nodes, members, i) ? LONGEST_SEGMENT
                              : has_moved                   ? LEAST_SEGMENT
                                                            : TANDEM_SEGMENT;
        return distance >= least || own->pivot.in_reference - from.in_reference >= 2 * LONGEST_SEGMENT;
    }
    return distance >= LEAST_SEGMENT || i + 1 == members.length ||
           has_long_gap_between(&AT(nodes, AT(members, i - 1)), own) ||
           has_long_gap_between(own, &AT(nodes, AT(members, i + 1)));
}

/* The point `bases` further along the read, and twice as far along the reference, but within both. */
KERNEL_FUNCTION Point point_beyond(Point from, int32_t bases, int32_t read_length, Interval contig) {
    return (Point){max64(min64(from.in_reference + 2 * (int64_t)bases, contig.end), contig.start),
                   max32(min32(from.in_read + bases, read_length), 0)};
}

KERNEL_FUNCTION SegmentKind kind_between(Point from, const ChainNode *to) {
    if (to->follows_other_chain) return SEGMENT_CLAIMED;
    return abs64(shift_between(from, to->pivot)) >= LONG_GAP ? SEGMENT_GAPPED : SEGMENT_INNER;
}

KERNEL_FUNCTION void cut_chain(Cutter *cutter, const ChainFilter *f, const KeptChain *kept) {
    const ChainNodeView nodes = f->nodes;
    const U32View members = VIEW(U32, f->members, kept->first_member, kept->members);
    if (f->batch->mapper.max_intron > 0 && f->read.error_rate >= NOISY_ERROR_RATE)
        distrust_duplicated_exons(nodes, members);
    distrust_beside_jumps(nodes, members);
    const size_t start = first_cut(nodes, members);
    const ChainNode *first = &AT(nodes, AT(members, 0)), *last = &AT(nodes, AT(members, members.length - 1));
    const Interval contig = AT(f->batch->mapper.reference.contigs, first->contig);
    const Point pivot = AT(nodes, AT(members, start)).pivot;
    const int32_t left =
        pivot.in_read - first->pivot.in_read + reach_of_end(f, kept->chain.score, first->previous >= 0);
    cutter->next.contig = first->contig;
    cutter->next.reverse = first->reverse;
    cutter->next.chain_score = kept->chain.score;
    cutter->next.from = point_beyond(pivot, -left, f->read.length, contig);
    cut_at(cutter, pivot, SEGMENT_LEFT_END);
    for (size_t i = start + 1; i < members.length; i++) {
        const ChainNode *own = &AT(nodes, AT(members, i));
        if (is_next_cut(cutter->next.from, nodes, members, i))
            cut_at(cutter, own->pivot, kind_between(cutter->next.from, own));
    }
    const int32_t right =
        last->pivot.in_read - cutter->next.from.in_read + reach_of_end(f, kept->chain.score, false);
    cut_at(cutter, point_beyond(cutter->next.from, right, f->read.length, contig), SEGMENT_RIGHT_END);
}

KERNEL_FUNCTION Cutter cut_chains(Cutter cutter, const ChainFilter *f) {
    for (size_t i = 0; i < f->kept.length; i++) {
        cutter.next.mapq_limit = (uint8_t)mapq_limit_of(f, i);
        cut_chain(&cutter, f, &AT(f->kept, i));
    }
    return cutter;
}

/* Cuts twice: first to count the segments and their operations, then into the room taken for them. */
KERNEL_FUNCTION void make_segments(const LongBatch *args, LongRead *own, const ChainFilter *f) {
    Cutter cutter = {.next = {.read = own->read}};
    const Cutter counted = cut_chains(cutter, f);
    own->segments = counted.count;
    own->first_segment = atomic_add(&AT(args->use, 0).segments, counted.count);
    cutter.next.first_op = atomic_add(&AT(args->use, 0).ops, counted.next.first_op);
    if (cutter.next.first_op + counted.next.first_op < cutter.next.first_op)
        atomic_or(&AT(args->use, 0).ops_overflowed, 1);
    cutter.room = VIEW(Segment, args->segments, own->first_segment, own->segments);
    cut_chains(cutter, f);
}

/* Takes a read from its sorted ungapped extensions to its segments. */
KERNEL_FUNCTION void chain_long_reads(Team team, const LongBatch *args, uint32_t item) {
    const LongRead own = AT(args->long_reads, item);
    const Read read = AT(args->batch.reads, own.read);
    const uint32_t first = AT(args->first_nodes, own.first_subsequence),
                   count =
                       AT(args->first_nodes, own.first_subsequence + (uint32_t)subsequences_in(read.length)) -
                       first;
    ChainFilter f = {.batch = &args->batch,
                     .read = read,
                     .nodes = VIEW(ChainNode, args->nodes, first, count),
                     .chains = VIEW(LongChain, args->chains, first, count),
                     .members = VIEW(U32, args->order, first, count),
                     .kept = VIEW(KeptChain, args->kept, read.first_candidate, read.candidate_slots)};
    FOR_LANES (team, i, 0, (int32_t)count)
        AT(f.nodes, i) = node_of(args, own, AT(args->order, first + (uint32_t)i));
    f.chains.length = (size_t)find_chains(team, &args->batch.mapper, f.nodes, read.length, f.chains);
    f.kept.length = (size_t)filter_chains(team, &f);
    const bool lost_chains = (int32_t)f.kept.length == read.candidate_slots && best_chain_left(team, &f) >= 0;
    note_kept_chains(team, &f);
    if (team_leads(team)) AT(args->long_reads, item).lost_chains = lost_chains;
    if (team_leads(team)) make_segments(args, &AT(args->long_reads, item), &f);
}

#endif
