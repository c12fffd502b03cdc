#include "engine/map/map.h"

#include "engine/map/assay_kernels.h"
#include "engine/map/contigs.h"
#include "engine/map/long_reads.h"
#include "engine/map/short_kernels.h"
#include "engine/map/splice_kernels.h"

/* A first guess at the pools of the results, which nearly all batches stay under. */
enum { READS_PER_NON_PRIMARY = 2, OPS_PER_READ = 8, BASES_PER_DETAIL = 8 };

/* Of a read's packed bases. A short read's CIGAR has too few operations to share among lanes. */
enum { TAGGED_WORDS_PER_LANE = 48 };

/* A first guess at a notebook, enough for most pairs. */
enum { USUAL_NOTES = 1024 };

static Grid each_read(const Batch *batch, size_t scratch_size) {
    return (Grid){(uint32_t)batch->reads.length, scratch_size};
}

static void seed(Queue *queue, const Batch *batch) {
    enum { READS_PER_TEAM = 4 }; /* the filter usually leaves fewer than one in so many */
    SeedArgs args = {.batch = *batch, .teams = (uint32_t)batch->reads.length / READS_PER_TEAM + 1};
    args.unsettled = BORROW(U32, queue, batch->reads.length);
    args.unsettled_count = BORROW(U32, queue, 1);
    queue_clear(queue, MEMORY_OF(args.unsettled_count));
    launch_filter_reads(queue, each_read(batch, filtering_scratch_size(batch)), &args);
    launch_seed_reads(queue, (Grid){args.teams, seeding_scratch_size(batch)}, &args);
    if (is_end_to_end(&batch->mapper))
        launch_seed_with_mismatches(queue, each_read(batch, mismatch_scratch_size(batch)), batch);
}

static void pack_as_converted(Queue *queue, const Batch *batch) {
    launch_choose_conversions(queue, each_read(batch, 0), batch);
    pack_batch(queue, batch);
}

static bool find_candidates(const MapWorker *worker, QueryBatch queries, Notebook notebook, Batch *batch,
                            Error *error) {
    if (worker->mapper.maps_contigs) return find_contig_candidates(worker, queries, notebook, batch, error);
    if (!upload_queries(worker, queries, batch, error)) return false;
    batch->notebook = notebook;
    pack_batch(worker->queue, batch);
    if (worker->mapper.bisulfite) pack_as_converted(worker->queue, batch);
    seed(worker->queue, batch);
    launch_extend_reads(worker->queue, each_read(batch, extending_scratch_size(batch)), batch);
    return find_long_candidates(worker, queries, batch, error);
}

static void splice_short_reads(const MapWorker *worker, Batch *batch) {
    Queue *queue = worker->queue;
    const int32_t length = batch->longest_short_read;
    batch->spliced_cigars = BORROW(U32, queue, batch->reads.length * (size_t)spliced_ops_for(length));
    const SpliceArgs args = {
        *batch, borrow_trace_memory(queue, worker->trace_pool, batch->reads.length / 2 + 1,
                                    spliced_matrix_size(&batch->mapper.intron_costs, length), length)};
    launch_splice_reads(queue, (Grid){args.memory.teams, splicing_scratch_size(batch)}, &args);
}

static void improve_candidates(const MapWorker *worker, Batch *batch) {
    if (worker->mapper.rescues_mates)
        launch_rescue_mates(worker->queue, each_read(batch, rescue_scratch_size(batch)), batch);
    if (worker->mapper.max_intron > 0 && batch->longest_short_read > 0) splice_short_reads(worker, batch);
}

static ResultArgs choose(const MapWorker *worker, const Batch *batch) {
    Queue *queue = worker->queue;
    ResultArgs args = {.batch = *batch};
    args.results.mappings = BORROW(Mapping, queue, batch->reads.length + worker->room.non_primary_mappings);
    args.results.cigars = BORROW(U32, queue, worker->room.cigar_ops);
    args.results.details = BORROW(U32, queue, worker->room.details);
    args.results.use = BORROW(PoolUse, queue, 1);
    queue_clear(queue, MEMORY_OF(args.results.use));
    launch_choose_alignments(queue, each_read(batch, choosing_scratch_size(batch)), &args);
    return args;
}

static void trace_and_tag(const MapWorker *worker, const ResultArgs *args) {
    const Batch *batch = &args->batch;
    const TraceArgs trace = {
        *args, borrow_trace_memory(worker->queue, worker->trace_pool, batch->reads.length,
                                   matrix_size(&batch->mapper.scoring, batch->longest_short_read),
                                   batch->longest_short_read)};
    launch_trace_alignments(worker->queue, (Grid){trace.memory.teams, gapped_scratch_size(batch)}, &trace);
    if (batch->mapper.reference.overlaps.length > 0)
        launch_split_at_origins(worker->queue, each_read(batch, 0), args);
    launch_compute_tags(worker->queue, (Grid){(uint32_t)args->results.mappings.length, 0},
                        lanes_for_items(batch->bases.length, batch->reads.length, TAGGED_WORDS_PER_LANE),
                        args);
}

