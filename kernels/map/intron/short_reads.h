/* Carries a short read's candidates across introns. A candidate that gains by that is replaced, and keeps its
 * CIGAR, so that it need not be aligned again. */
#ifndef KERNELS_MAP_INTRON_SHORT_READS_H
#define KERNELS_MAP_INTRON_SHORT_READS_H

#include "kernels/map/intron/exon_search.h"
#include "kernels/map/intron/overhang.h"
#include "kernels/map/intron/settled_ends.h"
#include "kernels/map/select/pairing.h"

enum {
    MOST_SPLICED = 8, /* candidates that are tried for a read; bounds the work on repeats */
    /* In matches; a candidate that cannot come so near the best is not tried, as it would barely change MAPQ.
     */
    SPLICING_MARGIN = 15,
    /* Nor is a candidate with under a third of the best score, since few reads span over three exons. */
    WEAK_EXON_RATIO = 3,
    UNSEEDED_BASES = 30, /* of a read, that may lie in exons which neither seeds nor annotation find */
    SURE_PIECE = 50,     /* bases; beside exons that explain so many, the rest is sought however long it is */
    LEAST_NEW_BASES = 5, /* that another candidate must explain to count as an exon */
};

typedef struct {
    Batch batch;
    TraceMemory memory;
} SpliceArgs;

/* Room for the CIGARs of a read's spliced candidates. */
KERNEL_FUNCTION int32_t spliced_ops_for(int32_t length) { return 128 + length / 2; }

KERNEL_FUNCTION size_t splicing_scratch_size(const Batch *batch) {
    return SCRATCH_SIZE(Byte, batch->most_candidate_slots) + exon_search_scratch_size() +
           spliced_path_scratch_size(&batch->mapper.intron_costs);
}

/* Whether an intron can lead from one candidate to the other. */
KERNEL_FUNCTION bool may_precede(const Mapper *mapper, const Candidate *left, const Candidate *right) {
    const int64_t length = start_diagonal(right) - end_diagonal(left);
    return left->reverse == right->reverse && left->contig == right->contig && length >= LEAST_INTRON &&
           length <= mapper->max_intron && right->start >= left->start + LEAST_NEW_BASES &&
           right->end >= left->end + LEAST_NEW_BASES;
}

/* Where a candidate with gaps changes its diagonal is not known, so each of its ends stands for all its
 * bases. */
KERNEL_FUNCTION void offer_candidate(Team team, SplicingTask *task, const Candidate *c, int32_t priority) {
    for (int side = 0; side < 2; side++)
        offer_exon(team, task,
                   seeded_exon(side ? end_diagonal(c) : start_diagonal(c), (ReadRegion){c->start, c->end},
                               priority));
}

KERNEL_FUNCTION SplicingTask task_around(Team *team, const Batch *batch, const Mate *own,
                                         const Candidate *candidate) {
    const Mapper *mapper = &batch->mapper;
    const int64_t reach = 2 * (int64_t)mapper->max_intron;
    SplicingTask task = {.reference = &mapper->reference,
                         .scoring = oriented(mapper->scoring, candidate->reverse),
                         .costs = &mapper->intron_costs,
                         .max_intron = mapper->max_intron,
                         .read = strand_of(batch, &own->read, candidate->reverse),
                         .bases = {0, own->read.length},
                         .first_diagonal = start_diagonal(candidate) - reach - mapper->scoring.band,
                         .last_diagonal = start_diagonal(candidate) + reach + mapper->scoring.band,
                         .contig = AT(mapper->reference.contigs, candidate->contig),
                         .exons = SCRATCH(Exon, team, MOST_EXONS)};
    offer_candidate(*team, &task, candidate, TOP_PRIORITY);
    for (size_t i = 0; i < own->candidates.length; i++) {
        const Candidate *other = &AT(own->candidates, i);
        if (!other->is_spliced &&
            (may_precede(mapper, candidate, other) || may_precede(mapper, other, candidate)))
            offer_candidate(*team, &task, other,
                            other->score / mapper->scoring.match -
                                chance_match(abs64(other->span.start - candidate->span.start)));
    }
    return task;
}

