/* DEFINE_LOOP_ENTRIES makes the entry points that run a loop of kernels/core/loop.h from the GPU itself.
 * A family expands it in its *_loops.cu. Only those files are built with relocatable device code, which child
 * launches need and which can slow other kernels. */
#ifndef DEVICE_LOOP_ENTRY_H
#define DEVICE_LOOP_ENTRY_H

#include <cooperative_groups.h>

#include "device/entry.h"

/* A parent cannot wait for its child. So it launches itself again at its own tail, which starts
 * once the child is done. */
template <typename Args>
static __device__ __forceinline__ void launch_children(void (*work)(Args, Grid), void (*parent)(Args, Grid),
                                                       const Args &args, Grid rounds) {
    LoopControl *control = &AT(args.control, 0);
    if (threadIdx.x > 0 || control->items == 0) return;
    work<<<control->items, TEAM_BLOCK, rounds.scratch_size>>>(args,
                                                              Grid{control->items, rounds.scratch_size});
    cudaError_t result = cudaGetLastError();
    if (result == cudaSuccess && rounds.items > 1) {
        parent<<<1, TEAM_BLOCK, 0, cudaStreamTailLaunch>>>(args, Grid{rounds.items - 1, rounds.scratch_size});
        result = cudaGetLastError();
    }
    control->launch_error = result;
    control->child_launches += result == cudaSuccess;
}

/* Both forms take a Grid whose items are the most rounds to run. */
#define DEFINE_LOOP_ENTRIES(name, Args, schedule, work) \
    DEFINE_GLOBAL(name##_child, work, Args, TEAM_BLOCK, false) \
    static __global__ void __launch_bounds__(TEAM_BLOCK) \
        name##_parent(const __grid_constant__ Args args, const Grid rounds) { \
        schedule(team_here(TEAM_BLOCK, 0), &args, 0); \
        __syncthreads(); \
        launch_children<Args>(name##_child, name##_parent, args, rounds); \
    } \
    static __global__ void BOUNDS(TEAM_BLOCK) \
        name##_cooperating(const __grid_constant__ Args args, const Grid rounds) { \
        for (uint32_t round = 0; round < rounds.items; round++) { \
            if (blockIdx.x == 0) schedule(team_here(TEAM_BLOCK, 0), &args, 0); \
            cooperative_groups::this_grid().sync(); \
            const uint32_t items = AT(args.control, 0).items; \
            if (items == 0) return; \
            for (uint32_t item = blockIdx.x; item < items; item += gridDim.x) \
                work(team_here(TEAM_BLOCK, rounds.scratch_size), &args, item); \
            cooperative_groups::this_grid().sync(); \
        } \
    } \
    extern "C" const void *name##_cuda_entry(LoopStyle style) { \
        return style == LOOP_BY_CHILD_GRIDS ? (const void *)name##_parent \
                                            : (const void *)name##_cooperating; \
    }

#endif
