#include "engine/map/trace_memory.h"

#include "base/sizes.h"
#include "kernels/wfa/traceback.h"

enum {
    /* The pool, or a launch's own slots, take at most an eighth of each worker's memory. */
    TRACE_MEMORY_RATIO = 8,
    MOST_OWN_MEMORY = 72 << 20, /* of a launch that cannot use the pool */
    OWN_SLOTS_BESIDE_POOL = 8,  /* see a launch through even if its other teams find no slot */
};

/* With fewer slots than the device holds teams, one launch could leave another none. */
TracePool allocate_trace_pool(Queue *queue, size_t taken_from_workers) {
    const DeviceTraits *traits = queue_traits(queue);
    const size_t slots = traits->teams,
                 affordable = left_of(traits->worker_memory * (size_t)traits->workers, taken_from_workers) /
                              TRACE_MEMORY_RATIO;
    if (traits->is_host || slots * POOLED_SLOT_SIZE > affordable) return (TracePool){0};
    const TracePool pool = {ALLOCATE(Byte, queue, slots * POOLED_SLOT_SIZE), ALLOCATE(U32, queue, slots)};
    queue_clear(queue, MEMORY_OF(pool.in_use));
    return pool;
}

void free_trace_pool(TracePool pool, Queue *queue) {
    queue_free(queue, MEMORY_OF(pool.slots));
    queue_free(queue, MEMORY_OF(pool.in_use));
}

/* On each side of its pivot, a CIGAR has a match before each edit and after the last, and a clip. */
TraceMemory borrow_trace_memory(Queue *queue, TracePool pool, size_t pieces_of_work, size_t matrix,
                                int32_t length) {
    const uint32_t edits = (uint32_t)most_edits(length);
    const DeviceTraits *traits = queue_traits(queue);
    TraceMemory memory = {.shape = {.matrix = (uint32_t)matrix, .edits = edits, .ops = 2 * edits + 6}};
    const size_t slot_size = slot_size_for(memory.shape), wanted = smaller(traits->teams, pieces_of_work);
    if (slot_size <= POOLED_SLOT_SIZE) memory.pool = pool;
    const size_t own = memory.pool.in_use.length > 0
                           ? OWN_SLOTS_BESIDE_POOL
                           : fit_batch(traits, MOST_OWN_MEMORY, TRACE_MEMORY_RATIO) / slot_size + 1;
    memory.own_slots = (uint32_t)smaller(own, wanted);
    memory.teams = (uint32_t)smaller(own + memory.pool.in_use.length, wanted);
    memory.own = BORROW(Byte, queue, memory.own_slots * slot_size);
    memory.taken = BORROW(U32, queue, 1);
    queue_clear(queue, MEMORY_OF(memory.taken));
    return memory;
}