/* A spliced path, as it is stored. */
typedef struct {
    int32_t ops; /* 0 if it has no intron, too few bases beyond one, or no room */
    int32_t novel_introns;
} StoredPath;

/* Stores a path's CIGAR with its clips. On one lane. */
KERNEL_FUNCTION StoredPath store_spliced(const SplicingTask *task, const SplicedPath *path,
                                         const Cigar *traced, U32View room) {
    Cigar cigar = {room, 0};
    int32_t introns = 0, novel = 0, aligned = 0;
    int64_t position = path->span.start;
    for (int32_t i = 0; i < traced->count; position += target_bases_in(AT(traced->ops, i++))) {
        const uint32_t op = AT(traced->ops, i);
        const bool is_intron = op_kind(op) == CIGAR_SKIP;
        if (cigar.count + 4 > (int32_t)room.length || (is_intron && introns == 0 && aligned < LEAST_OVERHANG))
            return (StoredPath){0, 0};
        if (i == 0) cigar_append(&cigar, CIGAR_SOFT_CLIP, path->bases.start);
        append_normalised(&cigar, op);
        introns += is_intron;
        novel += is_intron && !rate_intron(task->reference, task->costs, position, op_length(op)).annotated;
        aligned = is_intron ? 0 : aligned + min32(query_bases_in(op), target_bases_in(op));
    }
    if (introns == 0 || aligned < LEAST_OVERHANG) return (StoredPath){0, 0};
    cigar_append(&cigar, CIGAR_SOFT_CLIP, task->read.length - path->bases.end);
    return (StoredPath){cigar.count, novel};
}

/* The operations of `spliced_cigars` that a read has left. */
typedef struct {
    uint32_t first, end;
} OpsLeft;

/* Returns the candidate as it is if introns do not help it. The cost of opening them has kept chance exons
 * out, and is refunded, or a gene would lose to its processed pseudogene. */
KERNEL_FUNCTION Candidate across_introns(Team team, const Batch *batch, const SplicingTask *task,
                                         Candidate candidate, OpsLeft *left, Trace trace) {
    const int32_t length = task->read.length;
    const SplicedPath path = align_read_across_introns(team, *task, &trace);
    if (path.score <= score_with_clips(&batch->mapper.scoring, &candidate, length)) return candidate;
    const U32View room = VIEW(U32, batch->spliced_cigars, left->first, left->end - left->first);
    const StoredPath stored =
        team_leads(team) ? store_spliced(task, &path, &trace.cigar, room) : (StoredPath){0, 0};
    const int32_t ops = team_from_leader(team, stored.ops),
                  refund = task->costs->open * team_from_leader(team, stored.novel_introns);
    if (ops == 0) return candidate;
    candidate.of_spliced_read = (SplicedCandidate){left->first, ops};
    candidate.is_spliced = true;
    candidate.span = path.span;
    candidate.start = path.bases.start;
    candidate.end = path.bases.end;
    candidate.score =
        path.score + refund + clip_penalty(&task->scoring, candidate.start, candidate.end, length);
    left->first += (uint32_t)ops;
    return candidate;
}

/* How many of the read's bases a candidate's path may leave out, and still come near the leading score. */
KERNEL_FUNCTION int32_t bases_to_spare(const Scoring *s, const Candidate *c, int32_t length,
                                       int32_t leading) {
    return length - (c->end - c->start) + SPLICING_MARGIN - (leading - c->score) / s->match;
}

/* The scan and the alignment are spent only on a candidate whose exons explain enough of the read. Most
 * others are a piece of a repeat, in a read that fits well elsewhere. */
