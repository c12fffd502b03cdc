#include "engine/map/long_reads.h"

#include "engine/map/assay_kernels.h"
#include "engine/map/long_kernels.h"
#include "engine/map/short_kernels.h"
#include "engine/map/splice_kernels.h"

static Grid each_long_read(const LongBatch *args, size_t scratch_size) {
    return (Grid){(uint32_t)args->long_reads.length, scratch_size};
}

static void add_subsequences(ReadLayout *layout, Read read) {
    for (int32_t first = 0; first < read.length; first += SUBSEQUENCE_LENGTH)
        layout_add(layout, (Read){.first_letter = read.first_letter + (uint32_t)first,
                                  .length = min32(SUBSEQUENCE_LENGTH, read.length - first),
                                  .hash = read.hash + (uint32_t)first});
}

/* Does nothing if no read is long. */
static bool upload_subsequences(const MapWorker *worker, QueryBatch queries, LongBatch *args, Error *error) {
    Queue *queue = worker->queue;
    size_t long_reads = 0, subsequences = 0;
    for (size_t i = 0; i < queries.count; i++) {
        if (!is_long_read(&worker->mapper, &queries.queries[i])) continue;
        subsequences += (size_t)subsequences_in((int32_t)queries.queries[i].length);
        long_reads++;
    }
    if (long_reads == 0) return true;
    ReadLayout layout;
    HostBuffer listed;
    if (!layout_start(&layout, queue, subsequences, error) ||
        !queue_borrow_host(queue, long_reads * sizeof(LongRead), &listed, error))
        return false;
    LongRead *next = listed.data;
    for (uint32_t i = 0; i < queries.count; i++) {
        if (!is_long_read(&worker->mapper, &queries.queries[i])) continue;
        *next++ = (LongRead){.read = i, .first_subsequence = layout.count};
        add_subsequences(&layout, read_of_query(&worker->mapper, &queries.queries[i]));
    }
    MapWorker seeding = *worker;
    seeding.mapper.caps = usual_caps();
    args->subsequences = layout_upload(&layout, &seeding, args->batch.letters);
    args->long_reads = BORROW(LongRead, queue, long_reads);
    queue_upload(queue, MEMORY_OF(args->long_reads), listed);
    return true;
}

static void seed(Queue *queue, const LongBatch *args) {
    const Batch *subsequences = &args->subsequences;
    const uint32_t count = (uint32_t)subsequences->reads.length;
    if (args->batch.mapper.bisulfite) launch_hand_down_conversions(queue, each_long_read(args, 0), args);
    pack_batch(queue, subsequences);
    launch_seed_subsequences(queue, (Grid){count, subsequence_scratch_size(subsequences)}, subsequences);
}

static bool sort_nodes(Queue *queue, LongBatch *args, Error *error) {
    const size_t subsequences = args->subsequences.reads.length;
    args->first_nodes = BORROW(U32, queue, subsequences + 1);
    launch_count_chain_nodes(queue, (Grid){(uint32_t)subsequences + 1, 0}, args);
    queue_scan(queue, args->first_nodes);
    const uint32_t *total =
        queue_fetch(queue, MEMORY_OF(SUBSPAN(U32, args->first_nodes, subsequences, 1)), error);
    if (!total) return false;
    args->keys = BORROW(U64, queue, *total);
    args->order = BORROW(U32, queue, *total);
    launch_key_chain_nodes(queue, each_long_read(args, 0), args);
    queue_sort(queue, args->keys, args->order, NODE_KEY_BITS + (int)bits_for(args->long_reads.length));
    return true;
}

/* A chain has a node for each cut, and one more segment than it has cuts. */
static bool chain(Queue *queue, LongBatch *args, Error *error) {
    const size_t nodes = args->order.length;
    args->nodes = BORROW(ChainNode, queue, nodes);
    args->chains = BORROW(LongChain, queue, nodes);
    args->segments = BORROW(Segment, queue, nodes + smaller(nodes, args->batch.candidates.length));
    args->kept = BORROW(KeptChain, queue, args->batch.candidates.length);
    args->use = BORROW(SegmentUse, queue, 1);
    queue_clear(queue, MEMORY_OF(args->use));
    launch_chain_long_reads(queue, each_long_read(args, 0), args);
    const SegmentUse *use = queue_fetch(queue, MEMORY_OF(args->use), error);
    if (!use) return false;
    if (use->ops_overflowed)
        return fail(error, STATUS_SYSTEM,
                    "a batch of long reads has too many alignments; give a smaller batch size");
    args->segments.length = use->segments;
    args->paths = BORROW(U32, queue, use->ops);
    args->batch.long_cigars = BORROW(U32, queue, use->ops);
    args->batch.long_alignments = BORROW(LongAlignment, queue, use->segments);
    return true;
}

static void splice(Queue *queue, TracePool pool, const LongBatch *args) {
    const Mapper *mapper = &args->batch.mapper;
    const size_t matrix = spliced_matrix_size(&mapper->long_intron_costs, MOST_SPLICED_BASES);
    const SegmentArgs splicing = {
        *args, borrow_trace_memory(queue, pool, args->segments.length, matrix, MOST_SPLICED_BASES)};
    const Grid grid = {splicing.memory.teams, segment_splicing_scratch_size(mapper)};
    launch_splice_segments(queue, grid, &splicing);
    queue_clear(queue, MEMORY_OF(splicing.memory.taken));
    launch_splice_outvoted_segments(queue, grid, &splicing);
}

static void align(Queue *queue, TracePool pool, const LongBatch *args) {
    const Scoring scoring = step_scoring(&args->batch.mapper, INT32_MAX);
    const SegmentArgs aligning = {*args, borrow_trace_memory(queue, pool, args->segments.length,
                                                             matrix_size(&scoring, STEP_BASES), STEP_BASES)};
    launch_align_segments(queue, (Grid){aligning.memory.teams, segment_scratch_size(&scoring)}, &aligning);
    if (args->batch.mapper.max_intron > 0) splice(queue, pool, args);
    launch_stitch_chains(queue, (Grid){(uint32_t)args->segments.length, 0}, args);
    launch_collect_alignments(queue, each_long_read(args, collecting_scratch_size(&args->batch)), args);
}

bool find_long_candidates(const MapWorker *worker, QueryBatch queries, Batch *batch, Error *error) {
    Queue *queue = worker->queue;
    LongBatch args = {.batch = *batch};
    if (!upload_subsequences(worker, queries, &args, error)) return false;
    if (args.long_reads.length == 0) return true;
    launch_estimate_error_rates(queue, each_long_read(&args, 0), &args);
    seed(queue, &args);
    if (!sort_nodes(queue, &args, error) || !chain(queue, &args, error)) return false;
    align(queue, worker->trace_pool, &args);
    *batch = args.batch;
    return true;
}
