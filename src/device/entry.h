/* DEFINE_ENTRY makes a kernel's entry point: a __global__ function under nvcc, and under the C
 * compiler the CPU's entry and the Kernel that names both. */
#ifndef DEVICE_ENTRY_H
#define DEVICE_ENTRY_H

#include "device/backend.h"

#ifdef __CUDACC__

/* Kernels wait on memory, so more threads at once are worth more than more registers each. */
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define RESIDENT_THREADS 1024
#else
#define RESIDENT_THREADS 512
#endif
#define BLOCK_THREADS(team_size) (TEAMS_PER_BLOCK(team_size) * (team_size))

#define DEFINE_ENTRY(name, Args, team_size) \
    static __global__ void __launch_bounds__(BLOCK_THREADS(team_size), \
                                             RESIDENT_THREADS / BLOCK_THREADS(team_size)) \
        name##_on_gpu(const __grid_constant__ Args args, const Grid grid) { \
        extern __shared__ __align__(16) uint8_t shared[]; \
        const uint32_t team = TEAMS_PER_BLOCK(team_size) > 1 ? threadIdx.x / team_size : 0; \
        const uint32_t item = blockIdx.x * TEAMS_PER_BLOCK(team_size) + team; \
        const ByteView scratch = {shared + team * grid.scratch_size, grid.scratch_size}; \
        if (item < grid.items) name(Team{scratch, (int)(threadIdx.x % team_size), team_size}, &args, item); \
    } \
    extern "C" const void *name##_cuda_entry(void) { return (const void *)name##_on_gpu; }

#else

#ifdef WFAGPU_CUDA
#define CUDA_ENTRY(name) name##_cuda_entry
#else
#define CUDA_ENTRY(name) NULL
#endif

#define DEFINE_ENTRY(name, Args, team_size) \
    const void *name##_cuda_entry(void); \
    __attribute__((flatten)) static void name##_on_cpu(Team team, const void *args, uint32_t item) { \
        name(team, (const Args *)args, item); \
    } \
    const Kernel name##_kernel = {#name, team_size, name##_on_cpu, CUDA_ENTRY(name)};

#endif
#endif
