#include "engine/map/indexer.h"

#include <string.h>

#include "device/queue_set.h"
#include "engine/map/index_kernels.h"
#include "pipeline/pipeline.h"

enum {
    /* Any exact match of the seed length plus 3 holds a sample, and a human index takes 7 GB. */
    LEAST_STRIDE = 4,
    LEAST_SEED_LENGTH = 12, /* shorter seeds would hit low-complexity sequence too often, even in a virus */
    SEED_SAFETY_BITS = 6,   /* one look-up in 64 may hit by chance */
    /* Large enough for the bus, yet little pinned memory, which is slow to allocate. */
    UPLOAD_PIECE = 8 << 20,
};

/* One for each device. */
typedef struct {
    Device *device;
    const Genome *genome;
    QueueSet queues;
    DealArgs deal;
    const Buffer *uploading;
    ByteSpan upload_target;
    void (*launch_slabs)(Queue *queue, Grid grid, const DealArgs *args);
    int threads;
    uint32_t partition_starts[PARTITIONS + 1];
} Indexer;

static size_t divide_up(size_t n, size_t by) { return (n + by - 1) / by; }

static size_t samples_in(const Index *index, int64_t length) {
    return (size_t)(length / index->stride) << index->converted;
}

/* Everything follows from the reference's size, so that results do not depend on the machine.
 * Buckets get two to four samples each, which one memory access fetches. Of three letters, a base tells 1.5
 * bits. */
static Index plan_index(int64_t length, Sampling sampling) {
    Index index = {.stride = LEAST_STRIDE, .converted = sampling == SAMPLING_FOR_BISULFITE};
    while (samples_in(&index, length) > INT32_MAX) index.stride *= 2;
    const int32_t sample_bits = 63 - leading_zeros(samples_in(&index, length));
    index.prefix_bits = max32(sample_bits - 1, PARTITION_BITS);
    index.seed_length = max32((sample_bits + SEED_SAFETY_BITS + 1) / 2, LEAST_SEED_LENGTH);
    if (index.converted) index.seed_length += index.seed_length / 3;
    index.least_known =
        sampling == SAMPLING_FOR_TINY_READS ? max32(SHORTEST_READ - index.stride + 1, 1) : BASES_PER_WORD;
    return index;
}

size_t index_memory(const Genome *genome, Sampling sampling) {
    const Index index = plan_index(genome->length, sampling);
    const size_t samples = samples_in(&index, genome->length),
                 counts = ((size_t)1 << index.prefix_bits) + divide_up(samples, SLAB_SAMPLES) * PARTITIONS;
    return genome->words.size + genome->contigs.size + 2 * genome->introns.size + samples * sizeof(U64Item) +
           counts * sizeof(U32Item);
}

static bool finish(Queue *queue, Error *error) {
    const bool finished = queue_wait(queue, error);
    queue_recycle(queue);
    return finished;
}

static bool upload_piece(void *job, size_t piece, int worker, Error *error) {
    const Indexer *indexer = job;
    Queue *queue = indexer->queues.queues[worker];
    const size_t first = piece * UPLOAD_PIECE, size = smaller(indexer->uploading->size - first, UPLOAD_PIECE);
    return queue_send(queue, MEMORY_OF(SUBSPAN(Byte, indexer->upload_target, first, size)),
                      indexer->uploading->data + first, error) &&
           finish(queue, error);
}

static bool upload(Indexer *indexer, DeviceMemory to, const Buffer *from, Error *error) {
    indexer->uploading = from;
    indexer->upload_target = (ByteSpan){to.address, to.size};
    return queue_wait(indexer->queues.queues[0], error) &&
           pipeline_for_each(divide_up(from->size, UPLOAD_PIECE), indexer->queues.count, upload_piece,
                             indexer, error);
}

static bool upload_reference(void *indexers, size_t device, int worker, Error *error) {
    (void)worker;
    Indexer *indexer = (Indexer *)indexers + device;
    const Genome *genome = indexer->genome;
    const DeviceTraits *traits = device_traits(indexer->device);
    Reference *reference = &indexer->deal.reference;
    const DeviceSet alone = {.devices = {indexer->device}, .count = 1};
    if (!queue_set_open(&indexer->queues, &alone,
                        min32(indexer->threads, min32(traits->workers, traits->queues)), error))
        return false;
    Queue *queue = indexer->queues.queues[0];
    reference->bases = ALLOCATE(U64, queue, genome->words.size / sizeof(uint64_t));
    reference->contigs = ALLOCATE(Interval, queue, contig_count(genome));
    reference->alts = ALLOCATE(Byte, queue, genome->alts.size);
    reference->overlaps = ALLOCATE(I32, queue, genome->overlaps.size / sizeof(int32_t));
    reference->introns_by_start = ALLOCATE(Intron, queue, genome->introns.size / sizeof(Intron));
    reference->introns_by_end = ALLOCATE(Intron, queue, reference->introns_by_start.length);
    return upload(indexer, MEMORY_OF(reference->introns_by_start), &genome->introns, error) &&
           upload(indexer, MEMORY_OF(reference->introns_by_end), &genome->introns_by_end, error) &&
           upload(indexer, MEMORY_OF(reference->overlaps), &genome->overlaps, error) &&
           upload(indexer, MEMORY_OF(reference->alts), &genome->alts, error) &&
           upload(indexer, MEMORY_OF(reference->bases), &genome->words, error) &&
           upload(indexer, MEMORY_OF(reference->contigs), &genome->contigs, error);
}

