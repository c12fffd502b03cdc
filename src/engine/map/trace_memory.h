/* Provides the memory of kernels/map/trace_memory.h. */
#ifndef ENGINE_MAP_TRACE_MEMORY_H
#define ENGINE_MAP_TRACE_MEMORY_H

#include "device/device.h"
#include "kernels/map/trace_memory.h"

/* For all workers of the queue's device, once its memory is shared among them. Wait for the queue before
 * another uses the pool. It lasts until it is freed or the device is closed. It is empty on the CPU, or if
 * the workers' memory, less `taken_from_workers`, is too little. */
TracePool allocate_trace_pool(Queue *queue, size_t taken_from_workers);
void free_trace_pool(TracePool pool, Queue *queue);

/* For as many teams as there are pieces of work, within limits. `length` is that of the longest extension. */
TraceMemory borrow_trace_memory(Queue *queue, TracePool pool, size_t pieces_of_work, size_t matrix,
                                int32_t length);

#endif
