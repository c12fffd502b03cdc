#include "engine/map/map_batch.h"

#include "engine/map/long_reads.h"
#include "engine/map/short_kernels.h"

/* A first guess at the pools, which nearly all batches stay under. */
enum { READS_PER_FURTHER_MAPPING = 2, RUNS_PER_READ = 8, BASES_PER_DETAIL = 8 };

static Grid each_read(const Batch *batch, size_t scratch_size) {
    return (Grid){batch->read_count, scratch_size};
}

static Grid each_read_and_window(const Batch *batch, size_t scratch_size) {
    return (Grid){(uint32_t)batch->reads.length, scratch_size};
}

static bool find_all_places(const MapJob *job, const ReadBatch *reads, Batch *batch, Error *error) {
    LongBatch uploaded;
    if (!upload_batch(job, reads, &uploaded, error)) return false;
    *batch = uploaded.batch;
    launch_pack_reads(job->queue, each_read_and_window(batch, 0), batch);
    launch_find_anchors(job->queue, each_read_and_window(batch, seeding_scratch_size(batch)), batch);
    launch_find_places(job->queue, each_read(batch, placing_scratch_size(batch)), batch);
    if (uploaded.long_reads.length > 0 && !find_long_places(job, &uploaded, error)) return false;
    *batch = uploaded.batch;
    return true;
}

/* Returns what was asked of the pools, or NULL on an error. */
static const PoolUse *choose_and_report(const MapJob *job, Batch *batch, Error *error) {
    Queue *queue = job->queue;
    batch->mappings = BORROW(Mapping, queue, batch->read_count + job->room.further_mappings);
    batch->cigars = BORROW(U32, queue, job->room.cigar_ops);
    batch->details = BORROW(U32, queue, job->room.details);
    batch->use = BORROW(PoolUse, queue, 1);
    const TraceArgs trace = {
        *batch, borrow_trace_room(job, batch->read_count, &job->mapper.scoring, batch->longest_read)};
    const ReportArgs report = {*batch, batch->parts.length > batch->read_count ? TEAM_WARP : 1};
    queue_clear(queue, MEMORY_OF(batch->use));
    launch_choose_places(queue, each_read(batch, choosing_scratch_size()), batch);
    launch_trace_reads(queue, (Grid){trace.room.teams, alignment_scratch_size(batch)}, &trace);
    launch_report_reads(queue, (Grid){(uint32_t)batch->mappings.length * report.spacing, 0}, &report);
    return queue_fetch(queue, MEMORY_OF(batch->use), error);
}

/* Returns whether there was room already. */
static bool make_room(uint32_t *room, size_t needed) {
    const bool fits = needed <= *room;
    if (!fits) *room = (uint32_t)(needed + needed / 4);
    return fits;
}

static bool fetch_results(Queue *queue, const Batch *batch, PoolUse use, MappedBatch *mapped, Error *error) {
    const DeviceMemory details = MEMORY_OF(SUBSPAN(U32, batch->details, 0, use.details));
    HostBuffer fetched;
    if (!queue_borrow_host(queue, details.size, &fetched, error)) return false;
    queue_download(queue, fetched, details);
    mapped->details = fetched.data;
    mapped->mappings = queue_fetch(
        queue, MEMORY_OF(SUBSPAN(Mapping, batch->mappings, 0, batch->read_count + use.further_mappings)),
        error);
    return mapped->mappings != NULL;
}

typedef struct {
    MapJob *job;
    const ReadBatch *reads;
    MappedBatch *mapped;
    const int32_t *inserts;
} Request;

static bool attempt_mapping(void *context, Error *error) {
    const Request *request = context;
    MapJob *job = request->job;
    Batch batch;
    PoolUse *room = &job->room;
    if (!find_all_places(job, request->reads, &batch, error)) return false;
    if (job->mapper.rescues)
        launch_rescue_mates(job->queue, each_read(&batch, rescue_scratch_size(&batch)), &batch);
    make_room(&room->further_mappings, batch.read_count / READS_PER_FURTHER_MAPPING);
    make_room(&room->cigar_ops, RUNS_PER_READ * (size_t)batch.read_count);
    make_room(&room->details, batch.letters.length / BASES_PER_DETAIL);
    for (const QueueMark mark = queue_mark(job->queue);; queue_recycle_since(job->queue, mark)) {
        const PoolUse *use = choose_and_report(job, &batch, error);
        if (!use) return false;
        bool fits = make_room(&room->further_mappings, use->further_mappings);
        fits &= make_room(&room->cigar_ops, use->cigar_ops);
        fits &= make_room(&room->details, use->details);
        if (fits) return fetch_results(job->queue, &batch, *use, request->mapped, error);
    }
}

bool map_batch(MapJob *job, const ReadBatch *reads, MappedBatch *mapped, Error *error) {
    return queue_attempt(job->queue, attempt_mapping, &(Request){job, reads, mapped, NULL}, error);
}

static bool attempt_measuring(void *context, Error *error) {
    Request *request = context;
    Queue *queue = request->job->queue;
    MeasureArgs args;
    if (!find_all_places(request->job, request->reads, &args.batch, error)) return false;
    args.inserts = BORROW(I32, queue, read_count(request->reads));
    launch_measure_inserts(queue, each_read(&args.batch, 0), &args);
    request->inserts = queue_fetch(queue, MEMORY_OF(args.inserts), error);
    return request->inserts != NULL;
}

const int32_t *measure_batch(MapJob *job, const ReadBatch *reads, Error *error) {
    Request request = {.job = job, .reads = reads};
    return queue_attempt(job->queue, attempt_measuring, &request, error) ? request.inserts : NULL;
}
