/* The two primitives taken from CUB, for C. With no workspace address they only set its size. */
#ifndef DEVICE_CUB_H
#define DEVICE_CUB_H

#include <cuda_runtime_api.h>

#include "device/backend.h"

cudaError_t cub_scan(U32Span numbers, DeviceMemory *workspace, cudaStream_t stream);
cudaError_t cub_sort(const SortJob *job, DeviceMemory *workspace, cudaStream_t stream);

/* Fails if this build has no code for the current GPU. */
cudaError_t probe_gpu_code(void);

#endif
