/* The mapping engine: reads in memory go in, and their alignments come out.
 *
 *     genome_start() ... genome_finish()    the reference                                  genome.h
 *     index_genome()                        its index, on each device                      indexer.h
 *     allocate_trace_pool()                 memory that its workers share, on each device  trace_memory.h
 *     mapper_for()                          the settings, from a preset and options        presets.h
 *     measure_batch()                       for pairs, inserts to estimate the size from   insert_size.h
 *     map_batch()                           any number of times, on any number of workers
 *
 * Results lie in memory that the worker's queue has borrowed. The caller recycles that, or makes these calls
 * in a queue_attempt(). */
#ifndef ENGINE_MAP_MAP_H
#define ENGINE_MAP_MAP_H

#include "base/text.h"
#include "engine/map/indexer.h"
#include "engine/map/insert_size.h"
#include "engine/map/presets.h"
#include "engine/map/trace_memory.h"
#include "kernels/map/results.h"

/* A read to map. */
typedef struct {
    uint32_t hash; /* of its name, which mates share; it breaks ties between equal alignments */
    uint32_t first_letter, length; /* at most longest_query() */
    int8_t mate;                   /* where its mate is: the next query (1), the previous (-1), or none (0) */
    bool has_qualities;
} Query;

typedef struct {
    const Query *queries;
    size_t count;
    /* These are on the device. The letters are only A, C, G, T and N. The qualities are Phred scores in step
     * with them, and say how far a long read may differ from its locus. */
    ByteSpan letters, qualities;
} QueryBatch;

/* The device memory that a batch needs. The slots for a read's ungapped extensions and candidates take most.
 */
enum { MEMORY_PER_BASE = 160 };

/* In bases. A batch takes as long as its hardest read, which weighs less in a large one. */
static inline size_t usual_batch_of_reads(const DeviceTraits *traits) { return traits->batch_bases / 2 * 5; }

/* One for each thread. */
typedef struct {
    Mapper mapper;
    Queue *queue;
    TracePool trace_pool;
    PoolUse room; /* that the results of earlier batches have needed */
} MapWorker;

/* The index and the pool must be on the queue's device. */
static inline MapWorker map_worker(Mapper settings, const IndexedGenome *indexed, TracePool pool,
                                   Queue *queue) {
    settings.reference = indexed->reference;
    settings.index = indexed->index;
    return (MapWorker){.mapper = settings, .queue = queue, .trace_pool = pool};
}

static inline uint32_t longest_query(const Mapper *mapper) {
    return mapper->maps_contigs ? MAX_CONTIG_LENGTH : MAX_READ_LENGTH;
}

/* Each read is judged by itself, so a batch may mix lengths. */
static inline bool is_long_read(const Mapper *mapper, const Query *query) {
    return query->length > (uint32_t)(query->mate ? MAX_SHORT_READ : mapper->long_read_threshold);
}

/* As Results in kernels/map/results.h, on the host. */
typedef struct {
    const Mapping *mappings;
    const uint32_t *details;
    size_t mapping_count, detail_count;
} MappedBatch;

static inline bool is_mapped(const Mapping *primary) { return primary->candidate >= 0; }

/* Returns the read's next alignment, or NULL. */
static inline const Mapping *mapping_after(const MappedBatch *mapped, const Mapping *mapping) {
    return mapping->next ? &mapped->mappings[mapping->next] : NULL;
}

MUST_CHECK bool map_batch(MapWorker *worker, QueryBatch queries, MappedBatch *mapped, Error *error);

/* The same, but leaves the results on the device. */
MUST_CHECK bool map_on_device(MapWorker *worker, QueryBatch queries, ResultArgs *results, Error *error);

/* Brings such results to the host. */
MUST_CHECK bool fetch_results(Queue *queue, const Results *results, MappedBatch *mapped, Error *error);

/* Returns an item for each query, as kernels/map/select/inserts.h gives them, or NULL on an error. */
MUST_CHECK const MeasuredPair *measure_batch(MapWorker *worker, QueryBatch queries, Error *error);

typedef struct {
    const Note *notes; /* each mate's are in the order of its steps */
    size_t count;
} Explanation;

/* Maps one read or one pair with the kernels taking notes. They decide as they do in any batch. */
MUST_CHECK bool explain_mapping(MapWorker *worker, QueryBatch queries, Explanation *explanation,
                                Error *error);

#endif
