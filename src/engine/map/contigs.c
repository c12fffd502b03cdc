#include "engine/map/contigs.h"

#include "engine/map/long_kernels.h"
#include "engine/map/short_kernels.h"
#include "engine/map/upload.h"
#include "engine/map/window_join.h"

enum {
    /* An overlap holds the longest insertion within a chain, with flanks. Longer windows would waste less on
       overlaps, but their chaining would keep a GPU waiting. */
    WINDOW_OVERLAP = 32 << 10,
    WINDOW_STEP = 3 * WINDOW_OVERLAP,
    /* A batch of windows is so many times the usual batch. A chromosome has only one worker, which must fill
       the device by itself. */
    BATCH_FACTOR = 16,
    /* A score over this is compressed, so that a chromosome's still fits when it is multiplied by POINT. */
    LARGE_SCORE = 1 << 24,
    SCORE_COMPRESSION = 64,
    MISMATCHES_CHARGED = 8, /* at most, of a run of mismatches; a longer run is taken for N */
};

/* A suboptimal alignment of one window may be part of the contig's best. */
static const SecondaryRules OF_WINDOWS = {.most = MAX_CANDIDATES, .least_percent = 50};

typedef struct {
    uint32_t query;
    ReadRegion bases;
} Window;

typedef struct {
    MapWorker worker; /* for the windows */
    QueryBatch contigs;
    const Interval *starts;                /* the reference's contigs */
    Buffer windows, queries;               /* of Window and of Query: those that wait to be mapped */
    size_t bases;                          /* in the waiting windows */
    WindowJoin join;                       /* of the contig that they continue */
    bool lost_pieces;                      /* one of that contig's windows has lost some */
    Buffer long_reads, alignments, cigars; /* of the finished contigs, as LongBatch and Batch have them */
} ContigJob;

static int32_t competing_score_of(const Scoring *s, const JoinedAlignment *own) {
    int64_t score = 0;
    for (size_t i = 0; i < own->ops.size / sizeof(uint32_t); i++) {
        const uint32_t op = ((const uint32_t *)own->ops.data)[i];
        score += is_gap(op)                   ? -shift_cost(s, shift_of(op))
                 : op_kind(op) == CIGAR_EQUAL ? (int64_t)s->match * op_length(op)
                                              : -s->mismatch * min32(op_length(op), MISMATCHES_CHARGED);
    }
    return (int32_t)max64(
        score > LARGE_SCORE ? LARGE_SCORE + (score - LARGE_SCORE) / SCORE_COMPRESSION : score, 0);
}

static bool add_alignment(ContigJob *job, const JoinedAlignment *own, int32_t length, Error *error) {
    const uint32_t *ops = (const uint32_t *)own->ops.data;
    const size_t count = own->ops.size / sizeof *ops, first_op = job->cigars.size / sizeof *ops;
    const ReadRegion bases = on_forward_strand(own->bases.start, own->bases.end, own->reverse, length);
    if (!buffer_reserve(&job->cigars, (count + 2) * sizeof *ops, error)) return false;
    Cigar cigar = {{(uint32_t *)job->cigars.data + first_op, count + 2}, 0};
    int64_t span = 0;
    cigar_append(&cigar, CIGAR_SOFT_CLIP, bases.start);
    for (size_t i = 0; i < count; span += target_bases_in(ops[i++]))
        append_normalised(&cigar, ops[own->reverse ? count - 1 - i : i]);
    cigar_append(&cigar, CIGAR_SOFT_CLIP, length - bases.end);
    job->cigars.size += (size_t)cigar.count * sizeof *ops;
    const int64_t start = job->starts[own->contig].start + own->origin - (own->reverse ? span : 0);
    const LongAlignment alignment = {
        .candidate = {.of_long_read.alignment = (uint32_t)(job->alignments.size / sizeof alignment),
                      .span = {start, start + span},
                      .start = bases.start,
                      .end = bases.end,
                      .score = max32(competing_score_of(&job->worker.mapper.long_scoring, own),
                                     job->worker.mapper.min_long_score),
                      .contig = own->contig,
                      .reverse = own->reverse,
                      .is_long = true},
        .first_op = (uint32_t)first_op,
        .ops = cigar.count,
        .mapq_limit = own->mapq};
    return buffer_append(&job->alignments, &alignment, sizeof alignment, error);
}

static bool finish_contig(ContigJob *job, uint32_t query, Error *error) {
    const LongRead read = {.read = query,
                           .first_segment = (uint32_t)(job->alignments.size / sizeof(LongAlignment)),
                           .segments = (uint32_t)joined_count(&job->join),
                           .lost_chains = job->lost_pieces};
    bool finished = buffer_append(&job->long_reads, &read, sizeof read, error);
    for (size_t i = 0; finished && i < read.segments; i++)
        finished =
            add_alignment(job, joined_at(&job->join, i), (int32_t)job->contigs.queries[query].length, error);
    window_join_free(&job->join);
    job->lost_pieces = false;
    return finished;
}

