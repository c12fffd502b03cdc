#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

extern "C" {
#include "device/cub.h"
}

cudaError_t cub_scan(U32Span numbers, DeviceMemory *workspace, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(workspace->address, workspace->size, numbers.items,
                                         (uint32_t)numbers.length, stream);
}

cudaError_t cub_sort(const SortJob *job, DeviceMemory *workspace, cudaStream_t stream) {
    cub::DoubleBuffer<uint64_t> keys(job->keys.items, job->spare_keys.items);
    cub::DoubleBuffer<uint32_t> values(job->values.items, job->spare_values.items);
    const uint32_t count = (uint32_t)job->keys.length;
    cudaError_t result = job->values.length == 0
                             ? cub::DeviceRadixSort::SortKeys(workspace->address, workspace->size, keys,
                                                              count, 0, job->key_bits, stream)
                             : cub::DeviceRadixSort::SortPairs(workspace->address, workspace->size, keys,
                                                               values, count, 0, job->key_bits, stream);
    if (result != cudaSuccess || keys.selector == 0) return result;
    result =
        cudaMemcpyAsync(job->keys.items, keys.Current(), count * sizeof(uint64_t), cudaMemcpyDefault, stream);
    if (result != cudaSuccess || job->values.length == 0) return result;
    return cudaMemcpyAsync(job->values.items, values.Current(), count * sizeof(uint32_t), cudaMemcpyDefault,
                           stream);
}

static __global__ void do_nothing() {}

cudaError_t probe_gpu_code(void) {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, do_nothing);
}