KERNEL_FUNCTION Candidate splice_candidate(Team team, const Batch *batch, const Mate *own,
                                           Candidate candidate, int32_t leading, OpsLeft *left, Trace trace) {
    SplicingTask task = task_around(&team, batch, own, &candidate);
    const int32_t spare = bases_to_spare(&task.scoring, &candidate, task.read.length, leading);
    follow_annotation(team, &task);
    const int32_t unexplained = bases_without_exon(team, &task);
    if (unexplained > spare + UNSEEDED_BASES && task.read.length - unexplained < SURE_PIECE) return candidate;
    scan_holes(team, &task);
    if (may_have_intron(&task) && bases_without_exon(team, &task) <= spare)
        candidate = across_introns(team, batch, &task, candidate, left, trace);
    if (candidate.score < batch->mapper.min_score) return candidate;
    const int32_t perfect = task.scoring.match * task.read.length +
                            clip_penalty(&task.scoring, candidate.start, candidate.end, task.read.length),
                  credit =
                      overhang_credit(&task, &candidate, false) + overhang_credit(&task, &candidate, true);
    candidate.score =
        max32(candidate.score, min32(candidate.score + credit, perfect - task.scoring.match * UNPLACED_COST));
    return candidate;
}

/* Whether a spliced candidate has taken in another, or passed it over. */
KERNEL_FUNCTION bool lies_within(const Candidate *piece, const Candidate *spliced) {
    return spliced->is_spliced && piece->reverse == spliced->reverse && overlap_in_reference(piece, spliced);
}

KERNEL_FUNCTION bool could_catch_up(const Scoring *s, const Candidate *c, int32_t length, int32_t leading) {
    return c->score * WEAK_EXON_RATIO >= leading && bases_to_spare(s, c, length, leading) >= 0;
}

/* Candidates are tried in the order of the pairs that they make, so that one near the mate comes first. */
KERNEL_FUNCTION void splice_read(Team team, const Batch *batch, uint32_t item, Trace trace) {
    const Mapper *mapper = &batch->mapper;
    const Mate own = mate_at(batch, item),
               mate = mapper->pairs_mates ? mate_of(batch, item) : no_mate(batch, item);
    if (own.read.is_long) return;
    const int32_t count = (int32_t)own.candidates.length, unpaired = unpaired_mate_score(team, mapper, &mate);
    const uint32_t room = (uint32_t)spliced_ops_for(batch->longest_short_read);
    OpsLeft left = {item * room, item * room + (uint32_t)spliced_ops_for(own.read.length)};
    const ByteView tried = SCRATCH(Byte, &team, count);
    FOR_LANES (team, i, 0, count) AT(tried, i) = false;
    /* This is taken before any splicing, so that equal copies fare alike. */
    const int32_t leading = best_score(team, mapper, &own);
    for (int32_t attempt = 0; attempt < MOST_SPLICED; attempt++) {
        int64_t best = INT64_MIN;
        FOR_LANES (team, i, 0, count) {
            if (!AT(tried, i) &&
                could_catch_up(&mapper->scoring, &AT(own.candidates, i), own.read.length, leading))
                best = max64(best, candidate_key(&own, i, pair_score(mapper, &own, i, &mate, unpaired)));
        }
        best = team_max64(team, best);
        if (best == INT64_MIN) break;
        const Candidate candidate = splice_candidate(
            team, batch, &own, AT(own.candidates, ranked_index(best)), leading, &left, trace);
        team_sync(team);
        FOR_LANES (team, i, 0, count) {
            AT(tried, i) |= i == ranked_index(best) || lies_within(&AT(own.candidates, i), &candidate);
            if (i == ranked_index(best)) AT(own.candidates, i) = candidate;
        }
        team_sync(team);
    }
    mark_redundant_alts(team, mapper, &own.read, own.candidates);
}

/* A team takes two reads at a time. The team that has a pair's first read does both mates. */
KERNEL_FUNCTION void splice_reads(Team team, const SpliceArgs *args, uint32_t item) {
    const Batch *batch = &args->batch;
    TraceWork work = start_work(team, &args->memory, item);
    while (take_work(team, &args->memory, &work, 2, batch->reads.length)) {
        const uint32_t first = work.first, last = first + 1 < batch->reads.length ? first + 1 : first,
                       end = last + 1 + (AT(batch->reads, last).mate > 0);
        for (uint32_t i = first + (AT(batch->reads, first).mate < 0); i < end; i++)
            splice_read(team, batch, i, trace_in_slot(&args->memory, work.slot));
    }
}

#endif