static bool map_waiting_windows(ContigJob *job, Error *error) {
    const Window *windows = (const Window *)job->windows.data;
    const QueryBatch queries = {(const Query *)job->queries.data, job->queries.size / sizeof(Query),
                                job->contigs.letters, job->contigs.qualities};
    const QueueMark mark = queue_mark(job->worker.queue);
    MappedBatch mapped;
    if (queries.count > 0 && !map_batch(&job->worker, queries, &mapped, error)) return false;
    for (size_t i = 0; i < queries.count; i++) {
        const bool is_last = windows[i].bases.end == (int32_t)job->contigs.queries[windows[i].query].length;
        job->lost_pieces |= mapped.mappings[i].lost_pieces;
        if (!window_join_add(&job->join, windows[i].bases, mapped, &mapped.mappings[i], error) ||
            (is_last && !finish_contig(job, windows[i].query, error)))
            return false;
    }
    queue_recycle_since(job->worker.queue, mark);
    job->windows.size = job->queries.size = job->bases = 0;
    return true;
}

/* All windows of a contig break ties alike, and so choose the same one of equal copies. */
static bool add_window(ContigJob *job, Window window, Error *error) {
    const DeviceTraits *traits = queue_traits(job->worker.queue);
    const Query *contig = &job->contigs.queries[window.query];
    const Query query = {.hash = contig->hash,
                         .first_letter = contig->first_letter + (uint32_t)window.bases.start,
                         .length = (uint32_t)region_length(window.bases)};
    job->bases += query.length;
    return buffer_append(&job->windows, &window, sizeof window, error) &&
           buffer_append(&job->queries, &query, sizeof query, error) &&
           (job->bases < fit_batch(traits, BATCH_FACTOR * traits->batch_bases, MEMORY_PER_BASE) ||
            map_waiting_windows(job, error));
}

static bool map_all_windows(ContigJob *job, Error *error) {
    for (uint32_t i = 0; i < job->contigs.count; i++) {
        const int32_t length = (int32_t)job->contigs.queries[i].length;
        for (int32_t start = 0, end = 0; end < length; start += WINDOW_STEP) {
            end = min32(start + WINDOW_STEP + WINDOW_OVERLAP, length);
            if (!add_window(job, (Window){i, {start, end}}, error)) return false;
        }
    }
    return map_waiting_windows(job, error);
}

static bool collect_candidates(const ContigJob *job, Batch *batch, Error *error) {
    Queue *queue = job->worker.queue;
    batch->long_alignments = BORROW(LongAlignment, queue, job->alignments.size / sizeof(LongAlignment));
    batch->long_cigars = BORROW(U32, queue, job->cigars.size / sizeof(uint32_t));
    const LongBatch args = {.batch = *batch,
                            .long_reads = BORROW(LongRead, queue, job->long_reads.size / sizeof(LongRead))};
    queue_clear(queue, MEMORY_OF(batch->states));
    if (!queue_send(queue, MEMORY_OF(batch->long_alignments), job->alignments.data, error) ||
        !queue_send(queue, MEMORY_OF(batch->long_cigars), job->cigars.data, error) ||
        !queue_send(queue, MEMORY_OF(args.long_reads), job->long_reads.data, error))
        return false;
    pack_batch(queue, batch);
    launch_collect_alignments(queue, (Grid){(uint32_t)args.long_reads.length, 0}, &args);
    return true;
}

bool find_contig_candidates(const MapWorker *worker, QueryBatch queries, Notebook notebook, Batch *batch,
                            Error *error) {
    ContigJob job = {.worker = *worker, .contigs = queries};
    Mapper *mapper = &job.worker.mapper;
    mapper->maps_contigs = false;
    mapper->eqx = true;
    mapper->secondaries = OF_WINDOWS;
    job.worker.room = (PoolUse){0};
    job.starts = queue_fetch(worker->queue, MEMORY_OF(mapper->reference.contigs), error);
    bool found = job.starts && map_all_windows(&job, error) && upload_queries(worker, queries, batch, error);
    batch->notebook = notebook;
    found = found && collect_candidates(&job, batch, error);
    window_join_free(&job.join);
    buffer_free(&job.windows);
    buffer_free(&job.queries);
    buffer_free(&job.long_reads);
    buffer_free(&job.alignments);
    buffer_free(&job.cigars);
    return found;
}
