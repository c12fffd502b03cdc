/* DEFINE_ENTRY makes a kernel's entry point: a __global__ function under nvcc, and under the C
 * compiler the CPU's entry and the Kernel that names both. A family of kernels expands it in its *entries.c,
 * which both compilers build. That file first defines REGISTER_BUDGET: the most registers for a thread. */
#ifndef DEVICE_ENTRY_H
#define DEVICE_ENTRY_H

#include "device/backend.h"

/* Lets 768 threads share a multiprocessor, about as many as WFA's wavefronts in shared memory leave room
 * for. */
enum { USUAL_REGISTER_BUDGET = 80 };

#ifdef __CUDACC__

/* A multiprocessor has 64 Ki registers, and holds 32 blocks on data-centre GPUs and 16 or more on others. */
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define MOST_RESIDENT_THREADS (32 * TEAM_WARP)
#else
#define MOST_RESIDENT_THREADS (16 * TEAM_WARP)
#endif
#define BUDGETED_THREADS (65536 / REGISTER_BUDGET / TEAM_SMALL_BLOCK * TEAM_SMALL_BLOCK)
#define RESIDENT_THREADS (BUDGETED_THREADS < MOST_RESIDENT_THREADS ? BUDGETED_THREADS : MOST_RESIDENT_THREADS)

#define BOUNDS(team_size) \
    __launch_bounds__(BLOCK_THREADS(team_size), RESIDENT_THREADS / BLOCK_THREADS(team_size))

/* A block's x is the lane, and its y the team. */
KERNEL_FUNCTION uint32_t team_in_block(TeamSize size, bool is_subwarp) {
    return size == TEAM_THREAD || is_subwarp ? threadIdx.y : 0;
}

KERNEL_FUNCTION Team team_here(TeamSize size, size_t scratch_size, bool is_subwarp = false) {
    extern __shared__ __align__(16) uint8_t shared[];
    return Team{{shared + team_in_block(size, is_subwarp) * scratch_size, scratch_size},
                (int)(threadIdx.x % size),
                is_subwarp ? (int)blockDim.x : size,
                is_subwarp};
}

#define DEFINE_GLOBAL(global, name, Args, team_size, is_subwarp) \
    static __global__ void BOUNDS(team_size) global(const __grid_constant__ Args args, const Grid grid) { \
        const uint32_t item = blockIdx.x * blockDim.y + team_in_block(team_size, is_subwarp); \
        if (item < grid.items) name(team_here(team_size, grid.scratch_size, is_subwarp), &args, item); \
    }

#define DEFINE_GPU_ENTRY(entry, name, Args, team_size, is_subwarp) \
    DEFINE_GLOBAL(entry##_on_gpu, name, Args, team_size, is_subwarp) \
    extern "C" const void *entry##_cuda_entry(void) { return (const void *)entry##_on_gpu; }

#define DEFINE_ENTRY(name, Args, team_size) DEFINE_GPU_ENTRY(name, name, Args, team_size, false)
#define DEFINE_SUBWARP_ENTRY(name, Args) \
    DEFINE_GPU_ENTRY(name, name, Args, TEAM_WARP, true) \
    DEFINE_GPU_ENTRY(name##_in_blocks, name, Args, TEAM_BLOCK, false)

/* See loop_entry.h. */
#define DEFINE_LOOP(name, Args, schedule, work)

#else

/* Inlining makes constants of a team's size and a text's encoding. A checked build does without. */
#ifdef WFAGPU_CHECKED
#define INLINE_ALL
#else
#define INLINE_ALL __attribute__((flatten))
#endif

#ifdef WFAGPU_CUDA
#define CUDA_ENTRY(name) name##_cuda_entry
#else
#define CUDA_ENTRY(name) NULL
#endif

#define DEFINE_ENTRY(name, Args, team_size) \
    const void *name##_cuda_entry(void); \
    INLINE_ALL static void name##_on_cpu(Team team, const void *args, uint32_t item) { \
        name(team, (const Args *)args, item); \
    } \
    const Kernel name##_kernel = {#name, team_size, team_size, name##_on_cpu, CUDA_ENTRY(name)};

#define DEFINE_SUBWARP_ENTRY(name, Args) \
    DEFINE_ENTRY(name, Args, TEAM_WARP) \
    const void *name##_in_blocks_cuda_entry(void); \
    const Kernel name##_in_blocks_kernel = {#name, TEAM_BLOCK, TEAM_BLOCK, name##_on_cpu, \
                                            CUDA_ENTRY(name##_in_blocks)};

#define DEFINE_LOOP(name, Args, schedule, work) \
    const void *name##_cuda_entry(LoopStyle style); \
    const Loop name##_loop = {#name, &schedule##_kernel, &work##_kernel, CUDA_ENTRY(name)};

#endif
#endif
