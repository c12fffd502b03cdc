/* Memory for traceback, which needs more than scratch has. A kernel that traces has a fixed number of teams
 * as its items. Each takes a slot of this memory, and then takes pieces of work in turn.
 *
 * Slots for all the teams that a GPU holds would be too much for every worker to keep. So a launch has a few
 * slots of its own, and its other teams draw on a pool that all launches on the device share. */
#ifndef KERNELS_MAP_TRACE_MEMORY_H
#define KERNELS_MAP_TRACE_MEMORY_H

#include "kernels/core/cigar.h"
#include "kernels/core/team.h"

enum {
    /* Holds a step of a long read, or 850 bases of a short one, with any preset's scores. */
    POOLED_SLOT_SIZE = 192 << 10,
    NO_TRACE_SLOT = -1,
};

/* Where a traceback is kept and where its CIGAR goes. All empty for a score alone. */
typedef struct {
    ByteView matrix;
    U32View edits;
    Cigar cigar; /* its count is true on the leading lane only */
} Trace;

typedef struct {
    ByteSpan slots;
    U32Span in_use; /* a flag for each slot */
} TracePool;

/* What a slot holds: so many bytes of matrix, edits and CIGAR operations. */
typedef struct {
    uint32_t matrix, edits, ops;
} TraceShape;

typedef struct {
    TraceShape shape;
    ByteSpan own; /* the slots of the first teams */
    uint32_t own_slots, teams;
    TracePool pool;
    U32Span taken; /* one count of the pieces of work, zero at first */
} TraceMemory;

KERNEL_FUNCTION size_t slot_size_for(TraceShape shape) {
    return SCRATCH_SIZE(Byte, shape.matrix) + SCRATCH_SIZE(U32, shape.edits) + SCRATCH_SIZE(U32, shape.ops);
}

/* A team that gets NO_TRACE_SLOT leaves the work to the others. */
KERNEL_FUNCTION int32_t take_trace_slot(Team team, const TraceMemory *memory, uint32_t item) {
    const U32Span in_use = memory->pool.in_use;
    const int32_t count = (int32_t)in_use.length;
    if (item < memory->own_slots) return (int32_t)item;
    FOR_ROUNDS (team, i, count) {
        const int32_t seen = ((int32_t)item + i) % count;
        LaneSet vacant = team_ballot(team, !AT(in_use, seen));
        for (int lane; (lane = take_first_lane(team, &vacant)) >= 0;) {
            if (!team_any(team, lane == team_lane(team) && !atomic_swap(&AT(in_use, seen), true))) continue;
            memory_fence();
            return (int32_t)memory->own_slots + (int32_t)team_broadcast(team, seen, lane);
        }
    }
    return NO_TRACE_SLOT;
}

KERNEL_FUNCTION void return_trace_slot(Team team, const TraceMemory *memory, int32_t slot) {
    if (slot < (int32_t)memory->own_slots) return;
    memory_fence();
    team_sync(team);
    if (team_leads(team)) atomic_swap(&AT(memory->pool.in_use, (uint32_t)slot - memory->own_slots), false);
}

KERNEL_FUNCTION Trace trace_in_slot(const TraceMemory *memory, int32_t slot) {
    const size_t size = slot_size_for(memory->shape);
    Team owner = {.scratch = slot < (int32_t)memory->own_slots
                                 ? VIEW(Byte, memory->own, (size_t)slot * size, size)
                                 : VIEW(Byte, memory->pool.slots,
                                        ((size_t)slot - memory->own_slots) * POOLED_SLOT_SIZE, size)};
    const ByteView matrix = SCRATCH(Byte, &owner, memory->shape.matrix);
    const U32View edits = SCRATCH(U32, &owner, memory->shape.edits);
    return (Trace){matrix, edits, {SCRATCH(U32, &owner, memory->shape.ops), 0}};
}

/* A team's slot, and the first of the pieces of work that it has taken. */
typedef struct {
    int32_t slot;
    uint32_t first;
} TraceWork;

KERNEL_FUNCTION TraceWork start_work(Team team, const TraceMemory *memory, uint32_t item) {
    return (TraceWork){take_trace_slot(team, memory, item), 0};
}

/* Pieces of work differ a hundredfold in cost, so a team takes the next `count` of the `total` once it is
 * free. When none is left, it returns its slot and gets false. */
KERNEL_FUNCTION bool take_work(Team team, const TraceMemory *memory, TraceWork *work, uint32_t count,
                               size_t total) {
    if (work->slot == NO_TRACE_SLOT) return false;
    work->first = (uint32_t)team_from_leader(
        team, team_leads(team) ? (int32_t)atomic_add(&AT(memory->taken, 0), count) : 0);
    if (work->first >= total) return_trace_slot(team, memory, work->slot);
    return work->first < total;
}

#endif
