/* DEFINE_ENTRY makes a kernel's entry point: a __global__ function under nvcc, and under the C
 * compiler the CPU's entry and the Kernel that names both. */
#ifndef DEVICE_ENTRY_H
#define DEVICE_ENTRY_H

#include "device/backend.h"

#ifdef __CUDACC__

/* About as many threads as shared memory has room for, which leaves each 80 registers. */
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define RESIDENT_THREADS 768
#else
#define RESIDENT_THREADS 512
#endif
#define BLOCK_THREADS(team_size) (TEAMS_PER_BLOCK(team_size) * (team_size))

#define BOUNDS(team_size) \
    __launch_bounds__(BLOCK_THREADS(team_size), RESIDENT_THREADS / BLOCK_THREADS(team_size))

KERNEL_FUNCTION uint32_t team_in_block(TeamSize size) {
    return TEAMS_PER_BLOCK(size) > 1 ? threadIdx.x / size : 0;
}

KERNEL_FUNCTION Team team_here(TeamSize size, size_t scratch_size) {
    extern __shared__ __align__(16) uint8_t shared[];
    return Team{{shared + team_in_block(size) * scratch_size, scratch_size}, (int)(threadIdx.x % size), size};
}

#define DEFINE_GLOBAL(global, name, Args, team_size) \
    static __global__ void BOUNDS(team_size) global(const __grid_constant__ Args args, const Grid grid) { \
        const uint32_t item = blockIdx.x * TEAMS_PER_BLOCK(team_size) + team_in_block(team_size); \
        if (item < grid.items) name(team_here(team_size, grid.scratch_size), &args, item); \
    }

#define DEFINE_ENTRY(name, Args, team_size) \
    DEFINE_GLOBAL(name##_on_gpu, name, Args, team_size) \
    extern "C" const void *name##_cuda_entry(void) { return (const void *)name##_on_gpu; }

/* In loops.cu. */
#define DEFINE_LOOP(name, Args, steer, work)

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
    const Kernel name##_kernel = {#name, team_size, name##_on_cpu, CUDA_ENTRY(name)};

#define DEFINE_LOOP(name, Args, steer, work) \
    const void *name##_cuda_entry(LoopStyle style); \
    const Loop name##_loop = {&steer##_kernel, &work##_kernel, CUDA_ENTRY(name)};

#endif
#endif