/* Grows a pool, with a quarter to spare. Returns whether it was large enough already. */
static bool make_room(uint32_t *room, size_t needed) {
    const bool fits = needed <= *room;
    if (!fits) *room = (uint32_t)(needed + needed / 4);
    return fits;
}

static size_t bases_in(QueryBatch queries) {
    size_t bases = 0;
    for (size_t i = 0; i < queries.count; i++) bases += queries.queries[i].length;
    return bases;
}

bool map_on_device(MapWorker *worker, QueryBatch queries, ResultArgs *results, Error *error) {
    PoolUse *room = &worker->room;
    Batch batch;
    if (!find_candidates(worker, queries, (Notebook){0}, &batch, error)) return false;
    improve_candidates(worker, &batch);
    make_room(&room->non_primary_mappings,
              batch.reads.length / READS_PER_NON_PRIMARY +
                  (batch.mapper.maps_contigs ? batch.long_alignments.length : 0));
    make_room(&room->cigar_ops, OPS_PER_READ * batch.reads.length);
    make_room(&room->details, bases_in(queries) / BASES_PER_DETAIL);
    for (const QueueMark mark = queue_mark(worker->queue);; queue_recycle_since(worker->queue, mark)) {
        *results = choose(worker, &batch);
        trace_and_tag(worker, results);
        const PoolUse *use = queue_fetch(worker->queue, MEMORY_OF(results->results.use), error);
        if (!use) return false;
        bool fits = make_room(&room->non_primary_mappings, use->non_primary_mappings);
        fits &= make_room(&room->cigar_ops, use->cigar_ops);
        fits &= make_room(&room->details, use->details);
        if (fits && has_thresholds(&batch.mapper)) {
            launch_apply_thresholds(worker->queue, each_read(&batch, 0), results);
            use = queue_fetch(worker->queue, MEMORY_OF(results->results.use), error);
            if (!use) return false;
        }
        if (!fits || use->rejected_reads > 0) continue;
        results->results.mappings.length = batch.reads.length + use->non_primary_mappings;
        results->results.details.length = use->details;
        return true;
    }
}

bool fetch_results(Queue *queue, const Results *results, MappedBatch *mapped, Error *error) {
    HostBuffer details;
    if (!queue_borrow_host(queue, MEMORY_OF(results->details).size, &details, error)) return false;
    queue_download(queue, details, MEMORY_OF(results->details));
    *mapped = (MappedBatch){queue_fetch(queue, MEMORY_OF(results->mappings), error), details.data,
                            results->mappings.length, results->details.length};
    return mapped->mappings != NULL;
}

bool map_batch(MapWorker *worker, QueryBatch queries, MappedBatch *mapped, Error *error) {
    ResultArgs args;
    return map_on_device(worker, queries, &args, error) &&
           fetch_results(worker->queue, &args.results, mapped, error);
}

const MeasuredPair *measure_batch(MapWorker *worker, QueryBatch queries, Error *error) {
    Queue *queue = worker->queue;
    InsertArgs args;
    if (!find_candidates(worker, queries, (Notebook){0}, &args.batch, error)) return NULL;
    args.pairs = BORROW(MeasuredPair, queue, queries.count);
    launch_measure_inserts(queue, each_read(&args.batch, 0), &args);
    return queue_fetch(queue, MEMORY_OF(args.pairs), error);
}

bool explain_mapping(MapWorker *worker, QueryBatch queries, Explanation *explanation, Error *error) {
    Queue *queue = worker->queue;
    const QueueMark mark = queue_mark(queue);
    for (uint32_t room = USUAL_NOTES;; queue_recycle_since(queue, mark)) {
        Batch batch;
        Notebook notebook = {.notes = BORROW(Note, queue, room)};
        notebook.count = BORROW(U32, queue, 1);
        queue_clear(queue, MEMORY_OF(notebook.count));
        if (!find_candidates(worker, queries, notebook, &batch, error)) return false;
        improve_candidates(worker, &batch);
        choose(worker, &batch);
        const uint32_t *count = queue_fetch(queue, MEMORY_OF(notebook.count), error);
        if (!count) return false;
        if (!make_room(&room, *count)) continue;
        *explanation = (Explanation){
            queue_fetch(queue, MEMORY_OF(SUBSPAN(Note, notebook.notes, 0, *count)), error), *count};
        return explanation->notes != NULL;
    }
}