static bool launch_share_of_slabs(void *job, size_t share, int worker, Error *error) {
    const Indexer *indexer = job;
    DealArgs args = indexer->deal;
    const size_t shares = (size_t)indexer->queues.count, end = args.slabs * (share + 1) / shares;
    args.first_slab = (uint32_t)(args.slabs * share / shares);
    indexer->launch_slabs(indexer->queues.queues[worker],
                          (Grid){(uint32_t)end - args.first_slab, deal_scratch_size()}, &args);
    return finish(indexer->queues.queues[worker], error);
}

static bool launch_on_all_slabs(Indexer *indexer, void (*launch)(Queue *, Grid, const DealArgs *),
                                Error *error) {
    indexer->launch_slabs = launch;
    return finish(indexer->queues.queues[0], error) &&
           pipeline_for_each((size_t)indexer->queues.count, indexer->queues.count, launch_share_of_slabs,
                             indexer, error);
}

static bool deal_into_partitions(Indexer *indexer, int64_t length, Error *error) {
    Queue *queue = indexer->queues.queues[0];
    DealArgs *deal = &indexer->deal;
    deal->samples = (uint32_t)samples_in(&deal->index, length - REFERENCE_MARGIN);
    deal->slabs = (uint32_t)divide_up(deal->samples, SLAB_SAMPLES);
    deal->index.entries = ALLOCATE(U64, queue, deal->samples);
    deal->index.bucket_starts = ALLOCATE(U32, queue, ((size_t)1 << deal->index.prefix_bits) + 1);
    deal->slab_offsets = ALLOCATE(U32, queue, (size_t)deal->slabs * PARTITIONS);
    deal->partition_starts = ALLOCATE(U32, queue, PARTITIONS + 1);
    queue_clear(queue, MEMORY_OF(SUBSPAN(U32, deal->index.bucket_starts, 0, 1)));
    queue_clear(queue, MEMORY_OF(deal->partition_starts));
    if (!launch_on_all_slabs(indexer, launch_count_samples, error)) return false;
    queue_scan(queue, deal->slab_offsets);
    if (!launch_on_all_slabs(indexer, launch_deal_samples, error)) return false;
    const uint32_t *starts = queue_fetch(queue, MEMORY_OF(deal->partition_starts), error);
    if (starts) memcpy(indexer->partition_starts, starts, sizeof indexer->partition_starts);
    return starts != NULL;
}

typedef struct {
    const Indexer *indexer;
    Queue *queue;
    size_t partition;
} PartitionJob;

static bool attempt_sorting(void *context, Error *error) {
    const PartitionJob *job = context;
    const Indexer *indexer = job->indexer;
    Queue *queue = job->queue;
    const size_t partition = job->partition;
    const uint32_t first = indexer->partition_starts[partition],
                   count = indexer->partition_starts[partition + 1] - first;
    PartitionArgs args = {.reference = indexer->deal.reference,
                          .index = indexer->deal.index,
                          .partition = (uint32_t)partition,
                          .first_entry = first};
    args.keys = BORROW(U64, queue, count);
    args.samples = BORROW(U32, queue, count);
    launch_fetch_keys(queue, (Grid){count, 0}, &args);
    queue_sort(queue, args.keys, args.samples, partition_key_bits(&args.index));
    launch_store_entries(queue, (Grid){count + 1, 0}, &args);
    return queue_wait(queue, error);
}

static bool sort_partition(void *job, size_t partition, int worker, Error *error) {
    const Indexer *indexer = job;
    Queue *queue = indexer->queues.queues[worker];
    return queue_attempt(queue, attempt_sorting, &(PartitionJob){indexer, queue, partition}, error);
}

static bool build_index(void *indexers, size_t device, int worker, Error *error) {
    (void)worker;
    Indexer *indexer = (Indexer *)indexers + device;
    const bool dealt = deal_into_partitions(indexer, indexer->genome->length, error);
    queue_free(indexer->queues.queues[0], MEMORY_OF(indexer->deal.slab_offsets));
    queue_free(indexer->queues.queues[0], MEMORY_OF(indexer->deal.partition_starts));
    return dealt && pipeline_for_each(PARTITIONS, indexer->queues.count, sort_partition, indexer, error);
}

bool index_genome(const DeviceSet *devices, int threads, Genome *genome, Sampling sampling,
                  IndexedGenome *indexed, Error *error) {
    const int count = devices->count;
    Indexer indexers[MOST_DEVICES];
    for (int i = 0; i < count; i++)
        indexers[i] = (Indexer){.device = devices->devices[i],
                                .threads = threads,
                                .genome = genome,
                                .deal.index = plan_index(genome->length, sampling)};
    const bool uploaded = genome_sort_introns(genome, error) &&
                          pipeline_for_each((size_t)count, count, upload_reference, indexers, error);
    buffer_free(&genome->words);
    const bool built = uploaded && pipeline_for_each((size_t)count, count, build_index, indexers, error);
    for (int i = 0; i < count; i++) {
        queue_set_close(&indexers[i].queues);
        indexed[i] = (IndexedGenome){indexers[i].deal.reference, indexers[i].deal.index};
    }
    return built;
}

void indexed_genome_free(const IndexedGenome *indexed, Queue *queue) {
    const Reference *reference = &indexed->reference;
    queue_free(queue, MEMORY_OF(reference->bases));
    queue_free(queue, MEMORY_OF(reference->contigs));
    queue_free(queue, MEMORY_OF(reference->alts));
    queue_free(queue, MEMORY_OF(reference->overlaps));
    queue_free(queue, MEMORY_OF(reference->introns_by_start));
    queue_free(queue, MEMORY_OF(reference->introns_by_end));
    queue_free(queue, MEMORY_OF(indexed->index.entries));
    queue_free(queue, MEMORY_OF(indexed->index.bucket_starts));
}
