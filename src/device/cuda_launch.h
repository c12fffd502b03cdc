/* How teams map to CUDA blocks, for both the launch and the kernels' entry points. */
#ifndef DEVICE_CUDA_LAUNCH_H
#define DEVICE_CUDA_LAUNCH_H

#include "device/device.h"

/* Reads differ a hundredfold in cost, and a block keeps its resources until its last warp is done.
 * So a warp is a block of its own. */
static constexpr __host__ __device__ uint32_t block_threads(TeamSize size) {
    return size == TEAM_THREAD ? 128 : size;
}

static constexpr __host__ __device__ uint32_t blocks_per_multiprocessor(TeamSize size) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
    return 1024 / block_threads(size);
#else
    return 512 / block_threads(size);
#endif
}

#endif
